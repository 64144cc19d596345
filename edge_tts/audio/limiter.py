"""Keeps peaks under full scale by turning down around them, where clipping would crackle."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_tts.audio.samples import Samples

CEILING = 0.95
_LOOK_AHEAD_S = 0.004


class Limiter:
    """Streaming. Sound that stays under the ceiling passes unchanged, but for a delay of 4 ms."""

    def __init__(self, rate: int) -> None:
        self._reach = round(rate * _LOOK_AHEAD_S)
        # `reach` samples already given out, then those held.
        self._context = np.zeros(self._reach, np.float32)

    def process(self, samples: Samples, last: bool = False) -> Samples:
        reach = self._reach
        tail = np.zeros(reach if last else 0, np.float32)
        signal = np.concatenate([self._context, np.nan_to_num(samples, posinf=0, neginf=0), tail])
        self._context = tail if last else signal[-2 * reach :]
        if len(signal) <= 2 * reach:
            return signal[:0]
        ready, level = signal[reach:-reach], np.abs(signal)
        if level.max() <= CEILING:
            return ready
        # Every minimum in a sample's average covers that sample, so the smooth gain is always low enough.
        lowest = sliding_window_view(CEILING / np.maximum(level, CEILING), reach + 1).min(axis=1)
        limited: Samples = ready * sliding_window_view(lowest, reach + 1).mean(axis=1)
        return limited
