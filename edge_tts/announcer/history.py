"""What became of recent requests, and what can be said again. It is bounded, and never saved."""

import collections
from typing import Any

from edge_tts.announcer.announcement import Announcement
from edge_tts.announcer.events import Event
from edge_tts.errors import InputError

_MAX_EVENTS = 2000  # more than can be pending
_MAX_MISSED = 20
_PENDING = ("queued", "started")
_SILENCED, _STALE = ("muted", "quiet_hours"), ("ttl", "expires_at")


class History:
    def __init__(self) -> None:
        self.latest: dict[str, Event] = {}  # by id, oldest first
        self._last: Announcement | None = None
        self._missed: collections.deque[Announcement] = collections.deque(maxlen=_MAX_MISSED)

    def note_event(self, event: Event) -> None:
        before = self.latest.get(event.id)
        is_pending = before is not None and before.state in _PENDING
        if event.state == "rejected" and (is_pending or event.reason == "ended"):
            return  # that was another message with its id
        self.latest.pop(event.id, None)
        self.latest[event.id] = event
        if len(self.latest) > _MAX_EVENTS:
            del self.latest[next(name for name, each in self.latest.items() if each.state not in _PENDING)]

    def note_sound(self, announcement: Announcement) -> None:
        if announcement.text.strip():
            self._last = announcement

    def note_end(self, announcement: Announcement, reason: str | None) -> None:
        is_stale = reason in _STALE and not announcement.rounds  # or it has only run its course
        if (is_stale or reason in _SILENCED) and not announcement.media:
            self._missed.append(announcement)

    def to_replay(self, which: str) -> list[Announcement]:
        if which not in ("last", "missed"):
            raise InputError("replay takes the word last or missed.")
        if not (found := list(self._missed if which == "missed" else filter(None, [self._last]))):
            what = "missed" if which == "missed" else "said"
            raise InputError(f"Nothing was {what} that could be replayed.", reason="nothing_to_replay")
        return found

    def note_replayed(self, announcement: Announcement) -> None:
        if announcement in self._missed:
            self._missed.remove(announcement)


def replay_of(announcement: Announcement) -> dict[str, Any]:
    """The fields of a new request. Somebody has asked for it, so it is neither an alarm nor stale."""
    request = announcement.request
    fields = {name: getattr(request, name) for name in ("voice", "lang", "speed", "chime")}
    return (
        fields | {"text": announcement.text}
        if announcement.text.strip()
        else fields | {"chime": request.chime or True}
    )
