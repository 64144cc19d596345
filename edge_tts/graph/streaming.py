"""Turns a time-major network into one that is fed window by window and computes nothing twice.

Each convolution keeps the rows that it will need again, and where two paths meet, the quicker one is held
back. The windows' outputs, joined, equal the whole's. Until the last window the output trails the input by
`Extent.after` rows, so a first window that is not the last must be longer than `Streamed.lookahead`.
"""

from dataclasses import dataclass, replace

import numpy as np

from edge_tts.graph.edit import FAR, Graph, Node, Port
from edge_tts.graph.time_major import Extent, extents, span_of

FIRST, LAST = "first", "last"  # inputs, int64[1]: 1 for such a window, otherwise 0


@dataclass(frozen=True)
class Streamed:
    """`graph` has the original's inputs and outputs; then come the states, in one order, in and out."""

    graph: Graph
    states: dict[str, tuple[int, int]]  # by input name, the shape of the zeros that it starts as
    lookahead: int  # in rows of the input


def carry_state(graph: Graph) -> Streamed:
    found = extents(graph)
    builder = _Builder(graph, found)
    for node in graph.nodes:
        builder.append(node)
    lookahead = max(-(-each.after // each.rate) for each in found.values())
    return Streamed(builder.graph.pruned(), builder.states, lookahead)


class _Builder:
    def __init__(self, source: Graph, found: dict[str, Extent]) -> None:
        self.graph = source.emptied()
        self.graph.inputs |= dict.fromkeys((FIRST, LAST), Port(np.int64, (1,)))
        self.states: dict[str, tuple[int, int]] = {}
        self._extents = found

    def append(self, node: Node) -> None:
        if node.output not in self._extents:
            self.graph.nodes.append(node)
        elif node.op == "TimeConv" and (span := span_of(self.graph, node)):
            left, right = node.attributes["pads"]
            zeros = np.zeros((right, self._extents[node.inputs[0]].channels), np.float32)
            padding = self.graph.add("Slice", zeros, [0], self._choose(LAST, right, 0))
            rows = self._remember(node.inputs[0], left, span, padding)
            attributes = {**node.attributes, "pads": (0, 0)}
            self.graph.nodes.append(replace(node, inputs=[rows, *node.inputs[1:]], attributes=attributes))
        elif node.op == "Crop":
            left, right = node.attributes["ends"]
            bounds = self._choose(FIRST, left, 0), self._choose(LAST, -right or FAR, FAR)
            self.graph.add("Slice", node.inputs[0], *bounds, output=node.output)
        else:
            slowest = max(self._extents[name].after for name in node.inputs if name in self._extents)
            self.graph.nodes.append(replace(node, inputs=[self._held(name, slowest) for name in node.inputs]))

    def _held(self, name: str, after: int) -> str:
        if name not in self._extents or not (delay := after - self._extents[name].after):
            return name
        return self.graph.add("Slice", self._remember(name, 0, delay), [0], self._choose(LAST, FAR, -delay))

    def _remember(self, name: str, initial: int, kept: int, *padding: str) -> str:
        """`name`, after the last `kept` rows of the previous window, or at first `initial` rows of zeros."""
        state = f"state{len(self.states)}"
        channels = self._extents[name].channels
        self.states[state] = (initial, channels)
        self.graph.inputs[state] = Port(np.float32, (None, channels))
        rows = self.graph.add("Concat", state, name, *padding, axis=0)
        self.graph.outputs.append(self.graph.add("Slice", rows, [-kept], [FAR]))
        return rows

    def _choose(self, flag: str, if_set: int, otherwise: int) -> str:
        return self.graph.add("Gather", [otherwise, if_set], flag)
