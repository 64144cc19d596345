"""The level of speech on a telephone line, which prompts and live speech share."""

import numpy as np

from edge_tts.audio.limiter import CEILING, Limiter
from edge_tts.audio.samples import Samples, mean_squares

LEVEL = 10 ** (-19 / 20)
PEAK = 10 ** (-4 / 20)  # leaves the codecs room below -3 dBFS
FRAME_S = 0.005
_PAUSE_FRAMES = 40  # quiet for longer than this is a pause, and does not count towards the level
_AUDIBLE_DB = -38  # below the loudest frame; a soft "f" is above it


def at_level(samples: Samples, rate: int, peak: float = PEAK) -> Samples:
    gain, limited = 1.0, samples
    for _ in range(2):  # the second pass makes up for what the limiter took
        gain *= LEVEL / max(level(limited, rate), 1e-6)
        scaled = samples * np.float32(gain * CEILING / peak)
        limited = Limiter(rate).process(scaled, last=True) * np.float32(peak / CEILING)
    return limited


def level(samples: Samples, rate: int) -> float:
    """The RMS, without the pauses."""
    if not (audible := audible_frames(samples, rate)).any():
        return 0.0
    near_sound = np.convolve(audible, np.ones(_PAUSE_FRAMES + 1))[_PAUSE_FRAMES // 2 :][: len(audible)] > 0
    return float(np.sqrt(frame_power(samples, rate)[near_sound].mean()))


def frame_power(samples: Samples, rate: int) -> Samples:
    return mean_squares(samples, round(FRAME_S * rate))


def audible_frames(samples: Samples, rate: int) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    power = frame_power(samples, rate)
    return np.asarray(power > power.max(initial=0) * 10 ** (_AUDIBLE_DB / 10))
