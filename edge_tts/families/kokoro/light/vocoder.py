"""Filters three sources into speech: a pulse train, steady noise, and noise that beats with the pitch."""

import functools
from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from edge_tts.families.kokoro.build.light.filters import FFT, HOP, LEAD, WINDOW, flutter_spreading
from edge_tts.families.kokoro.light.inputs import LOWEST_HZ, voicing

Floats = NDArray[np.float32]

FRAMES_BEFORE, FRAMES_AFTER = 3, 2  # whose filters ring into a frame, or place those that do
HIGHEST_HZ = 11700
MARGIN = (WINDOW - HOP) // 2
_NOISE_HOPS = 1009  # the noise repeats after 6 s
_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_TURN = np.float32(2 * np.pi)


def vocode(filters: Mapping[str, Floats], hertz: Floats, turns: Floats, first_hop: int) -> Floats:
    """`filters` has a row for each hop; `first_hop` picks the noise, so that overlapping windows agree."""
    hops = len(filters["shift"])
    turns = turns + _between(filters["shift"][:, 0]) / _TURN
    angle = (turns - np.rint(turns)) * _TURN
    cosine, sine = np.cos(angle).reshape(hops, HOP), np.sin(angle).reshape(hops, HOP)
    beat = np.exp(
        2.5 * np.tanh((filters["beat"][:, :1] + 0.3) * cosine + filters["beat"][:, 1:] * sine) - 1.5
    )
    burst = np.exp(2 * np.tanh(filters["burst"])).repeat(HOP // filters["burst"].shape[1], axis=1)
    (steady, breath), (louder, later) = (
        each.take(range(first_hop, first_hop + hops), axis=1, mode="wrap")
        for each in (white_noise(), flutter())
    )
    gain = filters["voiced"] * np.exp(filters["flutter"] * louder)
    phase = filters["phase"] + filters["flutter"] * later

    sources = np.pad(
        [_pulses(hertz, angle), (steady * burst).ravel(), (breath * beat).ravel()], [(0, 0), (MARGIN,) * 2]
    )
    windows = np.zeros((len(sources), hops, FFT), np.float32)
    windows[..., LEAD : LEAD + WINDOW] = sliding_window_view(sources, WINDOW, axis=1)[:, ::HOP] * _HANN
    spectra = np.fft.rfft(windows)
    response = np.empty_like(spectra[0])
    response.real, response.imag = np.cos(phase) * gain, np.sin(phase) * gain
    mixed = spectra[0] * response + spectra[1] * filters["noise"] + spectra[2] * filters["breath"]

    pieces = np.fft.irfft(mixed).reshape(hops, -1, HOP)
    samples = np.zeros((hops + pieces.shape[1] - 1, HOP), np.float32)
    for late in range(pieces.shape[1]):
        samples[late : late + hops] += pieces[:, late]
    return samples.ravel()[LEAD + MARGIN :][: hops * HOP]


@functools.cache
def white_noise() -> Floats:
    """NumPy promises that RandomState never changes, so a request always gives the same samples."""
    return np.random.RandomState(0).standard_normal((2, _NOISE_HOPS, HOP)).astype(np.float32)


@functools.cache
def flutter() -> Floats:
    """Of the gain and of the phase, for each hop and bin. Without it the upper harmonics buzz."""
    spreading = flutter_spreading()
    draws = np.random.RandomState(1).standard_normal((2, _NOISE_HOPS, len(spreading))).astype(np.float32)
    return np.asarray((draws + np.roll(draws, 1, axis=1)) * np.float32(0.5**0.5) @ spreading)


def _between(centres: Floats) -> Floats:
    """From a value for the middle of each hop to one for each sample."""
    padded = np.pad(centres, 1, "edge")
    shares = (np.arange(HOP, dtype=np.float32) + 0.5) / HOP
    return (padded[:-1, None] + np.diff(padded)[:, None] * shares).ravel()[HOP // 2 : -HOP // 2]


def _pulses(hertz: Floats, angle: Floats) -> Floats:
    """The sum of all harmonics in closed form, with the highest fading in and out."""
    count = HIGHEST_HZ / np.maximum(hertz, LOWEST_HZ)
    whole, angle = np.floor(count), np.maximum(np.abs(angle), 1e-5)
    total = (
        np.sin((whole - 0.5) * angle) / (2 * np.sin(angle / 2))
        - 0.5
        + np.cos(whole * angle) * (count - whole)
    )
    return np.asarray(total * np.sqrt(2 / count) * voicing(hertz))
