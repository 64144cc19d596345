"""A loaded model: phonemes in, windows of audio out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.session import Abort
from edge_tts.families.voice import Voice


@dataclass(frozen=True)
class Utterance:
    """One piece of text whose timing is settled and whose audio is made on demand."""

    # Each step does one window's inference. An empty window marks a step of work that has no audio to show.
    windows: Iterator[NDArray[np.float32]]
    length: int  # samples that the windows will hold; trimming may make them fewer
    symbol_edges: NDArray[np.int64] | None = None  # symbol i lasts from sample edges[i] to edges[i + 1]


class Engine(Protocol):
    """A loaded model. It keeps no state between utterances, so they may interleave, on any thread."""

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        """Run everything that precedes the first window.

        The audio has no padding silence at either end: pauses are the caller's. Once `abort` is set, this
        and every later step raise `AbortedError`.
        """
