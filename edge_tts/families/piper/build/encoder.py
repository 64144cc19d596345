"""Speeds up the text encoder, all of which runs before the first sound.

This changes the last bit of its results, and the flow amplifies that to about -85 dB of the waveform. Nobody
can hear it, but `exact` promises 80 dB, so there only the durations, which are rounded anyway, are rewritten.
"""

from dataclasses import replace
from pathlib import Path

from edge_tts.families.piper.build.attention import banded
from edge_tts.families.piper.build.lean_session import folded
from edge_tts.graph.edit import FAR, Graph, Node
from edge_tts.graph.lowering import lower
from edge_tts.graph.time_major import Conv

_OPSET = 17  # the first with LayerNormalization


def quickened(encoder: Graph, scratch: Path, *, exact: bool) -> Graph:
    """Dense convolutions become matrix products, whose weights onnxruntime packs once instead of each run."""
    encoder = replace(encoder.pruned(), opsets={"": _OPSET})
    if exact:
        _keep_normalisations_unfused(encoder)
    encoder = folded(encoder if exact else banded(encoder), scratch)
    untouched = _statistics(encoder) if exact else set()
    dense = {node.output for node in encoder.nodes if _is_dense_convolution(node, encoder)} - untouched
    return lower(encoder.rewritten(lambda node: node.output in dense, _append_product))


def _statistics(encoder: Graph) -> set[str]:
    """The tensors that lead to the latent's mean and deviation."""
    return set(encoder.cut({}, encoder.outputs[1:3]).producers())


def _keep_normalisations_unfused(encoder: Graph) -> None:
    """x * x gives the same bits as Pow(x, 2), and onnxruntime does not take it for a layer normalisation."""
    statistics = _statistics(encoder)
    for node in encoder.nodes:
        if node.op == "Pow" and node.output in statistics and encoder.constants.get(node.inputs[1]) == 2:
            node.op, node.inputs = "Mul", [node.inputs[0]] * 2


def _is_dense_convolution(node: Node, graph: Graph) -> bool:
    return (
        node.op == "Conv"
        and node.attributes.get("group", 1) == 1
        and node.attributes.get("strides", [1]) == [1]
        and len(node.inputs) == 3
        and all(name in graph.constants for name in node.inputs[1:])
    )


def _append_product(graph: Graph, node: Node) -> None:
    conv, pads = Conv.of(graph, node), node.attributes.get("pads", (0, 0))
    # Most of these transposes cancel against each other and those around the layer normalisations.
    rows = graph.add("Squeeze", graph.add("Transpose", node.inputs[0], perm=[0, 2, 1]), [0])
    if len(conv.weight) == 3 and conv.dilation == 1:
        product = _in_pairs(graph, rows, conv, pads)
    else:
        product = conv.apply(graph, rows, pads=pads)
    graph.add("Transpose", graph.add("Unsqueeze", product, [0]), perm=[0, 2, 1], output=node.output)


def _in_pairs(graph: Graph, rows: str, conv: Conv, pads: tuple[int, int]) -> str:
    """Winograd's F(2, 3): two rows of a three-tap convolution from four products, in place of six."""
    add, (first, middle, last) = graph.add, conv.weight
    count = add("Add", add("Shape", rows, end=1), [sum(pads) - 2])
    rows = add("Pad", rows, [pads[0], 0, pads[1] + 1, 0])  # one more completes the last pair
    a, b, c, d = (add("Slice", rows, [start], [start - 3 or FAR], [0], [2]) for start in range(4))
    shared = add("Gemm", add("Add", b, c), (first + middle + last) / 2, conv.bias)
    opposed = add("Gemm", add("Sub", c, b), (first - middle + last) / 2)
    even = add("Gemm", add("Sub", a, c), first, add("Add", shared, opposed))
    odd = add("Gemm", add("Sub", d, b), last, add("Sub", shared, opposed))
    return add("Slice", add("Reshape", add("Concat", even, odd, axis=1), [-1, last.shape[1]]), [0], count)
