"""Removes the padding masks of an export, which a batch of one does not need."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from edge_tts.graph.edit import Graph, Node

_ON_UNIFORM: dict[str, Callable[..., Any]] = {
    "Unsqueeze": lambda value, *_: value,
    "Cast": lambda value: value,
    "Neg": np.negative,
    "Exp": np.exp,
    "Mul": np.multiply,
    "Equal": np.equal,
}
# By operator: the operand that may be neutral, its neutral value, and the operand that then is the result.
_NEUTRAL = {
    "Mul": [(0, 1, 1), (1, 1, 0)],
    "Add": [(0, 0, 1), (1, 0, 0)],
    "Sub": [(1, 0, 0)],
    "Where": [(0, 0, 2)],
}


def without_masks(graph: Graph, masks: Iterable[str]) -> Graph:
    """Drop multiplications by ones and additions of zeros, given `masks` that hold ones throughout.

    This assumes that no mask widens what it is applied to.
    """
    uniform = dict.fromkeys(masks, 1.0)
    same: dict[str, str] = {}
    result = graph.pruned()
    for node in result.nodes:
        node.inputs = [same.get(name, name) for name in node.inputs]
        if (value := _uniform_output(node, uniform, graph)) is not None:
            uniform[node.output] = value
        elif node.output not in graph.outputs:
            for operand, neutral, other in _NEUTRAL.get(node.op, ()):
                if uniform.get(node.inputs[operand]) == neutral:
                    same[node.output] = node.inputs[other]
    return result.pruned()


def _uniform_output(node: Node, uniform: Mapping[str, float], graph: Graph) -> float | None:
    if node.op == "ConstantOfShape":
        fill = node.attributes.get("value", np.zeros(1, np.float32))
        return float(fill.item()) if fill.dtype == np.float32 else None
    if node.op not in _ON_UNIFORM or node.inputs[0] not in uniform:
        return None
    values = []
    for name in node.inputs:
        if name in uniform:
            values.append(uniform[name])
        elif name in graph.constants and graph.constants[name].size == 1:
            values.append(graph.constants[name].item())
        else:
            return None
    return float(_ON_UNIFORM[node.op](*values))
