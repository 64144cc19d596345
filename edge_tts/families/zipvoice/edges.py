"""Finds where speech begins and ends."""

import numpy as np

from edge_tts.audio.samples import Samples, mean_squares
from edge_tts.families.zipvoice.clip import RATE

_FRAME = RATE // 100
_GATE = 1e-4  # 40 dB below the loudest frame, in power


def without_edge_silence(samples: Samples, margin_s: float) -> Samples:
    power = mean_squares(samples, _FRAME)
    if not len(power) or not np.isfinite(power).all():
        return samples
    loud, margin = np.flatnonzero(power >= power.max() * _GATE), round(margin_s * RATE)
    return samples[max(0, loud[0] * _FRAME - margin) : (loud[-1] + 1) * _FRAME + margin]
