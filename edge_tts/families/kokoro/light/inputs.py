"""What the light decoder and the head read. Training uses the same functions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.kokoro.build.light.filters import HOP, RATE
from edge_tts.families.kokoro.silence import FRAME, thinned

LOWEST_HZ = 50
_USUAL_HZ = 170
_RIPPLES = np.array([1.5, 3, 6, 12], np.float32)
_LIVELY_PAIRS, _THINNING = 2, 4

Tensors = Mapping[str, NDArray[Any]]


def decoder_inputs(prosody: Tensors, speech: range) -> tuple[dict[str, NDArray[Any]], slice]:
    """With the padding silence thinned out; and the rows of the features that will be `speech`."""
    durations = prosody["durations"].ravel().astype(np.intp)
    pairs = range(speech.start // 2, (speech.stop + 1) // 2)
    kept, shares = thinned(pairs, durations.sum(), _LIVELY_PAIRS, _THINNING)
    inputs = {
        "text": prosody["text"][np.repeat(np.arange(len(durations)), durations)[kept]],
        "kept": kept,
        "shares": shares[None].astype(np.float32),
    }
    first = 2 * int(np.searchsorted(kept, pairs.start)) + speech.start % 2
    return {**prosody, **inputs}, slice(first, first + len(speech))


def curves(prosody: Tensors) -> NDArray[np.float32]:
    """A row for each frame. Energy comes first."""
    pitch, energy = prosody["pitch"].ravel(), prosody["energy"].ravel()
    height, voiced = np.log(np.maximum(pitch, LOWEST_HZ) / _USUAL_HZ), voicing(pitch)
    ripples = height[:, None] * _RIPPLES
    slopes = np.tanh(np.diff(height, prepend=height[0]) * 20), np.tanh(np.diff(energy, prepend=energy[0]))
    plain = np.stack([energy / 5, 2 * height, 2 * voiced - 1, *slopes], axis=1)
    return np.concatenate([plain, np.sin(ripples), np.cos(ripples)], axis=1, dtype=np.float32)


def condition(prosody: Tensors) -> NDArray[np.float32]:
    """The voice, and a little about the whole utterance, over which the published generator normalises."""
    energy, voiced = prosody["energy"].ravel(), voicing(prosody["pitch"].ravel())
    whole = [np.log(len(energy) / 200), energy.mean() / 3, energy.std() / 3 - 2, 4 * voiced.mean() - 2]
    return np.concatenate([prosody["timbre"].ravel(), whole], dtype=np.float32)


def voicing(hertz: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(np.clip((hertz - 25) / 20, 0, 1), np.float32)


def pitch_track(pitch: NDArray[np.float32], hops: range) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each sample of `hops`: the pitch, and the part of a period that has passed.

    The pitch glides from one frame's start to the next. The phase keeps step with the published source, to
    which the published generator locks, and it does not depend on where `hops` starts.
    """
    knots = np.pad(pitch.astype(np.float64), (1, 2), "edge")
    starts = np.concatenate([[0], np.cumsum(knots[:-1] + knots[1:])]) * FRAME / 2 / RATE
    starts += knots[1] * FRAME / 2 / RATE - starts[1]
    frames, halves = np.divmod(np.arange(hops.start, hops.stop), FRAME // HOP)
    at = np.clip(frames + 1, 0, len(knots) - 2)
    slope = (knots[at + 1] - knots[at]) / FRAME
    first = knots[at] + slope * halves * HOP
    turns = (starts[at] + (knots[at] + first) * halves * HOP / 2 / RATE) % 1
    first, slope, turns = (each.astype(np.float32)[:, None] for each in (first, slope, turns))
    samples = np.arange(HOP, dtype=np.float32)
    hertz = first + slope * samples
    return hertz.ravel(), (turns + (first + hertz) * (samples / (2 * RATE))).ravel()
