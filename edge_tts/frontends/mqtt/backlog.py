"""The messages that the broker kept while the service was away, which all arrive at once."""

import asyncio
from collections.abc import Callable

from edge_tts.announcer.announcement import Announcement

_SILENCE_S = 2.0  # ends it if nothing else does


class Backlog:
    def __init__(self, on_end: Callable[[], None] = lambda: None) -> None:
        self.texts: dict[str, Announcement] | None = None  # while it is arriving
        self._on_end = on_end
        self._timer: asyncio.TimerHandle | None = None

    def begin(self) -> None:
        self.texts = {}
        self.note_message()

    def note_message(self) -> None:
        if self.texts is not None:
            self._cancel_timer()
            self._timer = asyncio.get_running_loop().call_later(_SILENCE_S, self.end)

    def end(self) -> None:
        if self.texts is not None:
            self.texts = None
            self._cancel_timer()
            self._on_end()

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
