"""Writes the files of fitted numbers that Kokoro's builders read."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.calibration import Calibration
from edge_tts.families.kokoro.build.fitted import VERSION
from edge_tts.families.kokoro.build.light.trained import Trained
from edge_tts.files import atomic_file
from edge_tts.graph.edit import Array


def save_calibration(fitted: Calibration, path: Path) -> None:
    _save({"source": fitted.source, "predictor": vars(fitted.predictor), "ranges": fitted.ranges}, path)


def save_trained(trained: Trained, path: Path) -> None:
    _save({"head": trained.head} | {layer: vars(basis) for layer, basis in trained.bases.items()}, path)


def _save(groups: Mapping[str, Mapping[str, Array]], path: Path) -> None:
    arrays = {f"{group}:{name}": each for group, members in groups.items() for name, each in members.items()}
    with atomic_file(path) as file:
        np.savez_compressed(file, allow_pickle=False, version=VERSION, **arrays)
