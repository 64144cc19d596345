"""Limits the requests in progress, without letting stalled clients or file rendering take every place."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from edge_tts.errors import Error
from edge_tts.synthesis.types import Urgency

RETRY_AFTER_S = 1
CLIENT_PATIENCE_S = 300.0  # a chat model may be waiting for a tool, and a listener may have pressed pause
CROWDED_PATIENCE_S = 2.0  # the same, once another client needs the place

_MB_PER_SLOT = 64
_MIN_SLOTS, _MAX_SLOTS = 8, 32
_FILE_SHARE = 0.75


def slots_for(memory_mb: int | None) -> int:
    return min(max((memory_mb or 0) // _MB_PER_SLOT, _MIN_SLOTS), _MAX_SLOTS)


class Slot:
    """One request's. `drop` ends its connection."""

    def __init__(self, urgency: Urgency, drop: Callable[[], None]) -> None:
        self.urgency = urgency
        self.drop = drop
        self._waits: list[float] = []  # when each began

    @property
    def stalled_s(self) -> float:
        return time.monotonic() - min(self._waits) if self._waits else 0.0

    @contextlib.contextmanager
    def waiting_for_client(self) -> Iterator[None]:
        """Around every wait for the client to take audio or to send text."""
        self._waits.append(began := time.monotonic())
        timer = asyncio.get_running_loop().call_later(CLIENT_PATIENCE_S, self.drop)
        try:
            yield
        finally:
            timer.cancel()
            self._waits.remove(began)


class Admission:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._slots: set[Slot] = set()

    def __len__(self) -> int:
        return len(self._slots)

    def admit(self, slot: Slot) -> None:
        """Raises if there is no room, even after dropping a stalled client."""
        if rivals := self._in_the_way_of(slot):
            slowest = max(rivals, key=lambda rival: rival.stalled_s)
            if slowest.stalled_s < CROWDED_PATIENCE_S:
                raise Error(
                    f"{len(self)} requests are already in progress. Try again in a moment.",
                    reason="overloaded",
                )
            self.release(slowest)
            slowest.drop()
        self._slots.add(slot)

    def release(self, slot: Slot) -> None:
        self._slots.discard(slot)

    def _in_the_way_of(self, slot: Slot) -> set[Slot]:
        files = {each for each in self._slots if each.urgency is Urgency.FILE}
        if slot.urgency is Urgency.FILE and len(files) >= self.limit * _FILE_SHARE:
            return files
        return self._slots if len(self) >= self.limit else set()
