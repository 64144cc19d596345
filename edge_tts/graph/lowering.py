"""Replaces the operators of the time-major form with standard ONNX."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from edge_tts.graph.edit import FAR, Array, Graph, Node
from edge_tts.graph.quantize import QuantizedLayer, Ranges
from edge_tts.graph.time_major import POINTWISE, span_of

_DIRECT_CHANNELS = 128  # beyond this, copying each row once for each tap costs little beside the product


def lower(
    graph: Graph,
    quantized: Mapping[str, QuantizedLayer] | None = None,
    *,
    direct: bool = False,
    multiples: Mapping[str, int] | None = None,
) -> Graph:
    """Each TimeConv becomes a matrix product; an int8 one if `quantized` has its output's name.

    With `direct`, narrow float ones become height-one 2-D convolutions, the fastest on a single thread.
    `multiples` tells of tensors whose row count always divides by a number, which speeds up int8.
    """
    lowering = _Lowering(graph.emptied(), multiples or {})
    for node in graph.nodes:
        if quantized and (layer := quantized.get(node.output)):
            if direct and layer.output_ranges:
                lowering.integer_convolution(node, layer, layer.output_ranges)
            else:
                lowering.integer_product(node, layer)
        elif (
            direct and node.op == "TimeConv" and graph.constants[node.inputs[1]].shape[1] <= _DIRECT_CHANNELS
        ):
            lowering.direct_convolution(node)
        else:
            lowering.append(node)
    for name in graph.outputs:
        lowering.rows(name)
    return lowering.graph.pruned()


def as_plane(graph: Graph, rows: str) -> str:
    return graph.add("Transpose", graph.add("Unsqueeze", rows, [0, 1]), perm=[0, 3, 1, 2])


def as_rows(graph: Graph, plane: str, output: str = "") -> str:
    return graph.add("Squeeze", graph.add("Transpose", plane, perm=[0, 2, 3, 1]), [0, 1], output=output)


def _tap_rows(
    graph: Graph, rows: str, shape: tuple[int, ...], dilation: int, pads: tuple[int, int], fill: str = ""
) -> str:
    """For each output row of a convolution with weights of `shape`, the rows that it reads, side by side."""
    taps, channels, _ = shape
    if any(pads):
        rows = graph.add("Pad", rows, [pads[0], 0, pads[1], 0], fill)
    if taps == 1:
        return rows
    count = graph.add("Sub", graph.add("Gather", graph.add("Shape", rows), 0), (taps - 1) * dilation)
    by_tap = graph.add("Add", graph.add("Range", 0, count, 1), np.arange(taps)[:, None] * dilation)
    indices = graph.add("Transpose", by_tap)  # broadcasting along the short axis would be slower
    return graph.add("Reshape", graph.add("Gather", rows, indices), [-1, taps * channels])


class _Lowering:
    """Keeps tensors as planes, [1, channel, 1, time], between direct convolutions, and as rows elsewhere."""

    def __init__(self, graph: Graph, multiples: Mapping[str, int]) -> None:
        self.graph = graph
        self._multiples = multiples
        self._planes: dict[str, str] = {}
        self._only_planes: set[str] = set()
        self._rounded: dict[tuple[str, float, int], str] = {}

    def rows(self, name: str) -> str:
        if name in self._only_planes:
            self._only_planes.remove(name)
            as_rows(self.graph, self._planes[name], output=name)
        return name

    def _plane(self, name: str) -> str:
        if name in self.graph.constants:
            return self.graph.constant(self.graph.constants[name].reshape(-1, 1, 1))
        if name not in self._planes:
            self._planes[name] = as_plane(self.graph, name)
        return self._planes[name]

    def _made_plane(self, node: Node, plane: str) -> None:
        self._planes[node.output] = plane
        self._only_planes.add(node.output)

    def append(self, node: Node) -> None:
        graph = self.graph
        if node.op in POINTWISE and not self._only_planes.isdisjoint(node.inputs):
            self._made_plane(node, graph.add(node.op, *map(self._plane, node.inputs), **node.attributes))
            return
        inputs = [self.rows(name) for name in node.inputs]
        if node.op == "TimeConv":
            weights = graph.constants[inputs[1]]
            rows = _tap_rows(graph, inputs[0], weights.shape, **node.attributes)
            graph.add("Gemm", rows, weights.reshape(-1, weights.shape[2]), inputs[2], output=node.output)
        elif node.op == "Unfold":
            graph.add("Reshape", inputs[0], [-1, node.attributes["channels"]], output=node.output)
        elif node.op == "Crop":
            left, right = node.attributes["ends"]
            graph.add("Slice", inputs[0], [left], [-right or FAR], output=node.output)
        else:
            graph.nodes.append(replace(node, inputs=inputs))

    def direct_convolution(self, node: Node) -> None:
        graph, plane = self.graph, self._plane(node.inputs[0])
        weights, bias = graph.parameters(node)
        (left, right), dilation = node.attributes["pads"], node.attributes["dilation"]
        if len(bias) > 1:
            kernel = weights.transpose(2, 1, 0)[:, :, None]
            plane = graph.add("Conv", plane, kernel, bias, dilations=[1, dilation], pads=[0, left, 0, right])
        else:
            # One output channel would leave most of a vector idle: make one for each tap, and add them up.
            taps = graph.add("Conv", plane, weights[..., None], pads=[0, left, 0, right])
            span = span_of(graph, node)
            shifted = [
                graph.add(
                    "Slice", taps, [tap, tap * dilation], [tap + 1, tap * dilation - span or FAR], [1, 3]
                )
                for tap in range(len(weights))
            ]
            plane = graph.add("Sum", *shifted, bias)
        self._made_plane(node, plane)

    def integer_product(self, node: Node, layer: QuantizedLayer) -> None:
        graph, zero_point = self.graph, self.graph.constant(layer.zero_point)
        rows = _tap_rows(
            graph, self._bytes(node, layer), layer.weights.shape, **node.attributes, fill=zero_point
        )
        scales, zeros = layer.output_scales, np.zeros(len(layer.bias), np.int8)
        # onnxruntime fuses these four into one integer kernel, whose output is not rounded.
        operands = (
            graph.add("DequantizeLinear", rows, 1.0, zero_point),
            graph.add("DequantizeLinear", layer.weights.reshape(-1, len(scales)), scales, zeros, axis=1),
            graph.add("DequantizeLinear", layer.integer_bias, scales, axis=0),
        )
        graph.add("Gemm", *operands, output=node.output)

    def integer_convolution(self, node: Node, layer: QuantizedLayer, outputs: Ranges) -> None:
        """This kernel copies no rows, but it rounds its output to bytes too."""
        graph, channels = self.graph, len(layer.bias)
        (left, right), dilation = node.attributes["pads"], node.attributes["dilation"]
        zero_point = outputs.best_zero_point(np.ones(channels))
        zero = np.array(zero_point, np.uint8)
        gains = outputs.gains(zero_point).astype(np.float32)
        # onnxruntime cancels both transposes, since its kernel is time-major too.
        source = graph.add("Transpose", graph.add("Unsqueeze", self._bytes(node, layer), [0]), perm=[0, 2, 1])
        result = graph.add(
            "QLinearConv",
            *(source, 1.0, layer.zero_point),
            *(layer.weights.transpose(2, 1, 0), layer.output_scales * gains, np.zeros(channels, np.int8)),
            *(1.0, zero),
            layer.integer_bias,
            dilations=[dilation],
            pads=[left, right],
        )
        rows = graph.add("Squeeze", graph.add("Transpose", result, perm=[0, 2, 1]), [0])
        if np.ptp(gains):
            rows = graph.add("DequantizeLinear", rows, 1.0, zero)
            self._scaled(rows, 1 / gains, like=node.output, output=node.output)
        else:
            graph.add("DequantizeLinear", rows, 1 / gains[0], zero, output=node.output)

    def _bytes(self, node: Node, layer: QuantizedLayer) -> str:
        rows, gains = self.rows(node.inputs[0]), layer.input_gains
        if np.ptp(gains):
            return self.graph.add("QuantizeLinear", self._scaled(rows, gains, rows), 1.0, layer.zero_point)
        if (key := (rows, float(gains[0]), int(layer.zero_point))) not in self._rounded:
            self._rounded[key] = self.graph.add("QuantizeLinear", rows, 1 / gains[0], layer.zero_point)
        return self._rounded[key]

    def _scaled(self, rows: str, gains: Array, like: str, output: str = "") -> str:
        """Broadcasting costs something for each row, so short rows are joined where their count allows."""
        if (joined := self._multiples.get(like, 1)) == 1:
            return self.graph.add("Mul", rows, gains, output=output)
        long_rows = self.graph.add("Reshape", rows, [-1, joined * len(gains)])
        product = self.graph.add("Mul", long_rows, np.tile(gains, joined))
        return self.graph.add("Reshape", product, [-1, len(gains)], output=output)
