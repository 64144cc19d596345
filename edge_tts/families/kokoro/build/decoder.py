"""The decoder, emitted from its weights in the time-major form, so that its convolutions can be int8."""

import numpy as np

from edge_tts.families.kokoro.build.blocks import Blocks, Convolve
from edge_tts.families.kokoro.build.weights import DECODER, Layers
from edge_tts.graph.edit import Graph, Port
from edge_tts.graph.time_major import Conv

_BLOCKS = ("encode", "decode.0", "decode.1", "decode.2", "decode.3")
_ROW = Port(shape=(1, None))


def time_major_decoder(layers: Layers) -> Graph:
    """It has the inputs and the output of `front.decoder_graph`."""
    graph = Graph({"text": Port(shape=(1, None, None)), "pitch": _ROW, "energy": _ROW, "timbre": _ROW})
    blocks = Blocks(graph, layers, DECODER, "timbre")
    return _finished(graph, layers, blocks, _rows(graph, "text"), _curves(graph, layers))


def thinned_decoder(layers: Layers, convolve: Convolve) -> Graph:
    """Decodes only the `kept` pairs of frames; `text` has a row for each, and `shares` its weight."""
    graph = Graph({"text": Port(shape=(None, None)), "kept": Port(np.int64, (None,))})
    graph.inputs |= dict.fromkeys(("shares", "pitch", "energy", "timbre"), _ROW)
    blocks = Blocks(graph, layers, DECODER, "timbre", convolve)
    blocks.shares = "shares"
    curves = [graph.add("Gather", curve, "kept") for curve in _curves(graph, layers)]
    return _finished(graph, layers, blocks, "text", curves)


def _finished(graph: Graph, layers: Layers, blocks: Blocks, text: str, curves: list[str]) -> Graph:
    reminder = layers.conv(f"{DECODER}asr_res/asr_res.0").apply(graph, text)
    x = blocks.append(_BLOCKS[0], [text], curves)
    for name in _BLOCKS[1:]:
        x = blocks.append(name, [x, reminder], curves)
    graph.rename({x: "features"})
    graph.outputs = ["features"]
    return graph


def _curves(graph: Graph, layers: Layers) -> list[str]:
    def halved(curve: str, conv: Conv) -> str:
        plane = graph.add("Unsqueeze", curve, [1])
        return _rows(graph, graph.add("Conv", plane, conv.weight.T, conv.bias, pads=[1, 1], strides=[2]))

    return [
        halved("pitch", layers.conv(f"{DECODER}F0_conv")),
        halved("energy", layers.conv(f"{DECODER}N_conv")),
    ]


def _rows(graph: Graph, plane: str) -> str:
    return graph.add("Transpose", graph.add("Squeeze", plane, [0]), perm=[1, 0])
