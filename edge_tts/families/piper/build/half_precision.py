"""Convolutions in fp16, for cores that have such arithmetic. Others convert them back, and gain nothing."""

import numpy as np
from onnx import TensorProto

from edge_tts.graph.edit import Graph, Node
from edge_tts.graph.lowering import as_plane, as_rows

LARGEST_VALUE = float(np.finfo(np.float16).max) / 16  # leaves room for louder speech and for partial sums


def in_half_precision(graph: Graph) -> Graph:
    """Everything between them stays in fp32: onnxruntime's fp16 Add costs ten times the conversions."""
    # The layer that makes the samples has one channel, and would gain nothing.
    return graph.rewritten(lambda node: node.op == "TimeConv" and len(graph.parameters(node)[1]) > 1, _append)


def _append(graph: Graph, node: Node) -> None:
    weights, bias = (each.astype(np.float16) for each in graph.parameters(node))
    (left, right), dilation = node.attributes["pads"], node.attributes["dilation"]
    # onnxruntime cancels both transposes, since its kernel is time-major too.
    plane = as_plane(graph, graph.add("Cast", node.inputs[0], to=TensorProto.FLOAT16))
    kernel = weights.transpose(2, 1, 0)[:, :, None]
    plane = graph.add("Conv", plane, kernel, bias, dilations=[1, dilation], pads=[0, left, 0, right])
    graph.add("Cast", as_rows(graph, plane), to=TensorProto.FLOAT, output=node.output)
