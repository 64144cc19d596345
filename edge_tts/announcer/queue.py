"""The order in which the room hears things: by priority, then by arrival."""

import bisect
from collections.abc import Iterator

from edge_tts.announcer.announcement import Announcement
from edge_tts.errors import Error
from edge_tts.request import PRIORITIES

ALARM_PLACES = 10  # on top of the size


class SpeakerQueue:
    def __init__(self, size: int) -> None:
        self.size = size
        self._waiting: list[Announcement] = []

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[Announcement]:
        """In speaking order, over a copy."""
        return iter(self._waiting.copy())

    @property
    def head(self) -> Announcement | None:
        return self._waiting[0] if self._waiting else None

    def displaced_by(self, newcomer: Announcement) -> Announcement | None:
        """What must go to make room: nothing, or the oldest of the lowest priority. Raises if none may."""
        alarms = sum(each.is_alarm for each in self._waiting)
        if newcomer.is_alarm and alarms < ALARM_PLACES:
            return None
        if len(self._waiting) - min(alarms, ALARM_PLACES) < self.size:
            return None
        lower = [each for each in self._waiting if rank(each) < rank(newcomer)]
        if not lower:
            raise Error(
                f"The queue is full, with {len(self)} requests. Send it later or with a higher priority.",
                reason="queue_full",
            )
        return min(lower, key=lambda each: (rank(each), each.started, each.number))

    def add(self, announcement: Announcement) -> None:
        """Always succeeds, so that an interrupted announcement gets its place back."""
        bisect.insort(self._waiting, announcement, key=lambda each: (-rank(each), each.number))

    def remove(self, announcement: Announcement) -> None:
        self._waiting.remove(announcement)


def rank(announcement: Announcement) -> int:
    """The `alarm` topic is above even a flood of alarms on `say`."""
    return PRIORITIES.index(announcement.request.priority) + announcement.on_alarm_topic
