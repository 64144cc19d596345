"""Multiplies out the flow's linear layers that follow each other, for fewer products and fewer roundings."""

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node
from edge_tts.graph.time_major import Conv


def merge_skips(graph: Graph) -> Graph:
    """Each layer of a coupling adds a skip term to a sum, which is projected. One product can do it all."""
    producers, result = graph.producers(), graph.emptied()

    def terms(name: str) -> list[str]:
        node = producers.get(name)
        return [each for part in node.inputs for each in terms(part)] if node and node.op == "Add" else [name]

    for node in graph.nodes:
        skips = [_pointwise(graph, producers, name) for name in terms(node.inputs[0])]
        projection = _pointwise(graph, producers, node.output)
        if projection and node.op == "Slice":  # what is left of a layer once its skip term is gone
            result.add("TimeConv", *projection, output=node.output, dilation=1, pads=(0, 0))
        elif projection and len(skips) > 1 and all(skips):
            _, weights, bias = projection
            sources, own_weights, own_biases = zip(*filter(None, skips), strict=True)
            merged = Conv(
                np.concatenate(own_weights, axis=1) @ weights[0],
                np.sum(own_biases, axis=0) @ weights[0] + bias,
            )
            merged.apply(result, result.add("Concat", *sources, axis=1), node.output)
        else:
            result.nodes.append(node)
    return result.pruned()


def _pointwise(graph: Graph, producers: dict[str, Node], name: str) -> tuple[str, Array, Array] | None:
    """The input, weights and bias of the one-tap convolution that makes `name`, or that it is a slice of."""
    node, channels = producers.get(name), slice(None)
    if node and node.op == "Slice":
        start, end, _, step = (each.item() for each in graph.parameters(node))
        node, channels = producers.get(node.inputs[0]), slice(start, end, step)
    if not node or node.op != "TimeConv" or len(graph.constants[node.inputs[1]]) != 1:
        return None
    weights, bias = (each[..., channels] for each in graph.parameters(node))
    return node.inputs[0], weights, bias
