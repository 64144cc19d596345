"""Which shipped files of fitted numbers belong to a Kokoro model, and so which variants can run it."""

import functools
from collections.abc import Collection
from pathlib import Path

from edge_tts.files import shipped


def calibration_path(sha256: str) -> Path:
    """Where the predictor and the int8 ranges for exactly these weights are, if they were fitted."""
    return shipped("calibration") / f"kokoro-{sha256[:16]}.npz"


def head_path(sha256: str) -> Path:
    """Likewise for the light variant. A text file of the same name lists the voices that it has learnt."""
    return shipped("light") / f"kokoro-{sha256[:16]}.npz"


def lacking_variants(sha256: str, voices: Collection[str]) -> frozenset[str]:
    """The variants that cannot speak a blend of `voices`."""
    lacking = set() if calibration_path(sha256).exists() else {"int8", "transform"}
    return frozenset(lacking if _learnt_voices(sha256).issuperset(voices) else {*lacking, "light"})


@functools.cache
def _learnt_voices(sha256: str) -> frozenset[str]:
    path = head_path(sha256).with_suffix(".txt")
    return frozenset(path.read_text("utf-8").split() if path.exists() else ())
