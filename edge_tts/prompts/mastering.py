"""Makes speech fit for a telephone: its band, its level and tight ends."""

import io

import numpy as np

from edge_tts.audio.formats import encode_whole
from edge_tts.audio.limiter import CEILING, Limiter
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, mean_squares

VERSION = 1  # raise it when the sound changes, so that reruns render again
RATE = 16000  # the widest telephone rate

_LEVEL = 10 ** (-19 / 20)
_PEAK = 10 ** (-4 / 20)  # leaves the codecs room below -3 dBFS
_DECODED_PEAK = 10 ** (-3.1 / 20)
_RUMBLE_HZ = 80  # no handset plays what is below, but it would count towards the level
_FRAME_S = 0.005
_PAUSE_FRAMES = 40  # quiet for longer than this is a pause, and does not count towards the level
_AUDIBLE_DB = -38  # below the loudest frame; a soft "f" is above it
_BEFORE_S, _AFTER_S = 0.01, 0.02


def tight(samples: Samples, sample_rate: int) -> Samples:
    """At `RATE`, without rumble or silence at either end, and faded so that any two prompts join."""
    wide = _without_rumble(Resampler(sample_rate, RATE).process(samples, last=True))
    if not len(audible := np.flatnonzero(_audible_frames(wide, RATE))):
        return wide[:0]
    frame, before, after = (round(seconds * RATE) for seconds in (_FRAME_S, _BEFORE_S, _AFTER_S))
    kept = wide[max(0, audible[0] * frame - before) : (audible[-1] + 1) * frame + after].copy()
    fade = np.linspace(0, 1, frame, dtype=np.float32)
    kept[:frame] *= fade
    kept[-frame:] *= fade[::-1]
    return kept


def at_telephone_level(wide: Samples, rate: int, peak: float = _PEAK) -> Samples:
    """Resampled first, since the band decides both the level and the peaks."""
    samples = Resampler(RATE, rate).process(wide, last=True)
    gain, limited = 1.0, samples
    for _ in range(2):  # the second pass makes up for what the limiter took
        gain *= _LEVEL / max(level(limited, rate), 1e-6)
        scaled = samples * np.float32(gain * CEILING / peak)
        limited = Limiter(rate).process(scaled, last=True) * np.float32(peak / CEILING)
    return limited


def as_gsm(wide: Samples) -> bytes:
    """GSM overshoots by up to 3 dB, so the peaks are lowered until what it decodes to is within the limit."""
    import soundfile

    for lower_db in range(6):
        data = encode_whole(at_telephone_level(wide, 8000, _PEAK * 10 ** (-lower_db / 20)), "gsm", 8000)
        heard, _ = soundfile.read(
            io.BytesIO(data), samplerate=8000, channels=1, format="RAW", subtype="GSM610"
        )
        if np.abs(heard).max() < _DECODED_PEAK:
            break
    return data


def level(samples: Samples, rate: int) -> float:
    """The RMS, without the pauses."""
    if not (audible := _audible_frames(samples, rate)).any():
        return 0.0
    near_sound = np.convolve(audible, np.ones(_PAUSE_FRAMES + 1))[_PAUSE_FRAMES // 2 :][: len(audible)] > 0
    return float(np.sqrt(frame_power(samples, rate)[near_sound].mean()))


def frame_power(samples: Samples, rate: int) -> Samples:
    return mean_squares(samples, round(_FRAME_S * rate))


def _audible_frames(samples: Samples, rate: int) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    power = frame_power(samples, rate)
    return np.asarray(power > power.max(initial=0) * 10 ** (_AUDIBLE_DB / 10))


def _without_rumble(samples: Samples) -> Samples:
    size = 1 << (len(samples) + RATE // 10).bit_length()  # the spare room keeps the ends from meeting
    steepness = (np.fft.rfftfreq(size, 1 / RATE) / _RUMBLE_HZ) ** 4
    spectrum = np.fft.rfft(samples, size) * (steepness / (1 + steepness)).astype(np.float32)
    return np.fft.irfft(spectrum, size)[: len(samples)].astype(np.float32)
