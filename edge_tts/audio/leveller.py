"""Brings one sentence to the standard loudness while it is still being made.

A gain for each voice is not enough: from one text to the next, a Piper voice varies by 6 dB.
"""

import functools
import math

import numpy as np

from edge_tts.audio.limiter import Limiter
from edge_tts.audio.samples import LEVEL_FRAME_S, Samples

STANDARD_LUFS = -19.0  # that of the telephone prompts

_TARGET = 10 ** ((STANDARD_LUFS + 0.691) / 10)  # as a weighted power; ITU-R BS.1770 has the offset
_CEILING = 0.84  # -1.5 dB leaves room for what resampling and codecs add
_POWER_PER_LEVEL = 0.9  # the weighted power of speech whose `speech_level` is 1
_USUAL_LEVEL = 0.1
_TRUST_KNOWN, _TRUST_USUAL = 40, 0.5  # the frames of speech that the expected level counts for
_GATE = 0.03  # of the expected power
_GAP_FRAMES = 8  # a meter counts the gaps between syllables
_SPEECH_SHARE = 0.9  # of what is still to come
_DECLINE = 0.9  # a sentence begins this share above its mean power, and ends as far below
_MAX_CORRECTION = 10 ** (2.0 / 10)
_POWER_GAINS = (0.04, 100.0)
_RAMP_S = 0.06
_SETTLED_FRAMES, _MAX_DB_PER_S = 25, 12.0


class Leveller:
    """Each window gets the gain that would put the whole sentence on target, so none has to wait for another.

    `level` is the voice's usual `speech_level`, if that is known.
    """

    def __init__(self, rate: int, level: float | None) -> None:
        self._rate, self._frame = rate, round(LEVEL_FRAME_S * rate)
        self._limiter = Limiter(rate, _CEILING)
        self._trust = _TRUST_KNOWN if level else _TRUST_USUAL
        self._expected = _POWER_PER_LEVEL * (level or _USUAL_LEVEL) ** 2
        self._energy_in = self._energy_out = self._frames = 0.0
        self._since_speech = _GAP_FRAMES + 1
        self._gain: float | None = None

    def process(self, samples: Samples, remaining_s: float = 0.0) -> Samples:
        """The last few milliseconds follow with the next window, unless nothing remains."""
        if len(samples):
            samples = samples * self._gains(samples, remaining_s)
        return self._limiter.process(samples, last=remaining_s == 0)

    def _gains(self, samples: Samples, remaining_s: float) -> Samples:
        power = _weighted_power(samples, self._frame)
        frames = self._count_speech(power) * len(samples) / (len(power) * self._frame)
        energy = float(power.sum())
        self._energy_in, self._frames = self._energy_in + energy, self._frames + frames
        gain = self._next_gain(energy, _SPEECH_SHARE * remaining_s / LEVEL_FRAME_S) if frames else None
        if gain and self._gain and self._frames > _SETTLED_FRAMES:  # or short windows would make it flutter
            step = 10 ** (_MAX_DB_PER_S * len(samples) / self._rate / 20)
            gain = _within(gain, self._gain / step, self._gain * step)
        gain = gain or self._gain or math.sqrt(_within(_TARGET / self._expected, *_POWER_GAINS))
        gains = np.full(len(samples), gain, np.float32)
        ramp = gains[: round(_RAMP_S * self._rate)]
        ramp[:] = np.linspace(self._gain or gain, gain, len(ramp))
        self._energy_out += float(power @ gains[:: self._frame] ** 2)
        self._gain = gain
        return gains

    def _next_gain(self, energy: float, frames_to_come: float) -> float:
        frames = self._frames + frames_to_come
        share_to_come = frames_to_come / frames
        trust = min(self._trust, frames_to_come)  # a sentence that is whole needs no expectation
        typical_energy = self._energy_in / (1 + _DECLINE * share_to_come)
        mean = (typical_energy + trust * self._expected) / (self._frames + trust)
        energy_to_come = mean * (1 - _DECLINE * (1 - share_to_come)) * frames_to_come
        wanted = (_TARGET * frames - self._energy_out) / (energy + energy_to_come + 1e-12)
        plain = _TARGET / mean
        return math.sqrt(
            _within(_within(wanted, plain / _MAX_CORRECTION, plain * _MAX_CORRECTION), *_POWER_GAINS)
        )

    def _count_speech(self, power: Samples) -> int:
        so_far = (self._energy_in + self._trust * self._expected) / (self._frames + self._trust)
        places = np.arange(len(power))
        latest = np.maximum.accumulate(np.where(power > _GATE * so_far, places, -1 - self._since_speech))
        self._since_speech = int(places[-1] - latest[-1])
        return int(np.count_nonzero(places - latest <= _GAP_FRAMES))


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _weighted_power(samples: Samples, frame: int) -> Samples:
    """Of each frame, as the ear weighs it."""
    frames = np.concatenate([samples, np.zeros(-len(samples) % frame, np.float32)]).reshape(-1, frame)
    spectra = np.fft.rfft(frames)
    return np.asarray((spectra.real**2 + spectra.imag**2) @ _weights(frame), np.float32)


@functools.cache
def _weights(frame: int) -> Samples:
    """BS.1770's K curve: a high-pass at 38 Hz, and a shelf of 4 dB from about 1.7 kHz."""
    hertz = np.fft.rfftfreq(frame, LEVEL_FRAME_S / frame)
    high_pass, shelf = (hertz**2 / (hertz**2 + 38.1**2)) ** 2, (hertz / 1682) ** 4
    return np.asarray(high_pass * (1 + 2.51 * shelf) / (1 + shelf) * 2 / frame**2, np.float32)
