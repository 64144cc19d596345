"""Turns a recorded clip into what the head reads and what it should give."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_tts.families.kokoro.build.decoder import thinned_decoder
from edge_tts.families.kokoro.build.light.filters import HOP, RATE
from edge_tts.families.kokoro.build.light.prosody import light_prosody
from edge_tts.families.kokoro.build.low_rank import Basis
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.families.kokoro.light.inputs import (
    LOWEST_HZ,
    condition,
    curves,
    decoder_inputs,
    pitch_track,
    voicing,
)
from edge_tts.families.kokoro.silence import speech_by_energy
from edge_tts.files import atomic_file
from edge_tts.graph.edit import Array
from edge_tts.graph.lowering import lower
from fitting.reference import open_session, run_session

_LOCKED_HZ, _MOST_HARMONICS = 3000, 14
_STRIDE = 3  # nothing above the locked harmonics matters, so the analysis runs at a third of the rate


class Examples:
    def __init__(self, layers: Layers, bases: Mapping[str, Basis], threads: int) -> None:
        self._text = open_session(lower(light_prosody(layers, bases).cut({}, ["text", "timbre"])), threads)
        self._decoder = open_session(lower(thinned_decoder(layers, bases)), threads)

    def write(self, clip: Path, path: Path) -> None:
        """The features come from the light decoder, so that the head learns to undo its errors."""
        with np.load(clip) as arrays:
            known = dict(arrays)
        known |= run_session(self._text, known)
        speech = speech_by_energy(known["energy"][0])
        inputs, rows = decoder_inputs(known, speech)
        hertz, turns = pitch_track(known["pitch"][0], range(2 * speech.start, 2 * speech.stop))
        shift, certainty = pulse_shift(known["samples"].ravel().astype(np.float32), hertz, turns)
        example: dict[str, Array] = {
            "features": run_session(self._decoder, inputs)["features"][rows].astype(np.float16),
            "curves": curves(known)[speech.start : speech.stop],
            "condition": condition(known),
            "shift": shift.reshape(-1, 2),
            "certainty": certainty.reshape(-1, 2),
            "first_frame": np.array(speech.start),
        }
        with atomic_file(path, durable=False) as file:
            np.savez(file, allow_pickle=False, **example, **{k: known[k] for k in ("samples", "pitch")})


def pulse_shift(samples: Array, hertz: Array, turns: Array) -> tuple[Array, Array]:
    """For each hop: by how many radians the clip's pulses lead the pitch curve, and how surely.

    The fundamental gives the slow part, and the higher harmonics the quick part.
    """
    hops, step = len(samples) // HOP, HOP // _STRIDE
    voiced = hertz[hertz > LOWEST_HZ]
    usual = float(np.median(voiced)) if len(voiced) else 200.0
    window = np.hanning(int(3 * RATE / _STRIDE / usual) | 1).astype(np.complex64)
    spectrum = np.fft.rfft(samples)[: len(samples) // _STRIDE // 2 + 1]
    narrow = (np.fft.irfft(spectrum) / _STRIDE / window.real.sum()).astype(np.complex64)
    centres = np.arange(hops) * step + step / 2

    def harmonics(shift: Array, count: int) -> Array:
        angle = 2 * np.pi * turns[::_STRIDE] + np.interp(np.arange(len(narrow)), centres, shift)
        turned = narrow * np.cumprod(np.tile(np.exp(-1j * angle).astype(np.complex64), (count, 1)), axis=0)
        padded = np.pad(turned, [(0, 0), (len(window) // 2,) * 2])
        windows = sliding_window_view(padded, len(window), 1)[:, step // 2 :: step]
        return np.asarray(np.einsum("khw,w->kh", windows, window))

    fundamental = harmonics(np.zeros(hops), 1)[0]
    shift = _smooth(np.unwrap(np.angle(_smooth(fundamental, 1))), 1.2)
    orders = np.arange(1, min(int(_LOCKED_HZ / usual), _MOST_HARMONICS) + 1)[:, None]
    for _ in range(2):
        found = harmonics(shift, len(orders))
        change = found[:, 1:] * found[:, :-1].conj()
        weight = np.abs(change) ** 0.35 * orders**1.5
        drift = np.cumsum([0, *(weight * np.angle(change) / orders).sum(0) / (weight.sum(0) + 1e-9)])
        shift = _smooth(shift + drift - _smooth(drift, 8), 0.6)
    strength = np.abs(fundamental) ** 2
    certainty = strength / (strength + 0.01 * np.quantile(strength, 0.9) + 1e-8) * voicing(hertz[::HOP])
    return shift.astype(np.float32), certainty.astype(np.float32)


def _smooth(values: Array, deviation: float) -> Array:
    reach = int(3 * deviation + 1)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return np.convolve(np.pad(values, reach, "edge"), kernel / kernel.sum(), "valid")
