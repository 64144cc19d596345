"""Builds one variant's windowed generator, and whichever shared graphs it has its own form of."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge_tts.families.kokoro.build.calibration import load_calibration
from edge_tts.families.kokoro.build.decoder import time_major_decoder
from edge_tts.families.kokoro.build.dft_conv import in_transform_domain
from edge_tts.families.kokoro.build.generator import measuring_generator, transform_tiles, windowed_generator
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.files import shipped
from edge_tts.graph.edit import Graph, load_graph, save_graph
from edge_tts.graph.lowering import lower
from edge_tts.graph.streaming import carry_state


def build(source: Path, target: Path, options: dict[str, Any]) -> None:
    layers = Layers(load_graph(source))
    if options["variant"] == "int8":
        calibration = load_calibration(shipped("calibration") / options["calibration"])
        graphs = int8_graphs(layers)
        graphs["generator"] = _streamed(graphs["generator"], target)
        for name, graph in graphs.items():
            quantized = calibration.quantized(graph, name, options["flavour"])
            lowered = lower(graph, quantized, direct=name != "decoder")
            save_graph(_states_first(lowered), target / f"{name}.onnx")
        return
    generator = layers.generator()
    graph = in_transform_domain(_streamed(windowed_generator(generator), target), transform_tiles(generator))
    save_graph(_states_first(lower(graph, direct=True)), target / "generator.onnx")


def int8_graphs(layers: Layers) -> dict[str, Graph]:
    """Time-major and still in float, as their ranges are fitted on them."""
    generator = layers.generator()
    return {
        "decoder": time_major_decoder(layers),
        "generator": windowed_generator(generator, polynomial=True),
        "measuring": measuring_generator(generator, polynomial=True),
    }


def _states_first(graph: Graph) -> Graph:
    """onnxruntime computes outputs from the last node backwards, each with whatever it needs.

    Were the samples first, every tensor that a state is cut from would live to the end of the run.
    """
    states = set(graph.outputs[1:])
    cuts = [node for node in graph.nodes if node.output in states]
    return replace(graph, nodes=[node for node in graph.nodes if node.output not in states] + cuts[::-1])


def _streamed(graph: Graph, target: Path) -> Graph:
    streamed = carry_state(graph)
    layout = {"lookahead": streamed.lookahead, "states": streamed.states}
    (target / "generator.json").write_text(json.dumps(layout))
    return streamed.graph
