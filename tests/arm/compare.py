"""How far ARM's audio is from the host's."""

import numpy as np

from bench.sound.quality import mel_distance
from tests.arm.machine import require

_MAX_LENGTH_DIFFERENCE = 512
_MIN_PEAK = 0.02


def compare(samples, reference, rate, limit_db):
    """Fails unless they sound alike. Spectra are compared, since rounding lets the phase drift."""
    require(np.abs(reference).max(initial=0) > _MIN_PEAK, "the host's audio is silent")
    require(np.isfinite(samples).all(), "the audio is not finite")
    require(
        abs(len(samples) - len(reference)) <= _MAX_LENGTH_DIFFERENCE,
        f"{len(samples)} samples; the host made {len(reference)}",
    )
    length = min(len(samples), len(reference))
    distance = mel_distance(reference[:length], samples[:length], rate)
    verdict = f"{distance:.3f} dB from the host (limit {limit_db:g})"
    require(distance <= limit_db, verdict)
    return verdict
