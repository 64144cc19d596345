"""From samples to the features that the model continues, and from the vocoder's spectra back to samples."""

import functools

import numpy as np
from numpy.typing import NDArray

from edge_tts.audio.samples import Samples
from edge_tts.families.zipvoice.clip import RATE

HOP = 256
FEATURE_SCALE = 0.1  # the model works on log-mels times this

_FFT, _BANDS = 1024, 100
_FLOOR = 1e-7
_WINDOW = np.hanning(_FFT + 1)[:-1]


def features_of(samples: Samples) -> NDArray[np.float32]:
    """One row of scaled log-mels for each hop, to the nearest whole number of hops."""
    padded = np.pad(samples, _FFT // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::HOP][: (len(samples) + HOP // 2) // HOP]
    mels = np.abs(np.fft.rfft(frames * _WINDOW)) @ _mel_bands()
    return np.asarray(np.log(np.maximum(mels, _FLOOR)) * FEATURE_SCALE, np.float32)


def samples_of(spectra: NDArray[np.complex64]) -> Samples:
    """The inverse transform of centred frames, one in each row."""
    overlap, count = _FFT // HOP, len(spectra)
    frames = (np.fft.irfft(spectra) * _WINDOW).reshape(count, overlap, HOP)
    sums, weights = np.zeros((2, count + overlap - 1, HOP))
    for part, window in enumerate(_WINDOW.reshape(overlap, HOP)):
        sums[part : part + count] += frames[:, part]
        weights[part : part + count] += window**2
    kept = slice(overlap // 2, -overlap // 2)
    return np.asarray(sums[kept] / weights[kept], np.float32).ravel()


@functools.cache
def _mel_bands() -> NDArray[np.float64]:
    """Triangles of height 1 on HTK's scale, up to half the rate."""
    corners = 700 * (np.geomspace(1, 1 + RATE / 2 / 700, _BANDS + 2) - 1)
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    return np.stack([np.interp(hertz, corners[at : at + 3], (0, 1, 0)) for at in range(_BANDS)], axis=1)
