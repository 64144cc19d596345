"""Convolutional networks on [time, channel] tensors, the form that streaming works on.

In that form a window's neighbours are contiguous, a convolution is one matrix product, and upsampling is a
reshape. Three operators of our own stand in until `lowering` replaces them:

- TimeConv(x, weights[tap, in, out], bias[out]), with `dilation` and `pads` (left, right);
- Unfold(x), which turns each row into `factor` rows of `channels`;
- Crop(x), which drops `ends` (left, right) rows.

An input whose port is [1, channel], such as a speaker's embedding, holds for all times.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node, UnsupportedGraphError

POINTWISE = {
    "Add",
    "Sub",
    "Mul",
    "Div",
    "Neg",
    "Exp",
    "Sin",
    "Tanh",
    "Sigmoid",
    "Relu",
    "LeakyRelu",
    "Identity",
}


@dataclass(frozen=True)
class Conv:
    weight: Array  # [taps, inputs, outputs]
    bias: Array
    dilation: int = 1

    @classmethod
    def of(cls, graph: Graph, node: Node) -> "Conv":
        """That of an ONNX Conv or ConvTranspose with constant weights."""
        weight, *bias = graph.parameters(node)
        weight = weight.transpose((2, 1, 0) if node.op == "Conv" else (2, 0, 1))
        (dilation,) = node.attributes.get("dilations", [1])
        return cls(weight, bias[0] if bias else np.zeros(weight.shape[2], np.float32), dilation)

    @property
    def span(self) -> int:
        """How many more rows it reads than it writes."""
        return (len(self.weight) - 1) * self.dilation

    def reading(self, scale: Array | float) -> "Conv":
        """The same result from an input whose channels were multiplied by `scale`."""
        return replace(self, weight=(self.weight / np.reshape(scale, (-1, 1))).astype(np.float32))

    def apply(self, graph: Graph, x: str, output: str = "", pads: Sequence[int] = ()) -> str:
        """Append it to `graph`. Without `pads`, it is padded evenly to keep the length of `x`."""
        settings = {"dilation": self.dilation, "pads": tuple(pads) or (self.span // 2,) * 2}
        return graph.add("TimeConv", x, self.weight, self.bias, output=output, **settings)

    def upsample(self, graph: Graph, x: str, stride: int, ends: Sequence[int], output: str = "") -> str:
        """Append it as a transposed convolution: a plain one that makes `stride` rows side by side."""
        _, inputs, outputs = self.weight.shape
        phases = self.weight.reshape(-1, stride, inputs, outputs)[::-1].transpose(0, 2, 1, 3)
        wide = Conv(phases.reshape(-1, inputs, stride * outputs), np.tile(self.bias, stride))
        rows = wide.apply(graph, x, pads=(wide.span, wide.span))
        rows = graph.add("Unfold", rows, factor=stride, channels=outputs)
        return graph.add("Crop", rows, output=output, ends=ends)


@dataclass(frozen=True)
class Extent:
    """What a tensor is, relative to the rows of the graph's input."""

    channels: int
    rate: int = 1  # rows for each row of the input
    before: int = 0  # how many of its first rows depend on what came before the input
    after: int = 0  # how many of its last rows depend on what follows the input


def span_of(graph: Graph, node: Node) -> int:
    """How many rows a TimeConv reads beyond the one that it writes."""
    return int((len(graph.constants[node.inputs[1]]) - 1) * node.attributes["dilation"])


def extents(graph: Graph) -> dict[str, Extent]:
    """The extent of every tensor that varies with time."""
    found = {
        name: Extent(port.shape[1] or 0)
        for name, port in graph.inputs.items()
        if port.shape and port.shape[0] is None
    }
    for node in graph.nodes:
        if sources := [found[name] for name in node.inputs if name in found]:
            found.update(zip(node.outputs, _output_extents(graph, node, sources), strict=True))
    return found


def _output_extents(graph: Graph, node: Node, sources: list[Extent]) -> list[Extent]:
    if len({each.rate for each in sources}) > 1:
        raise UnsupportedGraphError("tensors of different rates meet")
    channels, rate = max(each.channels for each in sources), sources[0].rate
    before, after = max(each.before for each in sources), max(each.after for each in sources)
    match node.op:
        case "TimeConv":
            (left, right), span = node.attributes["pads"], span_of(graph, node)
            channels = graph.constants[node.inputs[1]].shape[2]
            before, after = before + span - right, after + span - left
        case "Unfold":
            channels, factor = node.attributes["channels"], node.attributes["factor"]
            rate, before, after = rate * factor, before * factor, after * factor
        case "Crop":
            left, right = node.attributes["ends"]
            before, after = before + right, after + left
        case "Slice":
            start, end, _, step = (each.item() for each in graph.parameters(node))
            channels = len(range(channels)[start:end:step])
        case "Concat":
            channels = sum(each.channels for each in sources)
        case "Split":
            even = [channels // len(node.outputs)] * len(node.outputs)
            sizes = graph.constants[node.inputs[1]].tolist() if node.inputs[1:] else even
            return [Extent(size, rate, before, after) for size in sizes]
    return [Extent(channels, rate, before, after)]
