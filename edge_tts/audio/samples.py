"""Operations on mono float samples, whose full scale is 1."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

STANDARD_LEVEL = 0.11  # a `speech_level` of -19 dBFS, which leaves room for the peaks
LEVEL_FRAME_S = 0.02
PAUSE_GATE = 0.01  # frames this far below the loudest in power are pauses


def to_pcm16(samples: Samples) -> bytes:
    return np.rint(np.clip(samples, -1.0, 1.0) * 32767).astype("<i2").tobytes()


def from_pcm16(data: bytes) -> Samples:
    return np.frombuffer(data, "<i2").astype(np.float32) / np.float32(32767)


def silence(seconds: float, sample_rate: int) -> Samples:
    return np.zeros(round(seconds * sample_rate), np.float32)


def bridge(length: int, sample_rate: int, before: float, after: float) -> Samples:
    """Silence between two samples, without the step that would click."""
    pause = np.zeros(length, np.float32)
    if ramp := min(round(0.003 * sample_rate), length // 2):
        pause[:ramp], pause[-ramp:] = np.linspace(float(before), 0, ramp), np.linspace(0, float(after), ramp)
    return pause


def mean_squares(samples: Samples, frame: int) -> Samples:
    """The power of each whole frame of that many samples."""
    return np.asarray(np.square(samples[: len(samples) // frame * frame]).reshape(-1, frame).mean(axis=1))


def speech_level(samples: Samples, sample_rate: int) -> float:
    """The RMS of the speech, leaving out its pauses."""
    frame = round(LEVEL_FRAME_S * sample_rate)
    if len(samples) < frame:
        return 0.0
    power = mean_squares(samples, frame)
    return (
        float(np.sqrt(power[power >= power.max() * PAUSE_GATE].mean())) if np.isfinite(power).all() else 0.0
    )
