"""Static int8 for the convolutions of a time-major graph.

Plain min-max calibration gives a whole tensor one step, which its loudest channel sets. Here each channel
gets a gain of its own, undone in the weights; the share of that burden which the weights take, and the zero
point, minimise the predicted error; and the bias absorbs the mean error of the rounded weights.
"""

from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array

_WEIGHT_LIMIT = 127
_LEVELS = 255
_ZERO_POINTS = range(8, 249, 4)
_SHARES = np.linspace(0, 1, 6)
_TINY = 1e-8


@dataclass(frozen=True)
class Ranges:
    """What each channel of a [time, channel] tensor was seen to hold."""

    low: Array
    high: Array
    mean: Array
    variance: Array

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
        # Unless neighbours are added, only each input's peak over the taps matters, which is quicker.
        rows = (weights if flavour == "u8s7" else peaks) / gains[:, None]
        return weight_steps(rows.reshape(-1, len(bias)), flavour)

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
    zero = np.array(zero_point, np.uint8)
    return QuantizedLayer(gains, zero, rounded.astype(np.int8), scales, bias.astype(np.float32), outputs)


def weight_steps(rows: Array, flavour: str) -> Array:
    """For weights of [..., inputs, outputs], the finest step that keeps those of each output in a byte."""
    largest = np.abs(rows).max(axis=-2)
    if flavour == "u8s7":  # without VNNI, x86 adds two neighbouring products in 16 bits: their sum must fit
        largest = np.maximum(largest, np.abs(rows[..., 1:, :] + rows[..., :-1, :]).max(axis=-2, initial=0))
    return np.asarray(np.maximum(largest / _WEIGHT_LIMIT, _TINY**2))
