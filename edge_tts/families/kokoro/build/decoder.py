"""The decoder, emitted from its weights in the time-major form, so that its convolutions can be int8."""

import numpy as np

from edge_tts.families.kokoro.build.blocks import Blocks
from edge_tts.families.kokoro.build.low_rank import Bases
from edge_tts.families.kokoro.build.weights import DECODER, Layers
from edge_tts.graph.edit import Graph, Port

_BLOCKS = ("encode", "decode.0", "decode.1", "decode.2", "decode.3")
ROW = Port(shape=(1, None))


def time_major_decoder(layers: Layers) -> Graph:
    """It has the inputs and the output of `front.decoder_graph`."""
    graph = Graph({"text": Port(shape=(1, None, None)), "pitch": ROW, "energy": ROW, "timbre": ROW})
    blocks = Blocks(graph, layers, DECODER, "timbre", {})
    return _finished(graph, layers, blocks, without_batch(graph, "text"), _curves(graph, layers))


def thinned_decoder(layers: Layers, bases: Bases) -> Graph:
    """Decodes only the `kept` pairs of frames; `text` has a row for each, and `shares` its weight."""
    graph = Graph({"text": Port(shape=(None, None)), "kept": Port(np.int64, (None,))})
    graph.inputs |= dict.fromkeys(("shares", "pitch", "energy", "timbre"), ROW)
    blocks = Blocks(graph, layers, DECODER, "timbre", bases)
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
    def halved(curve: str, layer: str) -> str:
        conv, plane = layers.conv(DECODER + layer), graph.add("Unsqueeze", curve, [1])
        plane = graph.add("Conv", plane, conv.weight.T, conv.bias, pads=[1, 1], strides=[2])
        return without_batch(graph, plane)

    return [halved("pitch", "F0_conv"), halved("energy", "N_conv")]


def without_batch(graph: Graph, plane: str, output: str = "") -> str:
    """From [1, channels, frames] to [frames, channels]."""
    return graph.add("Transpose", graph.add("Squeeze", plane, [0]), perm=[1, 0], output=output)
