"""What the statistics predictor knows about an utterance."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.kokoro.source import VOICED_HZ

_PITCHES_HZ = (10, 30, 60, 80, 100, 125, 150, 180, 220, 260, 310, 380, 480)
_ENERGIES = (-10, -8, -5, -2, 1, 4, 6, 8, 10, 12)


def summarize(tensors: Mapping[str, NDArray[np.float32]]) -> dict[str, NDArray[np.float64]]:
    """Groups of numbers, from the outputs of the prosody graph and of the decoder."""
    features, pitch, energy = tensors["features"], tensors["pitch"].ravel(), tensors["energy"].ravel()
    activated = np.maximum(features, np.float32(0.1) * features)  # as the generator first sees them
    voiced = pitch > VOICED_HZ
    share, changes = voiced.mean(), np.mean(voiced[1:] != voiced[:-1])
    energies = _histogram(energy, _ENERGIES)
    groups = {
        "timbre": [tensors["timbre"].ravel()],
        "means": [activated.mean(axis=0)],
        "deviations": [activated.std(axis=0)],
        "pitch": [
            (_histogram(pitch, _PITCHES_HZ) * voiced).mean(axis=1),
            [share, np.log(share + 0.01), np.log(1.01 - share), changes],
        ],
        "energy": [energies.mean(axis=1), (energies * voiced).mean(axis=1), [energy.mean(), energy.std()]],
        "length": [[np.log(len(energy)), 1 / len(energy)]],
    }
    return {name: np.concatenate(parts, dtype=np.float64) for name, parts in groups.items()}


def _histogram(values: NDArray[np.float32], centres: tuple[int, ...]) -> NDArray[np.float64]:
    """[centres, values]: each value is shared between the two centres around it."""
    return np.array([np.interp(values, centres, row) for row in np.eye(len(centres))])
