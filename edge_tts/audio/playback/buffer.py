"""One text's sound, on its way from whoever makes it to the player's thread."""

import collections
import enum
import math
import threading
from collections.abc import Callable
from typing import NamedTuple

from edge_tts.audio.playback.holdback import HoldBack, Piece
from edge_tts.audio.samples import Samples
from edge_tts.errors import AudioError

MAX_BUFFERED_S = 20.0  # whoever fills it waits beyond this
_SEGMENT_S = 0.1  # the player prepares this much at a time


class Ending(enum.Enum):
    PLAYED = enum.auto()
    CUT = enum.auto()
    LATE = enum.auto()  # its deadline passed before its first sample
    PAUSED = enum.auto()  # between two sentences


class Segment(NamedTuple):
    samples: Samples
    rate: int
    sentence: int
    ends_clause: bool  # playback may wait after it
    is_speech: bool


class PlaybackBuffer:
    """The callbacks are made on the player's thread."""

    def __init__(
        self,
        rate: int,
        on_end: Callable[[Ending | AudioError], object],
        on_sentence: Callable[[], object] = lambda: None,
        sentence: int = 0,
    ) -> None:
        self.rate = rate  # for a device that is not open yet; each segment has its own
        self.sentence = sentence  # being played, or the next one to play once paused
        self.played_s = 0.0  # of that sentence's speech
        self.on_sentence = on_sentence  # the first sample of a sentence has gone to the device
        self.on_end = on_end
        self.volume = 1.0
        self.deadline = math.inf  # monotonic time by which it must start
        self.is_cut = False
        self._changed = threading.Condition()
        self._holdback = HoldBack()
        self._segments: collections.deque[Segment] = collections.deque()
        self._complete = False
        self._pausing = False

    @property
    def buffered_s(self) -> float:
        with self._changed:
            return sum(len(segment.samples) / segment.rate for segment in self._segments)

    @property
    def exhausted(self) -> bool:
        """All of its sound has been taken."""
        return self._complete and not self._segments

    def offer(self, piece: Piece, real_time_factor: float) -> None:
        """Adds speech, and holds it back for as long as its clause would have a gap."""
        self._put_pieces(self._holdback.offer(piece, self.buffered_s, real_time_factor))

    def put(
        self, samples: Samples, rate: int, sentence: int, ends_clause: bool = True, is_speech: bool = False
    ) -> None:
        step = round(_SEGMENT_S * rate)
        with self._changed:
            for at in range(0, len(samples), step):
                is_last = at + step >= len(samples)
                self._segments.append(
                    Segment(samples[at : at + step], rate, sentence, ends_clause and is_last, is_speech)
                )
            self._changed.notify()

    def complete(self) -> None:
        self._put_pieces(self._holdback.release())
        with self._changed:
            self._complete = True
            self._changed.notify()

    def cut(self) -> None:
        """Fade out now."""
        with self._changed:
            self.is_cut = True
            self._segments.clear()  # behind a stuck player, every failed request would keep its sound
            self._changed.notify()

    def pause_after_sentence(self) -> None:
        self._pausing = True

    def sleep(self, seconds: float) -> None:
        """Returns early if it is cut."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_cut, seconds)

    def take(self, timeout: float) -> Segment | Ending | None:
        """The next sound, or why there is no more; None if it does not come in time."""
        with self._changed:
            self._changed.wait_for(lambda: self._segments or self._complete or self.is_cut, max(timeout, 0))
            if self.is_cut:
                return Ending.CUT
            if not self._segments:
                return Ending.PLAYED if self._complete else None
            previous, self.sentence = self.sentence, self._segments[0].sentence
            if self.sentence != previous:
                self.played_s = 0.0
                if self._pausing:
                    return Ending.PAUSED
            return self._segments.popleft()

    def _put_pieces(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self.put(
                piece.samples,
                piece.sample_rate,
                piece.sentence_index,
                piece.clause_remaining_s == 0,
                not piece.is_pause,
            )
