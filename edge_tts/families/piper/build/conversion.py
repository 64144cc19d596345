"""Restates the flow and the vocoder in the time-major form, or refuses what would not work in windows."""

from dataclasses import replace

import numpy as np

from edge_tts.graph.edit import Graph, Node, Port, UnsupportedGraphError
from edge_tts.graph.time_major import POINTWISE, Conv

_CHANNEL, _TIME = 1, 2
_TO_THE_END = 2**31 - 1


def time_major(graph: Graph) -> Graph:
    """Convert a graph on [1, channel, time] tensors; its ports must state their channels."""
    result = graph.emptied()
    for name, port in graph.inputs.items():
        if port.shape is None or len(port.shape) != 3 or port.shape[_CHANNEL] is None:
            raise UnsupportedGraphError(f"the channels of {name} are unknown")
        result.inputs[name] = Port(port.dtype, (port.shape[_TIME], port.shape[_CHANNEL]))
    for node in graph.nodes:
        if node.op in ("Conv", "ConvTranspose"):
            _convert_convolution(result, node)
        elif node.op == "Slice":
            _convert_slice(result, node)
        elif node.op in ("Split", "Concat") and node.attributes.get("axis") == _CHANNEL:
            result.nodes.append(node)  # channels stay on axis 1
        elif node.op in POINTWISE:
            inputs = [_row(result, name) if name in graph.constants else name for name in node.inputs]
            result.nodes.append(replace(node, inputs=inputs))
        else:
            raise UnsupportedGraphError(f"{node.op} is not known to work window by window")
    return result.pruned()


def _row(graph: Graph, constant: str) -> str:
    value = graph.constants[constant]
    if value.ndim and value.shape[-1] != 1:
        raise UnsupportedGraphError(f"{constant} varies with time")
    return graph.constant(value.reshape(-1))


def _convert_slice(graph: Graph, node: Node) -> None:
    if not all(name in graph.constants for name in node.inputs[1:]) or len(node.inputs) < 4:
        raise UnsupportedGraphError("a slice has computed bounds")
    starts, ends, axes, *steps = (graph.constants[name].tolist() for name in node.inputs[1:])
    whole = channels = 0, _TO_THE_END, 1
    steps = steps[0] if steps else [1] * len(axes)
    for start, end, axis, step in zip(starts, ends, axes, steps, strict=True):
        if axis % 3 == _CHANNEL:
            channels = start, end, step
        elif start != 0 or end < _TO_THE_END or step != 1:
            raise UnsupportedGraphError("a slice cuts time")
    if channels == whole:
        graph.add("Identity", node.inputs[0], output=node.output)
    else:
        start, end, step = channels
        graph.add("Slice", node.inputs[0], [start], [end], [_CHANNEL], [step], output=node.output)


def _convert_convolution(graph: Graph, node: Node) -> None:
    source, *parameters = filter(None, node.inputs)
    if not all(name in graph.constants for name in parameters) or node.attributes.get("group", 1) != 1:
        raise UnsupportedGraphError("a convolution is grouped, or its weights are computed")
    conv = Conv.of(graph, node)
    (stride,), pads = node.attributes.get("strides", [1]), node.attributes.get("pads", (0, 0))
    taps = len(conv.weight)
    if node.op == "Conv" and stride == 1 and sum(pads) == conv.span:
        conv.apply(graph, source, node.output, pads)
    elif node.op != "Conv" and conv.dilation == 1 and taps % stride == 0 and sum(pads) == taps - stride:
        conv.upsample(graph, source, stride, pads, node.output)
    else:
        raise UnsupportedGraphError("a convolution does not keep a whole number of samples for each frame")


def fold_divisions(graph: Graph) -> Graph:
    """Move a division by a constant through a LeakyRelu, into the weights of the convolution that follows."""
    result = graph.pruned()
    producers, readers = result.producers(), result.consumers()
    for convolution in (node for node in result.nodes if node.op == "TimeConv"):
        activation = producers.get(convolution.inputs[0])
        division = (
            producers.get(activation.inputs[0]) if activation and activation.op == "LeakyRelu" else None
        )
        if activation and division and division.op == "Div" and len(readers[activation.output]) == 1:
            divisor = result.constants.get(division.inputs[1], np.zeros(1))
            if divisor.size == 1 and divisor.item() > 0:
                activation.inputs[0] = division.inputs[0]
                convolution.inputs[1] = result.constant(result.constants[convolution.inputs[1]] / divisor)
    return result.pruned()
