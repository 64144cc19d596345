"""Makes speech fit for a telephone: its band, its level and tight ends."""

import io

import numpy as np

from edge_tts.audio.formats import encode_whole
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples
from edge_tts.audio.telephone import FRAME_S, PEAK, at_level, audible_frames

VERSION = 1  # raise it when the sound changes, so that reruns render again
RATE = 16000  # the widest telephone rate

_DECODED_PEAK = 10 ** (-3.1 / 20)
_RUMBLE_HZ = 80  # no handset plays what is below, but it would count towards the level
_BEFORE_S, _AFTER_S = 0.01, 0.02


def tight(samples: Samples, sample_rate: int) -> Samples:
    """At `RATE`, without rumble or silence at either end, and faded so that any two prompts join."""
    wide = _without_rumble(Resampler(sample_rate, RATE).process(samples, last=True))
    if not len(audible := np.flatnonzero(audible_frames(wide, RATE))):
        return wide[:0]
    frame, before, after = (round(seconds * RATE) for seconds in (FRAME_S, _BEFORE_S, _AFTER_S))
    kept = wide[max(0, audible[0] * frame - before) : (audible[-1] + 1) * frame + after].copy()
    fade = np.linspace(0, 1, frame, dtype=np.float32)
    kept[:frame] *= fade
    kept[-frame:] *= fade[::-1]
    return kept


def at_telephone_level(wide: Samples, rate: int, peak: float = PEAK) -> Samples:
    """Resampled first, since the band decides both the level and the peaks."""
    return at_level(Resampler(RATE, rate).process(wide, last=True), rate, peak)


def as_gsm(wide: Samples) -> bytes:
    """GSM overshoots by up to 3 dB, so the peaks are lowered until what it decodes to is within the limit."""
    import soundfile

    for lower_db in range(6):
        data = encode_whole(at_telephone_level(wide, 8000, PEAK * 10 ** (-lower_db / 20)), "gsm", 8000)
        heard, _ = soundfile.read(
            io.BytesIO(data), samplerate=8000, channels=1, format="RAW", subtype="GSM610"
        )
        if np.abs(heard).max() < _DECODED_PEAK:
            break
    return data


def _without_rumble(samples: Samples) -> Samples:
    size = 1 << (len(samples) + RATE // 10).bit_length()  # the spare room keeps the ends from meeting
    steepness = (np.fft.rfftfreq(size, 1 / RATE) / _RUMBLE_HZ) ** 4
    spectrum = np.fft.rfft(samples, size) * (steepness / (1 + steepness)).astype(np.float32)
    return np.fft.irfft(spectrum, size)[: len(samples)].astype(np.float32)
