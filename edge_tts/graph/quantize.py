"""Static int8 for the convolutions of a time-major graph.

Plain min-max calibration gives a whole tensor one step, which its loudest channel sets. Here each channel
gets a gain of its own, undone in the weights; the share of that burden which the weights take, and the zero
point, minimise the predicted error; and the bias absorbs the mean error of the rounded weights.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array

_WEIGHT_LIMIT = 127
_LEVELS = 255
_HEADROOM = 1.1  # speech that was not heard in calibration peaks a little higher
_ZERO_POINTS = range(8, 249, 4)
_SHARES = np.linspace(0, 1, 6)
_TINY = 1e-8


class Ranges:
    """What each channel of a [time, channel] tensor was seen to hold."""

    def __init__(self, channels: int) -> None:
        self.low, self.high = np.full(channels, -_TINY), np.full(channels, _TINY)
        self._sum, self._sum_of_squares = np.zeros(channels), np.zeros(channels)
        self._rows = 0

    def observe(self, rows: Array) -> None:
        self.low = np.minimum(self.low, rows.min(axis=0) * _HEADROOM)
        self.high = np.maximum(self.high, rows.max(axis=0) * _HEADROOM)
        self._sum += rows.sum(axis=0)
        self._sum_of_squares += np.square(rows).sum(axis=0)
        self._rows += len(rows)

    @property
    def mean(self) -> Array:
        return self._sum / self._rows

    @property
    def variance(self) -> Array:
        return np.asarray(np.maximum(self._sum_of_squares / self._rows - self.mean**2, 0))

    def scaled(self, gains: Array) -> "Ranges":
        """Those of the tensor times positive `gains`."""
        result = copy(self)
        result.low, result.high, result._sum = self.low * gains, self.high * gains, self._sum * gains
        result._sum_of_squares = self._sum_of_squares * gains**2
        return result

    def pooled(self, share: float) -> "Ranges":
        """With one range for all channels: that share of the widest."""
        result = copy(self)
        result.low = np.full_like(self.low, self.low.min() * share)
        result.high = np.full_like(self.high, self.high.max() * share)
        return result

    def gains(self, zero_point: int) -> Array:
        """The largest that keep each channel within a byte."""
        return np.asarray(np.minimum((_LEVELS - zero_point) / self.high, zero_point / -self.low))

    def best_zero_point(self, importance: Array) -> int:
        return min(_ZERO_POINTS, key=lambda point: float(np.sum(importance / self.gains(point) ** 2)))


@dataclass(frozen=True)
class QuantizedLayer:
    """output = (round(input * input_gains) convolved with weights) * output_scales + bias"""

    input_gains: Array
    zero_point: Array  # uint8
    weights: Array  # int8, [tap, in, out]
    output_scales: Array
    bias: Array
    output_ranges: Ranges | None  # None for an output that must not be rounded

    @property
    def integer_bias(self) -> Array:
        return np.asarray(np.rint(self.bias / self.output_scales), np.int32)


def quantize_layer(
    weights: Array, bias: Array, inputs: Ranges, outputs: Ranges | None, flavour: str
) -> QuantizedLayer:
    """Pooled `inputs` get one gain for all channels, which costs nothing to apply."""
    energy, peaks = np.square(weights).sum(axis=(0, 2)), np.abs(weights).max(axis=0)
    zero_point = inputs.best_zero_point(energy)
    widest = inputs.gains(zero_point)

    def steps(gains: Array) -> Array:
        largest = (peaks / gains[:, None]).max(axis=0)
        if flavour == "u8s7":
            largest = np.maximum(largest, _largest_pair(weights / gains[:, None]))
        return np.asarray(np.maximum(largest / _WEIGHT_LIMIT, _TINY**2))

    def predicted_error(gains: Array) -> float:
        from_weights = len(weights) * np.sum(steps(gains) ** 2) * np.sum(inputs.variance * gains**2)
        return float(np.sum(energy / gains**2) + from_weights)

    # At one extreme every input channel fills the byte; at the other, every channel's weights do.
    by_weights = peaks.max(axis=1) + _TINY
    candidates = (widest**share * by_weights ** (1 - share) for share in (_SHARES if np.ptp(widest) else [1]))
    gains = min((each * np.min(widest / each) for each in candidates), key=predicted_error).astype(np.float32)
    scales = steps(gains).astype(np.float32)
    units = gains[:, None] * scales
    rounded = np.rint(weights / units)
    bias = bias + inputs.mean @ (weights - rounded * units).sum(axis=0)
    return QuantizedLayer(
        gains,
        np.array(zero_point, np.uint8),
        rounded.astype(np.int8),
        scales,
        bias.astype(np.float32),
        outputs,
    )


def _largest_pair(weights: Array) -> Array:
    """By output. Without VNNI, x86 adds two neighbouring products in 16 bits, so their sum must fit."""
    rows = weights.reshape(-1, weights.shape[2])
    return np.asarray(np.abs(rows[1:] + rows[:-1]).max(axis=0, initial=0))


def observe_ranges(runs: Iterable[Mapping[str, Array]]) -> dict[str, Ranges]:
    ranges: dict[str, Ranges] = {}
    for tensors in runs:
        for name, rows in tensors.items():
            ranges.setdefault(name, Ranges(rows.shape[1])).observe(rows)
    return ranges
