import numpy as np
import pytest

from edge_tts.audio.leveller import Leveller
from edge_tts.audio.samples import STANDARD_LEVEL, speech_level

RATE = 16000
TIME = np.arange(2 * RATE) / RATE
SYLLABLES = (np.sin(2 * np.pi * 200 * TIME) * np.sin(2 * np.pi * 2 * TIME)).astype(np.float32)


@pytest.mark.parametrize("off_db", [-5, 0, 6])
def test_it_settles_on_the_level_however_the_stream_is_cut(off_db):
    speech = SYLLABLES * np.float32(STANDARD_LEVEL / speech_level(SYLLABLES, RATE) * 10 ** (off_db / 20))
    whole = Leveller(RATE).process(speech)
    assert abs(20 * np.log10(speech_level(whole[RATE:], RATE) / STANDARD_LEVEL)) < 1.5
    leveller = Leveller(RATE)
    parts = [leveller.process(part) for part in np.split(speech, [0, 1, 319, 320, 321, 5000, 5001])]
    np.testing.assert_allclose(np.concatenate(parts), whole, atol=1e-5)


def test_pauses_and_breath_do_not_raise_the_gain():
    faint = SYLLABLES * np.float32(0.01)
    np.testing.assert_allclose(Leveller(RATE).process(faint), faint, rtol=1e-6)
