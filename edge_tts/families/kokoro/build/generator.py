"""Kokoro's generator, emitted from its weights in the time-major form.

Both forms take `features` and `source`, one row a frame. The published last stage has one step more than its
frames account for, at the very start; it is left out here, so `source` starts at step 1.
"""

from dataclasses import replace

import numpy as np

from edge_tts.families.kokoro.build.weights import NORM_EPSILON, Block, Generator, Unit
from edge_tts.graph.edit import Graph, Port
from edge_tts.graph.time_major import Conv

# sin(pi r)^2 / pi = s (c0 + c1 s + c2 s^2), where s = r^2 and |r| <= 1/2, to within 0.0003.
_SINE_SQUARED = (3.119996, -9.793354, 9.641962)
_FLOAT, _DOUBLE = 1, 11  # ONNX type codes


def windowed_generator(generator: Generator, polynomial: bool = False) -> Graph:
    """A plain convolutional network: each normalisation is one affine, from inputs `scales` and `shifts`.

    onnxruntime's Sin is slow and keeps to one thread; `polynomial` does without it.
    """
    return _Builder(generator, polynomial, ("scales", "shifts")).build()


def measuring_generator(generator: Generator, polynomial: bool = False) -> Graph:
    """Normalises over its whole input, as the published one does, with the style's `gains` and `offsets`.

    `shares` weighs each frame in the statistics, which fitting reads as UNIT.means and UNIT.variances.
    """
    graph = _MeasuringBuilder(generator, polynomial, ("gains", "offsets")).build()
    graph.inputs["shares"] = Port(np.float64, (1, None))
    return graph


def transform_tiles(generator: Generator) -> dict[str, int]:
    """Tile sizes by convolution. The first stage has few rows to share its weights, so its are smaller."""
    first = generator.stages[0].source_block[0].channels
    by_taps = {True: {3: 6, 7: 16, 11: 24}, False: {3: 8, 7: 20, 11: 32}}
    return {unit.name: by_taps[unit.channels == first][len(unit.conv.weight)] for unit in generator.units}


class _Builder:
    def __init__(self, generator: Generator, polynomial: bool, affine_inputs: tuple[str, str]) -> None:
        self._generator = generator
        self._polynomial = polynomial
        self._affine_inputs = affine_inputs
        first, last = generator.stages
        self._source_channels = last.source_conv.weight.shape[1]
        self._graph = Graph(
            {
                "features": Port(shape=(None, first.upsample.weight.shape[1])),
                "source": Port(shape=(None, first.stride * last.stride * self._source_channels)),
                **dict.fromkeys(affine_inputs, Port(shape=(1, generator.unit_edges[-1]))),
            }
        )

    def build(self) -> Graph:
        add = self._graph.add
        x, summed = "features", 1  # averaging the blocks is left to the next layer's weights
        for stage, excitation in zip(self._generator.stages, self._excitations(), strict=True):
            x = add("LeakyRelu", x, alpha=0.1)
            ends = (stage.stride // 2,) * 2
            x = stage.upsample.reading(summed).upsample(self._graph, x, stage.stride, ends)
            x = add("Add", x, self._block(excitation, stage.source_block))
            total = self._block(x, stage.blocks[0])
            for block in stage.blocks[1:]:
                total = add("Add", total, self._block(x, block))
            x, summed = total, len(stage.blocks)
        x = self._generator.post.reading(summed).apply(self._graph, add("LeakyRelu", x, alpha=0.01))
        self._graph.rename({self._inverse_stft(x): "samples"})
        self._graph.outputs = ["samples"]
        return self._graph

    def _excitations(self) -> tuple[str, str]:
        add, (first, last) = self._graph.add, self._generator.stages
        groups = add("Unfold", "source", factor=first.stride, channels=last.stride * self._source_channels)
        steps = add("Unfold", groups, factor=last.stride, channels=self._source_channels)
        grouped = _on_groups(first.source_conv, last.stride)
        return grouped.apply(self._graph, groups), last.source_conv.apply(self._graph, steps)

    def _block(self, x: str, block: Block) -> str:
        for first, second in zip(block[::2], block[1::2], strict=True):
            x = self._graph.add("Add", self._unit(self._unit(x, first), second), x)
        return x

    def _affine(self, x: str, unit: Unit) -> tuple[str, str]:
        start, end = self._generator.unit_edges[unit.index : unit.index + 2]
        scale, shift = (self._graph.add("Slice", name, [start], [end], [1]) for name in self._affine_inputs)
        return scale, shift

    def _unit(self, x: str, unit: Unit) -> str:
        add = self._graph.add
        scale, shift = self._affine(x, unit)
        if not self._polynomial:
            u = add("Add", add("Mul", x, scale), shift)
            sine = add("Sin", u)
            return unit.conv.apply(self._graph, add("Add", add("Mul", sine, sine), u), unit.name)
        scale, shift = (add("Mul", each, 1 / np.pi) for each in (scale, shift))
        turns = add("Add", add("Mul", x, scale), shift)
        rest = add("Sub", turns, add("Round", turns))
        square = add("Mul", rest, rest)
        series = add("Mul", square, _SINE_SQUARED[-1])
        for coefficient in _SINE_SQUARED[-2::-1]:
            series = add("Mul", add("Add", series, coefficient), square)
        return unit.conv.reading(1 / np.pi).apply(self._graph, add("Add", series, turns), unit.name)

    def _inverse_stft(self, x: str) -> str:
        """`x` holds log magnitudes, then what phases are the sine of."""
        add, basis = self._graph.add, self._generator.inverse_stft
        bins, hop = basis.weight.shape[1] // 2, len(basis.weight) // 4
        magnitude = add("Exp", add("Slice", x, [0], [bins], [1], [1]))
        phase = add("Sin", add("Slice", x, [bins], [2 * bins], [1], [1]))
        spectrum = add("Concat", *(add("Mul", magnitude, add(op, phase)) for op in ("Cos", "Sin")), axis=1)
        return basis.upsample(self._graph, spectrum, hop, (hop, 2 * hop))


class _MeasuringBuilder(_Builder):
    def _affine(self, x: str, unit: Unit) -> tuple[str, str]:
        add, (first, last) = self._graph.add, self._generator.stages
        steps = first.stride * (last.stride if unit.channels == len(last.upsample.bias) else 1)
        frames = add("Reshape", x, [-1, steps, unit.channels])
        mean, square = self._average(frames), self._average(add("Mul", frames, frames))
        variance = add("Abs", add("Sub", square, add("Mul", mean, mean)))
        variance = add("Cast", variance, to=_FLOAT, output=f"{unit.name}.variances")
        mean = add("Cast", mean, to=_FLOAT, output=f"{unit.name}.means")
        gain, offset = super()._affine(x, unit)
        scale = add("Div", gain, add("Sqrt", add("Add", variance, NORM_EPSILON)))
        return scale, add("Sub", offset, add("Mul", mean, scale))

    def _average(self, frames: str) -> str:
        by_frame = self._graph.add("ReduceMean", frames, axes=[1], keepdims=0)
        return self._graph.add("MatMul", "shares", self._graph.add("Cast", by_frame, to=_DOUBLE))


def _on_groups(conv: Conv, stride: int) -> Conv:
    """The strided convolution of the source, as three taps over groups of `stride` steps that start at 1."""
    lead = stride - stride // 2 - 1
    padded = np.pad(conv.weight, [(lead, stride - lead), (0, 0), (0, 0)])
    return replace(conv, weight=padded.reshape(3, -1, len(conv.bias)))
