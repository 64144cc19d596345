"""What the head gives for each hop of half a frame, and how that spreads over the bins of a spectrum."""

import numpy as np
from numpy.typing import NDArray

RATE, HOP, WINDOW, FFT = 24000, 150, 300, 600
BINS = FFT // 2 + 1
LEAD = 60  # samples of room before a window, for a filter that starts to ring early

OWN_HARMONICS, OWN_BINS = 6, 64  # the lowest harmonics also have a gain and a phase of their own
SIZES = {
    "voiced": 96,  # log gains of the pulse train
    "noise": 72,  # of steady noise
    "breath": 32,  # of noise that beats with the pitch
    "phase": 24,  # added to the minimum phase of `voiced`
    "own": 2 * OWN_HARMONICS,
    "beat": 2,  # where in a period the breath peaks, and how sharply
    "burst": 3,  # log gains of the steady noise within the hop
    "shift": 1,  # radians by which the pulses lead the pitch curve
    "flutter": 16,  # how far the gain and the phase of `voiced` wander at random
}
LOUDEST = 3.0  # the largest log gain
_KNEES_HZ = {"voiced": 1200, "noise": 1500, "breath": 2500, "phase": 600, "flutter": 1500}


def spreading(name: str) -> NDArray[np.float32]:
    """[points, bins]: interpolates between points that lie evenly below a knee and logarithmically above."""
    places = np.log1p(np.linspace(0, RATE / 2, BINS) / _KNEES_HZ[name])
    points = np.linspace(0, places[-1], SIZES[name])
    return np.array([np.interp(places, points, row) for row in np.eye(len(points))], np.float32)


def flutter_spreading() -> NDArray[np.float32]:
    """[points, bins]: from random values that lie far enough apart for the filter to ring within `LEAD`."""
    points = np.arange(0, BINS, FFT // LEAD)
    return np.array([np.interp(np.arange(BINS), points, row) for row in np.eye(len(points))], np.float32)


def phase_spreading() -> NDArray[np.float32]:
    """From the points of `voiced` and then of `phase`, to the phase of each bin."""
    cepstra = np.fft.irfft(spreading("voiced"), FFT)
    cepstra[:, 1 : FFT // 2] *= 2
    cepstra[:, FFT // 2 + 1 :] = 0
    return np.concatenate([np.fft.rfft(cepstra).imag, spreading("phase")], dtype=np.float32)
