"""What can be told about a rendering without listening: silence, clipping, and a length that cannot be."""

import re

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.audio.telephone import level
from edge_tts.errors import ModelError
from edge_tts.text.scripts import HAN

_SILENT = 10 ** (-50 / 20)
_CLIPPED_RUN = 3  # samples in a row
_SECONDS_PER_SYLLABLE = 0.1, 0.55
_SPARE_S = 0.5
_SYLLABLE = re.compile(rf"[{HAN}]|[aeiouy\u00e0-\u00ff]+|\b[b-df-hj-np-tv-xz]+\b|[^\W\d_a-z]{{1,3}}")


def check_not_silent(samples: Samples, rate: int) -> None:
    if level(samples, rate) < _SILENT:
        raise ModelError("It came out silent, so it was not written. Try other words or another voice.")


def clipping(samples: Samples) -> list[str]:
    """Of the voice's own output: a flat top stays audible at any level."""
    level = np.abs(samples)
    at_top = level >= max(0.98, level.max(initial=0) * 0.999)
    if len(samples) and np.convolve(at_top, np.ones(_CLIPPED_RUN), "valid").max() >= _CLIPPED_RUN:
        return ["The voice clipped."]
    return []


def implausible_length(seconds: float, reading: str, speed: float) -> list[str]:
    """`seconds` is without the pauses between clauses."""
    capitals = sum(len(word) - 1 for word in re.findall(r"\b[A-Z]{2,}\b", reading))  # may be spelled out
    syllables = len(_SYLLABLE.findall(reading.lower()))
    least, most = _SECONDS_PER_SYLLABLE
    if seconds * speed < least * syllables:
        return [f"{seconds:.2f} s is too short for these words; some may be missing."]
    if seconds * speed > most * (syllables + capitals) + _SPARE_S:
        return [f"{seconds:.2f} s is too long for these words; it may hold stray sounds."]
    return []
