"""Texts that come in parts under one id."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from edge_tts.announcer.announcement import Announcement
from edge_tts.announcer.intake import is_alarm

_REMEMBERED_S = 30.0  # beyond the timeout; a sender that gives up never ends its text
_MAX_STREAMS = 2000


@dataclass
class Stream:
    """It outlasts its announcement, so that the rest of a stopped reply is not taken for a new one."""

    announcement: Announcement | None  # None if its first part could not be read
    is_alarm: bool = False
    is_told: bool = False  # its sender, that it has ended
    last_part_at: float = field(default_factory=time.monotonic)

    @property
    def silent_s(self) -> float:
        return time.monotonic() - self.last_part_at


class Streams:
    def __init__(self) -> None:
        self._by_id: dict[str, Stream] = {}

    def begin(self, name: str, announcement: Announcement | None) -> None:
        self._by_id[name] = Stream(announcement, announcement is not None and announcement.is_alarm)
        if len(self._by_id) > _MAX_STREAMS:
            del self._by_id[min(self._by_id, key=lambda each: self._by_id[each].last_part_at)]

    def end(self, name: str) -> None:
        self._by_id.pop(name, None)

    def continued_by(self, fields: Mapping[str, Any]) -> Stream | None:
        stream = self._by_id.get(str(fields.get("id")))
        return None if stream is None or (is_alarm(fields) and not stream.is_alarm) else stream

    def fallen_silent(self, timeout_s: float) -> list[Announcement]:
        """Those that still wait for text. Old ones are forgotten."""
        silent = [stream for stream in self._by_id.values() if stream.silent_s > timeout_s]
        self._by_id = {n: s for n, s in self._by_id.items() if s.silent_s < timeout_s + _REMEMBERED_S}
        return [each.announcement for each in silent if each.announcement and each.announcement.takes_text]
