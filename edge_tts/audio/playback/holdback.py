"""Delays the start of a clause just enough to play it through when synthesis is slower than speech."""

from typing import Protocol

from edge_tts.audio.samples import Samples

MARGIN = 1.15
THROTTLED_MARGIN = 1.6  # a hot board slows down between one estimate and the next
_DOUBLING_FROM = 0.75  # on faster boards, families.windows grows a window only as far as is safe


class Piece(Protocol):
    """A chunk of synthesis."""

    @property
    def samples(self) -> Samples: ...
    @property
    def sample_rate(self) -> int: ...
    @property
    def sentence_index(self) -> int: ...
    @property
    def is_pause(self) -> bool: ...
    @property
    def clause_remaining_s(self) -> float: ...


class HoldBack:
    def __init__(self) -> None:
        self._held: list[Piece] = []
        self._flowing = False  # the clause has begun, so waiting any more would tear it

    def offer(self, chunk: Piece, buffered_s: float, real_time_factor: float) -> list[Piece]:
        """The chunks that may be played now, given the seconds of sound that are ahead of them."""
        has_grown = not self._held or len(chunk.samples) > 1.1 * len(self._held[-1].samples)
        self._held.append(chunk)
        if chunk.clause_remaining_s > 0 and not self._flowing:
            growth = 2 if has_grown and real_time_factor >= _DOUBLING_FROM else 1
            if buffered_s + sum(map(_seconds, self._held)) < _head_start_s(chunk, growth, real_time_factor):
                return []
        self._flowing = chunk.clause_remaining_s > 0
        return self.release()

    def release(self) -> list[Piece]:
        released, self._held = self._held, []
        return released


def _head_start_s(latest: Piece, growth: int, real_time_factor: float) -> float:
    """The sound needed in hand so that each window to come is whole before its turn."""
    needed, made, window = 0.0, 0.0, max(_seconds(latest), 0.01)
    while (left := latest.clause_remaining_s - made) > 1e-6:
        window = min(window * growth, left)
        needed = max(needed, real_time_factor * (made + window) - made)
        made += window
    return needed


def _seconds(chunk: Piece) -> float:
    return len(chunk.samples) / chunk.sample_rate
