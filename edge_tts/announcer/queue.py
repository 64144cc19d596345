"""The order in which the room hears things: by priority, then by arrival, and then repeats in turn."""

import bisect
import itertools
from collections.abc import Iterator

from edge_tts.announcer.announcement import Announcement
from edge_tts.errors import Error
from edge_tts.request import PRIORITIES

ALARM_PLACES = 10  # on top of the size


class SpeakerQueue:
    def __init__(self, size: int) -> None:
        self.size = size
        self._waiting: list[Announcement] = []
        self._begun: list[Announcement] = []  # the streamed texts among them that were interrupted

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[Announcement]:
        """In speaking order, over a copy."""
        return iter(self._waiting.copy())

    @property
    def head(self) -> Announcement | None:
        """What is to be heard next. Once a streamed text has begun, only what interrupts goes before it."""
        reply = next((each for each in self._begun if not each.rest_s), None)
        due = (each for each in self._waiting if not each.rest_s)
        return next((each for each in due if reply in (None, each) or interrupts(each, reply)), None)

    def interrupter_of(self, playing: Announcement) -> Announcement | None:
        higher = itertools.takewhile(lambda each: rank(each) > rank(playing), self._waiting)
        return next((each for each in higher if interrupts(each, playing) and not each.rest_s), None)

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
        is_begun = announcement.request.more and announcement.started and not announcement.rounds
        for group in (self._waiting, self._begun) if is_begun else (self._waiting,):
            bisect.insort(group, announcement, key=_place)

    def remove(self, announcement: Announcement) -> None:
        self._waiting.remove(announcement)
        if announcement in self._begun:
            self._begun.remove(announcement)


def interrupts(one: Announcement, other: Announcement) -> bool:
    may_interrupt = one.is_alarm or one.request.interrupt or other.is_background
    return may_interrupt and not other.is_alarm and rank(one) > rank(other)


def _place(announcement: Announcement) -> tuple[int, bool, float]:
    """By arrival alone, two that repeat would keep a third from ever being heard."""
    rested = announcement.rested
    return -rank(announcement), rested is not None, announcement.number if rested is None else -rested.age()


def rank(announcement: Announcement) -> int:
    """Until heard once, the `alarm` topic is above a flood of alarms on `say`. Music is below `low`."""
    if announcement.is_background:
        return -1
    goes_first = announcement.on_alarm_topic and not announcement.rounds
    return PRIORITIES.index(announcement.request.priority) + goes_first
