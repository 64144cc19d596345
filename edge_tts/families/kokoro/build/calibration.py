"""The file of fitted numbers that belongs to one set of weights. `python -m fitting` makes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.fitted import load_groups
from edge_tts.families.kokoro.build.predictor import Predictor
from edge_tts.graph.edit import Array, Graph
from edge_tts.graph.quantize import QuantizedLayer, Ranges, quantize_layer


@dataclass(frozen=True)
class Calibration:
    source: Mapping[str, Array]  # the fields of the engine's SourceWeights
    predictor: Predictor
    # By graph and convolution, such as "decoder/encode.conv1/in": lows, highs, means and variances by channel
    ranges: Mapping[str, Array]

    def quantized(self, graph: Graph, graph_name: str, flavour: str) -> dict[str, QuantizedLayer]:
        """Those convolutions of a time-major graph whose ranges were fitted."""
        layers = {}
        for node in graph.nodes:
            key = f"{graph_name}/{node.output}"
            if f"{key}/in" in self.ranges:
                weights, bias = graph.parameters(node)
                inputs, outputs = (self._ranges(f"{key}/{side}") for side in ("in", "out"))
                layers[node.output] = quantize_layer(weights, bias, inputs, outputs, flavour)
        return layers

    def _ranges(self, key: str) -> Ranges:
        return Ranges(*self.ranges[key].astype(np.float64))


def load_calibration(path: Path) -> Calibration:
    groups = load_groups(path)
    return Calibration(groups["source"], Predictor(**groups["predictor"]), groups["ranges"])
