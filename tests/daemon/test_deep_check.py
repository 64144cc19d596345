import numpy as np
import pytest

from edge_tts.daemon.deep_check import defect

RATE = 16000
TIME = np.arange(2 * RATE) / RATE
SYLLABLES = np.sin(2 * np.pi * 2 * TIME) ** 2
VOWEL = sum(np.sin(2 * np.pi * 150 * harmonic * TIME) / harmonic**2 for harmonic in range(1, 20)) * 0.2
NOISE = np.random.default_rng(0).normal(0, 0.1, len(TIME))


@pytest.mark.parametrize(
    ("samples", "named"),
    [
        (TIME[:0], "no sound"),
        (TIME * 0, "silence"),
        (TIME * 0 + 0.5, "silence"),
        (VOWEL * SYLLABLES * 0.001, "silence"),
        (NOISE, "noise"),
        (NOISE * SYLLABLES, "noise"),
        (np.convolve(NOISE, np.ones(8) / 8), "noise"),
        (VOWEL, "noise"),
        (np.append(VOWEL * SYLLABLES, np.nan), "NaN"),
    ],
)
def test_what_is_not_speech(samples, named):
    assert named in defect(samples.astype(np.float32), RATE)


def test_voiced_syllables_pass():
    assert defect((VOWEL * SYLLABLES).astype(np.float32), RATE) is None
