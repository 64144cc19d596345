"""Tells which messages are later parts of a text that comes under one id."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from edge_tts.announcer.announcement import Announcement
from edge_tts.announcer.intake import id_of, is_alarm, is_true

GIVEN_UP_S = 3.0  # a sender that is silent for so long may have left its text
_REMEMBERED_S = 30.0  # beyond the timeout; a sender that gives up never ends its text
_MAX_STREAMS = 2000  # more than can be pending


@dataclass(eq=False)
class Stream:
    """It outlasts its announcement, so that the rest of a stopped reply is not taken for a new one."""

    announcement: Announcement | None  # None if its first part could not be read
    said_replace: bool = False  # in its latest part; some senders put the same fields in each
    is_told: bool = False  # its sender, that it has ended
    last_part_at: float = field(default_factory=time.monotonic)

    @property
    def is_open(self) -> bool:
        return self.announcement is not None and self.announcement.takes_text

    @property
    def is_given_up(self) -> bool:
        return not self.is_open and time.monotonic() - self.last_part_at > GIVEN_UP_S

    def is_over_for(self, fields: Mapping[str, Any]) -> bool:
        """Whether the message begins anew. One that may be a new alarm does, since that must sound."""
        text, more, says_replace = fields.get("text"), is_true(fields, "more"), is_true(fields, "replace")
        if says_replace and not self.said_replace:
            return True
        if self.is_open or not (text or more):
            return False
        opening = self.announcement and self.announcement.request.text
        if is_alarm(fields):
            return self.is_given_up or not more or (bool(text) and text == opening)
        return says_replace and self.is_given_up


class Streams:
    def __init__(self) -> None:
        # By id, and whether it is an alarm: one may come under the id of another request.
        self._streams: dict[tuple[str | None, bool], Stream] = {}

    def begin(self, name: str, announcement: Announcement | None) -> None:
        key = name, announcement is not None and announcement.is_alarm
        self._streams.pop(key, None)
        self._streams[key] = Stream(announcement, announcement is not None and announcement.request.replace)
        if len(self._streams) > _MAX_STREAMS:
            del self._streams[next(key for key, stream in self._streams.items() if not stream.is_open)]

    def continued_by(self, fields: Mapping[str, Any]) -> Stream | None:
        """Notes the message as a part of its stream; None if it is a new request."""
        keys = [(id_of(fields), alarm) for alarm in ((True,) if is_alarm(fields) else (False, True))]
        if not (known := [key for key in keys if key in self._streams]):
            return None
        key = max(known, key=lambda key: self._streams[key].is_open)
        if (stream := self._streams[key]).is_over_for(fields):
            if is_alarm(fields) and not stream.is_open:
                del self._streams[key]
            return None
        stream.is_told &= not stream.is_given_up  # this may be another text
        stream.said_replace, stream.last_part_at = is_true(fields, "replace"), time.monotonic()
        if not is_true(fields, "more"):
            del self._streams[key]
        return stream

    def forget_silent(self, timeout_s: float) -> None:
        since = time.monotonic() - timeout_s - _REMEMBERED_S
        self._streams = {key: each for key, each in self._streams.items() if each.last_part_at > since}
