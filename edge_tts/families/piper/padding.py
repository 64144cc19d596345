"""Trims the silence around an utterance. Only what no phoneme claims may go, and only if it is inaudible."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from edge_tts.audio.samples import Samples
from edge_tts.families.engine import Utterance

_SILENT = 0.002  # -54 dB; a soft "f" or "h" peaks at -40
_KEPT_BEFORE_S = 0.003
_KEPT_AFTER_S = 0.02


def trimmed(
    windows: Iterator[Samples], length: int, symbols: Sequence[str], edges: NDArray[np.int64], rate: int
) -> Utterance:
    """Makes the first window at once, because where the symbols lie depends on what it loses."""
    first = next(windows)
    padding = first[: min(int(edges[0]), len(first) - 1)]
    loud = np.flatnonzero(np.abs(padding) > _SILENT)
    lead = max(0, int(loud[0] if loud.size else len(padding)) - int(_KEPT_BEFORE_S * rate))
    last_phoneme = max((index for index, symbol in enumerate(symbols) if symbol.isalnum()), default=-1)
    edges = edges - lead
    kept = _without_tail(
        chain([first[lead:]], windows), int(edges[last_phoneme + 1]), int(_KEPT_AFTER_S * rate)
    )
    return Utterance(kept, length - lead, edges)


def _without_tail(windows: Iterable[Samples], speech_end: int, margin: int) -> Iterator[Samples]:
    held = np.zeros(0, np.float32)  # quiet so far; it is given out only if sound follows
    given = 0
    for window in windows:
        held = np.concatenate([held, window])
        if given + len(held) + margin > speech_end and (loud := np.flatnonzero(np.abs(held) > _SILENT)).size:
            speech_end = max(speech_end, given + int(loud[-1]) + 1 + margin)
        ready, held = np.split(held, [speech_end - given])
        if ready.size:
            given += ready.size
            yield ready
