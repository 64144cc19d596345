"""Steers one announcement to the standard loudness as it goes.

A gain for each voice is not enough: from one text to the next, a Piper voice varies by 5 dB.
"""

import numpy as np

from edge_tts.audio.samples import LEVEL_FRAME_S, PAUSE_GATE, STANDARD_LEVEL, Samples, mean_squares

_HEAD_START_FRAMES = 8  # assumed to be at the level, so that the first syllable does not swing the gain
_GAINS = (0.5, 2.0)


class Leveller:
    """The gain follows the mean of all speech so far, so it soon settles. It adds no delay."""

    def __init__(self, rate: int) -> None:
        self._frame = round(LEVEL_FRAME_S * rate)
        self._unmeasured = np.zeros(0, np.float32)
        self._energy, self._frames = _HEAD_START_FRAMES * STANDARD_LEVEL**2, _HEAD_START_FRAMES
        self._loudest = 2 * STANDARD_LEVEL**2
        self._gains = np.ones(2)  # at the start and the end of the frame under way

    def process(self, samples: Samples) -> Samples:
        signal = np.concatenate([self._unmeasured, samples])
        whole = len(signal) // self._frame * self._frame
        power = mean_squares(signal, self._frame)
        loudest = np.maximum.accumulate(np.maximum(power, self._loudest))
        is_speech = power > PAUSE_GATE * loudest
        energy, frames = self._energy + np.cumsum(power * is_speech), self._frames + np.cumsum(is_speech)
        gains = np.concatenate([self._gains, np.clip(STANDARD_LEVEL / np.sqrt(energy / frames), *_GAINS)])
        positions = np.arange(len(self._unmeasured), len(signal)) / self._frame
        curve = np.interp(positions, np.arange(len(gains)), gains)
        if whole:
            self._energy, self._frames, self._loudest = energy[-1], frames[-1], loudest[-1]
        self._unmeasured, self._gains = signal[whole:], gains[-2:]
        return np.asarray(samples * curve, np.float32)
