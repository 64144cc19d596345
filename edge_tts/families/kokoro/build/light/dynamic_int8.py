"""Dynamic int8 for matrix products and LSTMs: no calibration, but each run has a range of its own."""

from dataclasses import replace

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node
from edge_tts.graph.quantize import weight_steps

_LEAST_WEIGHTS = 1 << 15  # a smaller product is not worth its conversions
_CONTRIB = "com.microsoft"


def with_dynamic_int8(graph: Graph, flavour: str) -> Graph:
    """Converts each large Gemm, MatMul and LSTM with constant weights."""
    converted: dict[str, list[str]] = {}

    def is_worth_it(node: Node) -> bool:
        weights = graph.constants.get(node.inputs[1]) if node.op in ("Gemm", "MatMul", "LSTM") else None
        # Shortcuts read what no normalisation has evened out, which one range for all channels would ruin.
        return weights is not None and weights.size >= _LEAST_WEIGHTS and "shortcut" not in node.output

    def operands(result: Graph, name: str, transposed: bool = False) -> list[str]:
        if name not in converted:
            weights = graph.constants[name].swapaxes(-1, -2) if transposed else graph.constants[name]
            steps = weight_steps(weights, flavour).astype(np.float32)
            rounded = np.rint(weights / steps[..., None, :]).astype(np.int8)
            arrays: list[Array] = [rounded, steps, np.zeros(steps.shape, np.int8)]
            converted[name] = [*map(result.constant, arrays)]
        return converted[name]

    def append(result: Graph, node: Node) -> None:
        if node.op == "LSTM":
            x, reading, recurrent, bias = node.inputs
            first, second = (operands(result, name, transposed=True) for name in (reading, recurrent))
            inputs = [x, first[0], second[0], bias, "", "", "", "", *first[1:], *second[1:]]
            result.nodes.append(Node("DynamicQuantizeLSTM", inputs, node.outputs, node.attributes, _CONTRIB))
        else:
            inputs = [node.inputs[0], *operands(result, node.inputs[1]), *node.inputs[2:]]
            result.nodes.append(Node("DynamicQuantizeMatMul", inputs, node.outputs, {}, _CONTRIB))

    return replace(graph.rewritten(is_worth_it, append), opsets=graph.opsets | {_CONTRIB: 1})
