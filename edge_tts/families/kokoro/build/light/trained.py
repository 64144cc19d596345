"""The file of trained numbers that belongs to one set of weights. `python -m fitting.light` makes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.light.low_rank import Basis
from edge_tts.files import atomic_file
from edge_tts.graph.edit import Array, UnsupportedGraphError

_VERSION = 1


@dataclass(frozen=True)
class Trained:
    bases: Mapping[str, Basis]  # by convolution
    head: Mapping[str, Array]

    def save(self, path: Path) -> None:
        arrays = {f"head:{name}": value for name, value in self.head.items()}
        for layer, basis in self.bases.items():
            arrays |= {f"{layer}:{name}": value for name, value in vars(basis).items()}
        with atomic_file(path) as file:
            np.savez_compressed(file, allow_pickle=False, version=_VERSION, **arrays)


def load_trained(path: Path) -> Trained:
    groups: dict[str, dict[str, Array]] = {"head": {}}
    with np.load(path) as arrays:
        if arrays["version"] != _VERSION:
            raise UnsupportedGraphError(f"{path} has version {arrays['version']}, not {_VERSION}")
        for key in arrays:
            group, _, name = key.partition(":")
            if name:
                groups.setdefault(group, {})[name] = arrays[key]
    head = {name: value.astype(np.float32) for name, value in groups.pop("head").items()}
    return Trained({layer: Basis(**members) for layer, members in groups.items()}, head)
