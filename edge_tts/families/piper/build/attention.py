"""Rewrites the encoder's relative-position attention to touch only the band that it affects.

Each id has learnt terms for its few nearest neighbours. As exported, those are padded with zeros to every
possible distance, and tensors of twice the attention's size are skewed into place by padding and reshaping.
"""

from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node


@dataclass(frozen=True)
class _Attention:
    scoring: Node  # Add(query @ keys, relative scores)
    mixing: Node  # Add(shares @ values, relative values)
    query: str
    shares: str
    key_terms: Array  # [distance, channel]
    value_terms: Array


def banded(encoder: Graph) -> Graph:
    found = [each for node in encoder.nodes if node.op == "Softmax" and (each := _match(encoder, node))]
    scorings, mixings = {each.scoring: each for each in found}, {each.mixing: each for each in found}
    graph = encoder.emptied()
    bands: dict[str, tuple[str, str]] = {}
    for node in encoder.nodes:
        if attention := scorings.get(node):
            scores = graph.add("MatMul", attention.query, attention.key_terms.T)
            columns, inside = bands[attention.shares] = _band(graph, scores, len(attention.key_terms))
            scores = graph.add("Mul", scores, inside)
            graph.add(
                "ScatterElements",
                node.inputs[0],
                columns,
                scores,
                output=node.output,
                axis=3,
                reduction="add",
            )
        elif attention := mixings.get(node):
            columns, inside = bands[attention.shares]
            shares = graph.add("Mul", graph.add("GatherElements", attention.shares, columns, axis=3), inside)
            graph.add(
                "Add", node.inputs[0], graph.add("MatMul", shares, attention.value_terms), output=node.output
            )
        else:
            graph.nodes.append(node)
    return graph.pruned()


def _band(graph: Graph, scores: str, width: int) -> tuple[str, str]:
    """For scores of [1, head, id, distance]: the column of each, and 1 where that lies inside the text."""
    shape = graph.add("Shape", scores)
    count = graph.add("Gather", shape, 2)
    rows = graph.add("Unsqueeze", graph.add("Range", 0, count, 1), [1])
    columns = graph.add("Add", rows, np.arange(width) - width // 2)
    clipped = graph.add("Clip", columns, 0, graph.add("Sub", count, 1))
    return graph.add("Expand", clipped, shape), graph.add("Cast", graph.add("Equal", clipped, columns), to=1)


def _match(graph: Graph, softmax: Node) -> _Attention | None:
    producers, readers = graph.producers(), graph.consumers()
    scoring = producers.get(softmax.inputs[0])
    product = producers.get(scoring.inputs[0]) if scoring and scoring.op == "Add" else None
    mixed = [node.output for node in readers[softmax.output] if node.op == "MatMul"]
    mixings = [
        node for name in mixed for node in readers[name] if node.op == "Add" and node.inputs[0] == name
    ]
    if not (scoring and product and product.op == "MatMul" and len(mixings) == 1):
        return None
    key_terms, value_terms = _own_table(graph, scoring), _own_table(graph, mixings[0])
    if key_terms is None or value_terms is None or key_terms.shape != value_terms.shape:
        return None
    return _Attention(scoring, mixings[0], product.inputs[0], softmax.output, key_terms, value_terms)


def _own_table(graph: Graph, addition: Node) -> Array | None:
    """The one table of [1, distance, channel] that only the second operand reads."""
    first, second = (graph.cut({}, [name]).constants for name in addition.inputs)
    tables = [
        value[0]
        for name, value in second.items()
        if name not in first and value.ndim == 3 and len(value) == 1
    ]
    return tables[0] if len(tables) == 1 else None
