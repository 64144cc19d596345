"""Reads the layers of the published v1.0 graph, so that they can be emitted in another form."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node
from edge_tts.graph.time_major import Conv

DECODER = "/decoder/decoder/"
GENERATOR = f"{DECODER}generator/"
NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class Unit:
    """Normalisation, the Snake activation and a convolution.

    Snake is y + sin(ay)^2 / a. The factor a is folded into the style's affine and its inverse into the
    convolution, which leaves u + sin(u)^2.
    """

    index: int
    gain: Conv  # from the style to what multiplies the normalised input
    offset: Conv  # from the style to what is then added
    conv: Conv

    @property
    def name(self) -> str:
        return f"unit{self.index}"

    @property
    def channels(self) -> int:
        return len(self.conv.bias)


Block = tuple[Unit, ...]  # each pair of units is one residual step


@dataclass(frozen=True)
class Stage:
    upsample: Conv  # transposed, with twice as many taps as its stride
    source_conv: Conv
    source_block: Block
    blocks: tuple[Block, ...]  # side by side; their outputs are averaged

    @property
    def stride(self) -> int:
        return len(self.upsample.weight) // 2


@dataclass(frozen=True)
class Generator:
    stages: tuple[Stage, Stage]
    post: Conv  # to log magnitudes and phases
    inverse_stft: Conv  # transposed

    @property
    def units(self) -> list[Unit]:
        return [
            unit for stage in self.stages for block in (stage.source_block, *stage.blocks) for unit in block
        ]

    @property
    def unit_edges(self) -> list[int]:
        """Where each unit's channels start, in the vectors that hold one number for every channel."""
        return [0, *accumulate(unit.channels for unit in self.units)]


class Layers:
    """Finds layers by the names that the export gave their outputs."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._constants = graph, graph.constants
        self._producers = graph.producers()

    def has(self, name: str) -> bool:
        return f"{name}_output_0" in self._producers

    def node(self, name: str) -> Node:
        return self._producers[f"{name}_output_0"]

    def constants(self, name: str) -> list[Array]:
        """Those that a node reads."""
        return [self._constants[each] for each in self.node(name).inputs if each in self._constants]

    def linear(self, layer: str) -> tuple[Array, Array]:
        """Its weights, as [inputs, outputs], and its bias."""
        return self.constants(f"{layer}/MatMul")[0], self.constants(f"{layer}/Add")[0]

    def conv(self, layer: str, op: str = "Conv") -> Conv:
        return Conv.of(self._graph, self.node(f"{layer}/{op}"))

    def style_affine(self, norm: str, factor: Array | float = 1.0) -> tuple[Conv, Conv]:
        """From the style to the gain and to the offset of a normalisation, both times `factor`."""
        weight, bias = self.constants(f"{norm}/fc/Gemm")
        (gain, offset), (gain_bias, offset_bias) = np.split(weight.T[None], 2, axis=2), np.split(bias, 2)
        return Conv(gain * factor, (1 + gain_bias) * factor), Conv(offset * factor, offset_bias * factor)

    def styled(self, graph: Graph, style: str, norm: str) -> list[str]:
        """Append the gain and the offset that `style` gives a normalisation."""
        return [graph.add("Gemm", style, each.weight[0], each.bias) for each in self.style_affine(norm)]

    def generator(self) -> Generator:
        stages = []
        for number in range(2):
            names = [f"noise_res.{number}", *(f"resblocks.{3 * number + each}" for each in range(3))]
            blocks = [self._block(name, 6 * (4 * number + place)) for place, name in enumerate(names)]
            upsample = self.conv(f"{GENERATOR}ups.{number}", "ConvTranspose")
            stages.append(
                Stage(upsample, self.conv(f"{GENERATOR}noise_convs.{number}"), blocks[0], tuple(blocks[1:]))
            )
        # The export leaves the overlap of the windows, a factor of 4, outside its basis.
        inverse_stft = self.conv(f"{GENERATOR}istft/stft", "ConvTranspose").reading(1 / 4)
        return Generator((stages[0], stages[1]), self.conv(f"{GENERATOR}conv_post"), inverse_stft)

    def _block(self, name: str, first_index: int) -> Block:
        units: list[Unit] = []
        for step in range(3):
            for half in (1, 2):
                alpha = self._constants[f"decoder.decoder.generator.{name}.alpha{half}.{step}"].ravel()
                gain, offset = self.style_affine(f"{GENERATOR}{name}/adain{half}.{step}", alpha)
                conv = self.conv(f"{GENERATOR}{name}/convs{half}.{step}").reading(alpha)
                units.append(Unit(first_index + len(units), gain, offset, conv))
        return tuple(units)
