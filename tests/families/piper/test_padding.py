import numpy as np
import pytest

from edge_tts.families.piper.padding import trimmed

RATE = 1000  # so 3 samples are kept before the sound, and 20 after
EDGES = np.array([100, 200, 300, 400])


def trim(samples, window=150):
    windows = iter(np.split(samples, range(window, len(samples), window)))
    utterance = trimmed(windows, len(samples), ["f", "t", "."], EDGES, RATE)
    pieces = list(utterance.windows)
    assert all(len(piece) for piece in pieces)
    return np.concatenate(pieces), utterance


def hiss_with(*sounds):
    samples = np.full(500, 0.0005, np.float32)
    for start, end, level in sounds:
        samples[start:end] = level
    return samples


def test_silent_padding_goes_and_the_edges_move():
    samples = hiss_with((100, 300, 0.5))
    kept, utterance = trim(samples)
    assert np.array_equal(kept, samples[97:320])
    assert utterance.symbol_edges.tolist() == [3, 103, 203, 303]
    assert utterance.length == 403


@pytest.mark.parametrize("window", [110, 150, 500])
def test_a_soft_onset_and_a_late_release_stay(window):
    samples = hiss_with((40, 100, 0.004), (100, 300, 0.5), (450, 460, 0.004))
    assert np.array_equal(trim(samples, window)[0], samples[37:480])


def test_what_a_phoneme_claims_stays_however_quiet():
    assert len(trim(hiss_with())[0]) == 203
