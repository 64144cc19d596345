"""Builds the light variant from the published weights and the trained file, in a small board's memory."""

import json
from pathlib import Path
from typing import Any

from edge_tts.families.kokoro.build.decoder import thinned_decoder
from edge_tts.families.kokoro.build.light.dynamic_int8 import with_dynamic_int8
from edge_tts.families.kokoro.build.light.head import context_frames, head_graph
from edge_tts.families.kokoro.build.light.prosody import light_prosody
from edge_tts.families.kokoro.build.light.trained import load_trained
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.files import shipped
from edge_tts.graph.edit import load_graph, save_graph
from edge_tts.graph.lowering import lower


def build(source: Path, target: Path, options: dict[str, Any]) -> None:
    trained = load_trained(shipped("light") / options["trained"])
    for name, emit in (("prosody", light_prosody), ("decoder", thinned_decoder)):
        # Mapped anew for each, so that the first graph's pages are let go.
        graph = lower(emit(Layers(load_graph(source)), trained.bases))
        if "flavour" in options:
            graph = with_dynamic_int8(graph, options["flavour"])
        save_graph(graph, target / f"{name}.onnx")
        del graph
    # Always float: dynamic int8 would give each window a range of its own, and so a seam.
    save_graph(head_graph(trained.head), target / "head.onnx")
    (target / "head.json").write_text(json.dumps({"context": context_frames(trained.head)}))
