"""What the published weights do on each case, saved once so that fitting can be repeated cheaply."""

from pathlib import Path

import numpy as np

from edge_tts.files import atomic_file
from fitting.cases import Case
from fitting.reference import Reference

_KEPT = ("input_ids", "style", "speed", "least", "pitch", "energy", "timbre", "gains", "offsets", "features")
_TARGETS = ("means", "variances")


def observe(reference: Reference, case: Case, path: Path) -> None:
    known = reference.run(case)
    kept = {name: known[name] for name in _KEPT} | {name: known[name][0] for name in _TARGETS}
    with atomic_file(path, durable=False) as file:
        np.savez(file, allow_pickle=False, **kept)
