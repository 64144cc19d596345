"""Makes a convolution cheaper by computing only the few directions that its output really takes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import FAR, Array, Graph
from edge_tts.graph.time_major import Conv


@dataclass(frozen=True)
class Basis:
    """On speech, a layer's output is close to `mean` plus a mix of the rows of `directions * scales`."""

    mean: Array
    scales: Array  # by channel: errors are least after dividing by these
    directions: Array  # int8, [rank, channels]
    spreads: Array  # how much of each direction there usually is

    def factors(self, conv: Conv) -> tuple[Conv, Conv]:
        """A narrow convolution, and the product that widens its output again."""
        directions = self.directions.astype(np.float32)
        # The root shares the directions' range between the two sides of the second int8 product.
        directions *= (np.sqrt(self.spreads) / np.linalg.norm(directions, axis=1))[:, None]
        exact = directions.astype(np.float64)
        reading = (np.linalg.solve(exact @ exact.T, exact) / self.scales).T.astype(np.float32)
        narrow = Conv(conv.weight @ reading, (conv.bias - self.mean) @ reading)
        return narrow, Conv((directions * self.scales)[None], self.mean)


Bases = Mapping[str, Basis]  # by convolution


def convolve(bases: Bases, conv: Conv, graph: Graph, x: str, output: str) -> str:
    """Append a convolution to a graph; as two factors if `bases` has its output's name."""
    if output not in bases:
        return conv.apply(graph, x, output)
    narrow, wide = bases[output].factors(conv)
    return wide.apply(graph, _by_taps(narrow, graph, x, f"{output}.narrow"), output)


def _by_taps(conv: Conv, graph: Graph, x: str, product: str) -> str:
    """One product for all taps, and then their sum: narrow outputs are cheaper to shift than wide inputs."""
    taps, inputs, outputs = conv.weight.shape
    if taps == 1:
        return conv.apply(graph, x, product)
    weight = conv.weight.transpose(1, 0, 2).reshape(inputs, -1)
    y = graph.add("Pad", graph.add("MatMul", x, weight, output=product), [taps // 2, 0, taps // 2, 0])
    shifted = [
        graph.add("Slice", y, [tap, tap * outputs], [tap - taps + 1 or FAR, (tap + 1) * outputs])
        for tap in range(taps)
    ]
    return graph.add("Sum", *shifted, conv.bias)
