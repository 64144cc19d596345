"""Builds what all streamed variants share: the float front, the predictor and the exact path."""

from pathlib import Path
from typing import Any

import numpy as np

from edge_tts.families.kokoro.build.calibration import load_calibration
from edge_tts.families.kokoro.build.front import decoder_graph, prosody_graph
from edge_tts.families.kokoro.build.generator import measuring_generator
from edge_tts.families.kokoro.build.predictor import predictor_graph
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.files import shipped
from edge_tts.graph.edit import load_graph, save_graph
from edge_tts.graph.lowering import lower


def build(source: Path, target: Path, options: dict[str, Any]) -> None:
    published = load_graph(source)
    calibration = load_calibration(shipped("calibration") / options["calibration"])
    generator = Layers(published).generator()
    save_graph(prosody_graph(published, generator), target / "prosody.onnx")
    save_graph(decoder_graph(published), target / "decoder.onnx")
    save_graph(predictor_graph(calibration.predictor), target / "predictor.onnx")
    save_graph(lower(measuring_generator(generator), direct=True), target / "measuring.onnx")
    np.savez(target / "source.npz", allow_pickle=False, **calibration.source)
