"""The harmonic source that excites the generator, as the spectrum of any stretch of an utterance.

The published graph computes it for the whole utterance at once, with an STFT operator that is slow.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from edge_tts.families.kokoro.silence import FRAME

SAMPLE_RATE = 24000
HOP = 5
STEPS_PER_FRAME = FRAME // HOP
VOICED_HZ = 10
_SIZE = 20
_BINS = _SIZE // 2 + 1
_AMPLITUDE = np.float32(0.1)


@dataclass(frozen=True)
class SourceWeights:
    """The generator hears phases, which are rounding noise wherever a bin is empty or real.

    So `basis` and `resting` are measured on the published STFT operator: a cleaner one is 0.5 dB away.
    """

    harmonics: NDArray[np.float32]
    bias: NDArray[np.float32]
    basis: NDArray[np.float32]  # [real and imaginary bins, samples]
    resting: NDArray[np.float32]  # the spectrum where nothing is voiced


class Source:
    def __init__(self, weights: SourceWeights, pitch: NDArray[np.float32]) -> None:
        self._weights = weights
        self._voiced = pitch > VOICED_HZ
        # In float32 and in the published order: the rounding noise is part of what the generator hears.
        multiples = np.arange(1, len(weights.harmonics) + 1, dtype=np.float32)[:, None]
        turns = (pitch * multiples / np.float32(SAMPLE_RATE)) % 1
        self._phases = np.cumsum(turns, axis=1) * np.float32(2 * np.pi) * np.float32(FRAME)

    def frames(self, start: int, stop: int) -> NDArray[np.float32]:
        """One row for each frame, holding the magnitudes and phases of its steps."""
        return self._steps(start * STEPS_PER_FRAME + 1, stop * STEPS_PER_FRAME + 1).reshape(stop - start, -1)

    def _steps(self, start: int, stop: int) -> NDArray[np.float32]:
        wave, voiced = self._wave(start * HOP - _SIZE // 2, (stop - 1) * HOP + _SIZE // 2)
        steps = np.flatnonzero(voiced[: -_SIZE + 1 : HOP] | voiced[_SIZE - 1 :: HOP])
        # einsum, because BLAS would start threads of its own.
        parts = np.einsum(
            "bk,kt->bt",
            self._weights.basis,
            np.ascontiguousarray(sliding_window_view(wave, _SIZE)[steps * HOP].T),
        )
        real, imaginary = parts[:_BINS], parts[_BINS:]
        rows = np.tile(self._weights.resting, (stop - start, 1))
        rows[steps] = np.concatenate(
            [np.sqrt(real * real + imaginary * imaginary), np.arctan2(imaginary, real)]
        ).T
        return rows

    def _wave(self, start: int, stop: int) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        samples = np.arange(start, stop)
        frames, last = samples // FRAME, len(self._voiced) - 1
        voiced = self._voiced[np.clip(frames, 0, last)] & (frames >= 0) & (frames <= last)
        place = np.clip(
            (samples[voiced].astype(np.float32) + np.float32(0.5)) / FRAME - np.float32(0.5), 0, last
        )
        before = place.astype(np.intp)
        share = place - before.astype(np.float32)
        early = self._phases.take(before, 1) * (1 - share)
        late = self._phases.take(np.minimum(before + 1, last), 1) * share
        # Resize sums four corners, and eight in its last row; the generator hears their rounding.
        phases = early + late + early + late
        phases[-1] = (phases[-1] + early[-1] + late[-1] + early[-1] + late[-1]) / 2
        mixed = np.zeros(len(samples), np.float32)
        mixed[voiced] = np.einsum("h,ht->t", self._weights.harmonics * _AMPLITUDE, np.sin(phases / 2))
        return np.tanh(mixed + self._weights.bias), voiced
