"""The residual block of the decoder and of the pitch and energy predictors, in the time-major form.

It normalises each channel over the whole utterance, and a style then sets its gain and offset.
"""

from collections.abc import Sequence

import numpy as np

from edge_tts.families.kokoro.build.low_rank import Bases, convolve
from edge_tts.families.kokoro.build.weights import NORM_EPSILON, Layers
from edge_tts.graph.edit import Graph
from edge_tts.graph.time_major import Conv

_ROOT_TWO = float(np.sqrt(2))


class Blocks:
    def __init__(self, graph: Graph, layers: Layers, prefix: str, style: str, bases: Bases) -> None:
        self._graph, self._layers, self._prefix, self._style = graph, layers, prefix, style
        self._bases = bases
        self.shares = ""  # a row that weighs each frame in the statistics; without it they count alike

    def append(self, name: str, parts: Sequence[str], curves: Sequence[str] = ()) -> str:
        """It reads `parts` and `curves` side by side. A block with a `pool` layer doubles the frames."""
        add, path = self._graph.add, self._prefix + name
        first, second = (self._layers.conv(f"{path}/{each}") for each in ("conv1", "conv2"))
        y = self._activated(add("Concat", *parts, *curves, axis=1), f"{path}/norm1")
        x = self._shortcut(name, add("Concat", *parts, axis=1), curves)
        if self._layers.has(f"{path}/pool/ConvTranspose"):
            y, x = self._doubled(y, path), self._interleaved(x, x, len(second.bias))
            if self.shares:
                halves = add("Div", add("Transpose", self.shares), np.array([2, 2], np.float32))
                self.shares = add("Reshape", halves, [1, -1])
        y = self._activated(convolve(self._bases, first, self._graph, y, f"{name}.conv1"), f"{path}/norm2")
        second = Conv(second.weight / _ROOT_TWO, second.bias / _ROOT_TWO)
        return add("Add", convolve(self._bases, second, self._graph, y, f"{name}.conv2"), x)

    def _shortcut(self, name: str, x: str, curves: Sequence[str]) -> str:
        add, layer = self._graph.add, f"{self._prefix}{name}/conv1x1"
        if not self._layers.has(f"{layer}/Conv"):
            return add("Div", x, _ROOT_TWO)
        conv = self._layers.conv(layer).reading(_ROOT_TWO)
        count = conv.weight.shape[1] - len(curves)
        x = convolve(self._bases, Conv(conv.weight[:, :count], conv.bias), self._graph, x, f"{name}.shortcut")
        if not curves:
            return x
        # The pitch, in hertz, is too wide for a byte, and stays in float.
        return add("Add", x, add("MatMul", add("Concat", *curves, axis=1), conv.weight[0, count:].copy()))

    def _activated(self, x: str, norm: str) -> str:
        add = self._graph.add
        gain, offset = self._layers.styled(self._graph, self._style, norm)
        centred = add("Sub", x, self._mean(x))
        variance = self._mean(add("Mul", centred, centred))
        scale = add("Div", gain, add("Sqrt", add("Add", variance, NORM_EPSILON)))
        return add("LeakyRelu", add("Add", add("Mul", centred, scale), offset), alpha=0.2)

    def _mean(self, x: str) -> str:
        add = self._graph.add
        return add("MatMul", self.shares, x) if self.shares else add("ReduceMean", x, axes=[0])

    def _doubled(self, x: str, path: str) -> str:
        """A transposed convolution of stride 2 and three taps, on each channel alone."""
        add, pool = self._graph.add, self._layers.conv(f"{path}/pool", "ConvTranspose")
        ahead, centre, behind = pool.weight[..., 0]
        following = add("Pad", x, [-1, 0, 1, 0])
        odd = add("Add", add("Mul", x, behind), add("Mul", following, ahead))
        return add("Add", self._interleaved(add("Mul", x, centre), odd, len(centre)), pool.bias)

    def _interleaved(self, even: str, odd: str, channels: int) -> str:
        return self._graph.add("Reshape", self._graph.add("Concat", even, odd, axis=1), [-1, channels])
