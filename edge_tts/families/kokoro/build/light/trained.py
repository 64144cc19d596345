"""The file of trained numbers that belongs to one set of weights. `python -m fitting.light` makes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.fitted import load_groups
from edge_tts.families.kokoro.build.low_rank import Basis
from edge_tts.graph.edit import Array


@dataclass(frozen=True)
class Trained:
    bases: Mapping[str, Basis]  # by convolution
    head: Mapping[str, Array]


def load_trained(path: Path) -> Trained:
    groups = load_groups(path)
    head = {name: value.astype(np.float32) for name, value in groups.pop("head", {}).items()}
    return Trained({layer: Basis(**members) for layer, members in groups.items()}, head)
