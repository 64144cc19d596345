"""Dynamic int8 for matrix products and LSTMs: no calibration, but each run has a range of its own."""

from collections.abc import Callable

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node

_LEAST_WEIGHTS = 1 << 15  # a smaller product is not worth its conversions
_WEIGHT_LIMIT = 127
_CONTRIB = "com.microsoft"


def with_dynamic_int8(graph: Graph, flavour: str, stays_float: Callable[[str], bool]) -> Graph:
    """Converts each Gemm, MatMul and LSTM with constant weights, unless its output's name `stays_float`."""
    result = graph.emptied()
    result.opsets[_CONTRIB] = 1
    converted: dict[str, list[str]] = {}

    def operands(name: str, transposed: bool = False) -> list[str]:
        if name not in converted:
            weights = graph.constants[name]
            rounded, steps = _rounded(weights.swapaxes(-1, -2) if transposed else weights, flavour)
            converted[name] = [*map(result.constant, (rounded, steps, np.zeros(steps.shape, np.int8)))]
        return converted[name]

    for node in graph.nodes:
        weights = graph.constants.get(node.inputs[1]) if node.op in ("Gemm", "MatMul", "LSTM") else None
        if weights is None or weights.size < _LEAST_WEIGHTS or stays_float(node.output):
            result.nodes.append(node)
        elif node.op == "LSTM":
            x, reading, recurrent, bias = node.inputs
            (first, *first_scales), (second, *second_scales) = (
                operands(reading, True),
                operands(recurrent, True),
            )
            inputs = [x, first, second, bias, "", "", "", "", *first_scales, *second_scales]
            result.nodes.append(Node("DynamicQuantizeLSTM", inputs, node.outputs, node.attributes, _CONTRIB))
        else:
            inputs = [node.inputs[0], *operands(node.inputs[1]), *node.inputs[2:]]
            result.nodes.append(Node("DynamicQuantizeMatMul", inputs, node.outputs, {}, _CONTRIB))
    return result.pruned()


def _rounded(weights: Array, flavour: str) -> tuple[Array, Array]:
    """From [..., inputs, outputs] to bytes, and the step of each output."""
    largest = np.abs(weights).max(axis=-2)
    if flavour == "u8s7":  # without VNNI, x86 adds two neighbouring products in 16 bits
        largest = np.maximum(largest, np.abs(weights[..., 1:, :] + weights[..., :-1, :]).max(axis=-2))
    steps = np.maximum(largest / _WEIGHT_LIMIT, 1e-16).astype(np.float32)
    return np.rint(weights / steps[..., None, :]).astype(np.int8), steps
