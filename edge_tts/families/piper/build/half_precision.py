"""Convolutions in fp16, for cores that have such arithmetic. Others convert them back, and gain nothing."""

import numpy as np
from onnx import TensorProto

from edge_tts.graph.edit import Graph

LARGEST_VALUE = float(np.finfo(np.float16).max) / 16  # leaves room for louder speech and for partial sums


def in_half_precision(graph: Graph) -> Graph:
    """Everything between them stays in fp32: onnxruntime's fp16 Add costs ten times the conversions."""
    result = graph.emptied()
    for node in graph.nodes:
        # The layer that makes the samples has one channel, and would gain nothing.
        if node.op != "TimeConv" or len(graph.constants[node.inputs[2]]) == 1:
            result.nodes.append(node)
            continue
        weights, bias = (graph.constants[name].astype(np.float16) for name in node.inputs[1:])
        (left, right), dilation = node.attributes["pads"], node.attributes["dilation"]
        rows = result.add("Cast", node.inputs[0], to=TensorProto.FLOAT16)
        # onnxruntime cancels both transposes, since its kernel is time-major too.
        plane = result.add("Transpose", result.add("Unsqueeze", rows, [0, 1]), perm=[0, 3, 1, 2])
        kernel = weights.transpose(2, 1, 0)[:, :, None]
        plane = result.add("Conv", plane, kernel, bias, dilations=[1, dilation], pads=[0, left, 0, right])
        rows = result.add("Squeeze", result.add("Transpose", plane, perm=[0, 2, 3, 1]), [0, 1])
        result.add("Cast", rows, to=TensorProto.FLOAT, output=node.output)
    return result.pruned()
