"""Finds the speech between the silences that Kokoro puts before and after every utterance."""

import numpy as np
from numpy.typing import NDArray

FRAME = 300  # samples; the model predicts pitch and energy once a frame

# The model's energy curve is about 8 in a vowel, -2 where the sound is 60 dB below full scale, and -9 in
# silence. Breathy voices rest higher, so the threshold also keeps clear of the utterance's own floor.
_AUDIBLE_ENERGY = -4.0
_ABOVE_FLOOR = 1.5
_SURELY_AUDIBLE_ENERGY = -2.0

_AUDIBLE_BELOW_PEAK_DB = 50
_FRAMES_BEFORE, _FRAMES_AFTER = 2, 3
_SOUND_LEADS_FRAMES = 6  # a symbol is heard about this much before its turn in the durations
_FRAMES_AROUND_STOP = 3
_LIVELY_FRAMES = 5
_THINNING = 3


def speech_by_energy(energy: NDArray[np.float32]) -> range:
    """The frames worth rendering, known before any is rendered."""
    threshold = np.clip(energy.min() + _ABOVE_FLOOR, _AUDIBLE_ENERGY, _SURELY_AUDIBLE_ENERGY)
    return _with_margins(energy > threshold)


def speech_by_level(samples: NDArray[np.float32]) -> range:
    """The frames worth keeping, for a graph that does not show its energy curve."""
    frames = np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)
    power = frames.var(axis=1)
    return _with_margins(power > power.max(initial=0) * 10 ** (-_AUDIBLE_BELOW_PEAK_DB / 10))


def after_carrier(
    audible: range, energy: NDArray[np.float32], durations: NDArray[np.float32], carrier: int
) -> range:
    """From the quietest frame near the full stop that follows the first `carrier` tokens."""
    if not carrier or not audible:
        return audible
    stop = 2 * int(durations[:carrier].sum())
    near = range(stop - _FRAMES_AROUND_STOP, stop + 2 * int(durations[carrier]) + _FRAMES_AROUND_STOP)
    dip = energy[near.start : near.stop]
    quiet = np.flatnonzero(dip <= max(dip.min(), _AUDIBLE_ENERGY))
    return range(near.start + int(quiet[-1]), audible.stop)


def _with_margins(audible: NDArray[np.bool_]) -> range:
    found = np.flatnonzero(audible)
    if not len(found):
        return range(0)
    return range(max(found[0] - _FRAMES_BEFORE, 0), min(found[-1] + 1 + _FRAMES_AFTER, len(audible)))


def thinned(
    speech: range, frames: int, lively: int = _LIVELY_FRAMES, thinning: int = _THINNING
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Frames that stand for the whole utterance in its statistics, and the share that each stands for.

    The padding silence changes slowly, except beside the speech and at the very ends.
    """
    every = np.arange(frames)
    near_speech = (every >= speech.start - lively) & (every < speech.stop + lively)
    near_ends = np.minimum(every, every[::-1]) < lively
    kept = np.flatnonzero(near_speech | near_ends | (every % thinning == 0))
    bounds = np.concatenate([[-0.5], (kept[:-1] + kept[1:]) / 2, [frames - 0.5]])
    return kept, np.diff(bounds) / frames


def symbol_edges(
    token_edges: NDArray[np.int64], durations: NDArray[np.float32], total_samples: int, speech: range
) -> NDArray[np.int64]:
    """Where each symbol starts in the trimmed audio, given each token's share of the untrimmed."""
    starts = np.concatenate([[0], np.cumsum(durations, dtype=np.float64)])
    samples = np.rint(starts[token_edges] * total_samples / starts[-1]).astype(np.int64)
    length = min(speech.stop * FRAME, total_samples) - speech.start * FRAME
    return np.asarray(np.clip(samples - (speech.start + _SOUND_LEADS_FRAMES) * FRAME, 0, length))
