import numpy as np
import pytest

from edge_tts.audio.leveller import STANDARD_LUFS, Leveller
from edge_tts.audio.samples import speech_level
from tests.support.loudness import lufs

RATE = 16000
TIME = np.arange(3 * RATE) / RATE


def syllables(hertz, level):
    """Fading, as a sentence does."""
    sound = np.sin(2 * np.pi * hertz * TIME) * np.sin(2 * np.pi * 2 * TIME) * np.linspace(1, 0.5, len(TIME))
    return (sound * level / speech_level(sound, RATE)).astype(np.float32)


def streamed(speech, level):
    leveller, left, parts = Leveller(RATE, level), len(speech), []
    for window in np.split(speech, range(2400, len(speech), 5600)):
        left -= len(window)
        parts.append(leveller.process(window, left / RATE))
    return parts


@pytest.mark.parametrize(
    ("hertz", "level", "expected"), [(200, 0.03, None), (3000, 0.3, None), (300, 0.1, 0.07)]
)
def test_a_sentence_has_the_standard_loudness_from_its_start(hertz, level, expected):
    speech = syllables(hertz, level)
    parts = streamed(speech, expected)
    heard = np.concatenate(parts)
    assert len(heard) == len(speech)
    assert len(parts[0]) >= 2400 - 0.005 * RATE
    assert lufs(heard, RATE) == pytest.approx(STANDARD_LUFS, abs=0.7)
    assert heard[: RATE // 2].std() / speech[: RATE // 2].std() == pytest.approx(
        heard.std() / speech.std(), rel=0.2
    )


def test_a_whole_sentence_gets_one_gain_whatever_was_expected():
    speech = syllables(200, 0.3)
    heard = Leveller(RATE, 0.05).process(speech)
    np.testing.assert_allclose(heard, speech * (heard.std() / speech.std()), atol=1e-5)
    assert lufs(heard, RATE) == pytest.approx(STANDARD_LUFS, abs=0.3)


def test_peaks_stay_clear_of_full_scale():
    speech = syllables(200, 0.03)
    speech[10_000] = 0.9
    assert np.abs(np.concatenate(streamed(speech, 0.03))).max() < 0.85


def test_breath_and_silence_are_not_raised():
    assert np.abs(np.concatenate(streamed(syllables(200, 0.001), 0.11))).max() < 0.003
    assert not Leveller(RATE, None).process(np.zeros(100, np.float32)).any()
