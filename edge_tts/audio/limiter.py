"""Keeps peaks under full scale by turning down around them, where clipping would crackle."""

import numpy as np

from edge_tts.audio.samples import Samples

CEILING = 0.95
_LOOK_AHEAD_S = 0.004


class Limiter:
    """Streaming. Sound that stays under the ceiling passes unchanged, but for a delay of 4 ms."""

    def __init__(self, rate: int, ceiling: float = CEILING) -> None:
        self._ceiling = ceiling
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
        limited, peaks = signal.copy(), np.flatnonzero(np.abs(signal) > self._ceiling)
        for group in np.split(peaks, np.flatnonzero(np.diff(peaks) > 8 * reach) + 1) if len(peaks) else ():
            start, end = max(0, group[0] - 2 * reach), min(len(signal), group[-1] + 2 * reach + 1)
            limited[start + reach : end - reach] *= self._gains(np.abs(signal[start:end]))
        return limited[reach:-reach]

    def _gains(self, level: Samples) -> Samples:
        """Every minimum in a sample's average covers that sample, so the smooth gain is always low enough."""
        width = self._reach + 1
        allowed = np.asarray(self._ceiling / np.maximum(level, self._ceiling), np.float32)
        lowest = _running_minimum(allowed, width)
        sums = np.concatenate([[0], np.cumsum(lowest, dtype=np.float64)])
        return np.asarray((sums[width:] - sums[:-width]) / width, np.float32)


def _running_minimum(values: Samples, width: int) -> Samples:
    """Of each `width` values in a row. The span doubles at each pass."""
    span = 1
    while span < width:
        step = min(span, width - span)
        values, span = np.minimum(values[:-step], values[step:]), span + step
    return values
