import numpy as np
import pytest

from edge_tts.models.store import VoiceStore
from edge_tts.prompts.short_words import cue_for, without_carrier
from edge_tts.synthesis.types import Chunk, Speech
from edge_tts.text.types import Sentence
from tests.support.runtimes import runtime_for


@pytest.mark.real_models
@pytest.mark.parametrize(
    ("text", "reading", "given", "carried"),
    [
        ("nine", "nine", "nine.", False),
        ("Press ...", "Press...", "Press ...", False),
        ("please enter the", "please enter the", "please enter the", False),
        ("星期五", "星期五", "星期五。", False),
        ("7", "七", "下一个。7。", True),
        ("多于...", "多于...", "下一个。多于。", True),
        ("<speak>七</speak>", "七", "<speak>七</speak>", False),
        ('七<break time="1s"/>', "七", '七<break time="1s"/>', False),
    ],
)
def test_what_the_voice_is_given(real_models, text, reading, given, carried):
    cue = cue_for(text, reading, VoiceStore(real_models).voice("zf_xiaoxiao"), Speech())
    assert (cue.text[0].text if carried else cue.text, cue.has_carrier) == (given, carried)


@pytest.mark.real_models
def test_the_cut_leaves_no_vowel_of_the_carrier_and_all_of_the_consonant(real_models):
    with runtime_for(real_models) as runtime:
        speech = Speech("zf_xiaoxiao", exact=True, cache=False)
        cue = cue_for("千", "千", runtime.casting.named("zf_xiaoxiao"), speech)
        word = without_carrier(list(runtime.start(cue.speech, cue.text)))
    frames = word[: len(word) // 480 * 480].reshape(-1, 480) * np.hanning(480)  # 20 ms each
    voicing = np.square(np.abs(np.fft.rfft(frames)[:, 2:14])).sum(axis=1)  # 100 to 700 Hz
    assert 4 <= np.argmax(voicing > 0.1 * voicing.max()) <= 12


def test_without_durations_there_is_no_cut():
    assert without_carrier([Chunk(np.ones(8000, np.float32), 8000, 0, Sentence(""))]) is None
