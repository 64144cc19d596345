"""The shipped files of fitted numbers, which `python -m fitting` and `python -m fitting.light` write."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from edge_tts.graph.edit import Array, UnsupportedGraphError

VERSION = 1


def load_groups(path: Path) -> defaultdict[str, dict[str, Array]]:
    """Its arrays are called GROUP:NAME."""
    groups = defaultdict[str, dict[str, Array]](dict)
    with np.load(path) as arrays:
        if arrays["version"] != VERSION:
            raise UnsupportedGraphError(f"{path} has version {arrays['version']}, not {VERSION}")
        for key in arrays:
            group, _, name = key.partition(":")
            if name:
                groups[group][name] = arrays[key]
    return groups
