"""The graphs that run before the first window: from tokens to prosody, and from there to features."""

import numpy as np

from edge_tts.families.kokoro.build.decoder import ROW, without_batch
from edge_tts.families.kokoro.build.weights import DECODER, Generator
from edge_tts.graph.edit import Graph, Port

_TIMBRE = "/decoder/Slice_output_0"  # the first half of the style
_TEXT = "/encoder/MatMul_1_output_0"
PITCH = "/encoder/Reshape_output_0"
_ENERGY = "/encoder/Reshape_1_output_0"
_DURATIONS = "/encoder/Clip_output_0"
_FEATURES = f"{DECODER}decode.3/Div_4_output_0"
_NAMES = {_TIMBRE: "timbre", _TEXT: "text", PITCH: "pitch", _ENERGY: "energy", _DURATIONS: "durations"}


def prosody_graph(published: Graph, generator: Generator) -> Graph:
    """It keeps the published operators: the least change would round a duration the other way.

    It also takes the `least` duration of each token, and gives the gains and offsets
    that the style sets for all of the generator's units.
    """
    graph = published.cut({}, [_DURATIONS, PITCH, _ENERGY, _TEXT, _TIMBRE])
    graph.rename(_NAMES)
    clip = graph.producers()["durations"]
    clip.op, clip.inputs, graph.inputs["least"] = "Max", [clip.inputs[0], "least"], Port(shape=(None,))
    gains, offsets = [unit.gain for unit in generator.units], [unit.offset for unit in generator.units]
    for name, layers in (("gains", gains), ("offsets", offsets)):
        weight = np.concatenate([layer.weight[0] for layer in layers], axis=1)
        bias = np.concatenate([layer.bias for layer in layers])
        graph.outputs.append(graph.add("Gemm", "timbre", weight, bias, output=name))
    return graph


def decoder_graph(published: Graph) -> Graph:
    """The published decoder, with its features as [frames, channels]."""
    inputs = {_TEXT: Port(shape=(1, None, None))} | dict.fromkeys((PITCH, _ENERGY, _TIMBRE), ROW)
    graph = published.cut(inputs, [_FEATURES])
    graph.outputs = [without_batch(graph, _FEATURES, output="features")]
    graph.rename(_NAMES)
    return graph
