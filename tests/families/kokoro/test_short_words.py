import dataclasses
import functools
import hashlib

import numpy as np
import pytest

from edge_tts.families.kokoro import loading
from edge_tts.families.kokoro.short_words import carried
from edge_tts.synthesis.cache.phrases import phrase_key
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from edge_tts.voices.store import VoiceStore
from tests.support.alphabets import KOKORO, ZHUYIN
from tests.support.kokoro_engines import profile_for, render

pytestmark = pytest.mark.real_models

RATE = 24000


@pytest.fixture(scope="module")
def store(real_models):
    return VoiceStore(real_models)


@pytest.fixture(scope="module")
def speak(store):
    voice = store.voice("zf_xiaoxiao")
    engine = functools.cache(lambda variant: loading.load(voice.model, profile_for(variant)))
    yield lambda variant, text, speed: render(engine(variant), symbols_of(text, voice), voice, speed)
    engine.cache_clear()


def symbols_of(text, voice, lang="zh"):
    return "".join(phonemize([Span(text, lang)], voice.alphabet).symbols)


def frames_of(samples):
    """Of 20 ms each."""
    return samples[: len(samples) // 480 * 480].reshape(-1, 480)


@pytest.mark.parametrize("alphabet", [KOKORO, ZHUYIN], ids=["ipa", "zhuyin"])
def test_one_or_two_syllables_get_the_carrier(store, alphabet):
    voice = dataclasses.replace(store.voice("zf_xiaoxiao"), alphabet=alphabet)
    found = {text: carried(symbols_of(text, voice), voice, 1) for text in ("好", "七。", "十五", "一百零七")}
    assert [each and each.after for each in found.values()] == [".", "", ".", None]
    assert found["好"].before == symbols_of("下一个", voice) + ". "


@pytest.mark.parametrize(
    ("text", "lang", "voice", "wanted"),
    [
        ("的", "zh", "zf_xiaoxiao", True),
        ("好", "zh", "af_heart", True),
        ("Okay.", "en", "zf_xiaoxiao", False),
        ("the", "en", "af_heart", False),
        ("。", "zh", "zf_xiaoxiao", False),
    ],
)
def test_only_mandarin_gets_it(store, text, lang, voice, wanted):
    voice = store.voice(voice)
    assert bool(carried(symbols_of(text, voice, lang), voice, 1)) == wanted


@pytest.mark.parametrize(
    ("text", "speed", "kept"), [("好", 1, False), ("一百零七", 2, False), ("一百零七", 1, True)]
)
def test_a_stored_cache_keeps_all_but_what_was_garbled(store, text, speed, kept):
    voice = store.voice("zf_xiaoxiao")
    symbols = symbols_of(text, voice)
    stored = hashlib.sha256("\0".join((voice.fingerprint, f"{speed:.3f}", *symbols)).encode()).hexdigest()
    assert (phrase_key(voice, symbols, speed) == stored[:32]) == kept


@pytest.mark.parametrize("variant", ["exact", "int8", "light"])
def test_the_cut_leaves_no_vowel_of_the_carrier_and_all_of_the_consonant(speak, variant):
    spectra = np.abs(np.fft.rfft(frames_of(speak(variant, "千", 1)) * np.hanning(480)))
    voicing = np.square(spectra[:, 2:14]).sum(axis=1)  # 100 to 700 Hz
    assert 4 <= np.argmax(voicing > 0.1 * voicing.max()) <= 12


@pytest.mark.parametrize(
    ("variant", "text"), [("exact", "好。"), ("int8", "七"), ("light", "好"), ("light", "七。")]
)
def test_a_fast_syllable_is_one_sound_that_fades(speak, variant, text):
    levels = frames_of(speak(variant, text, 2)).std(axis=1)
    assert 0.15 < len(levels) * 0.02 < 0.6
    assert levels[-1] < 0.05 * levels.max()
    after_peak = levels[levels.argmax() :]
    assert (after_peak - np.minimum.accumulate(after_peak)).max() < 0.15 * levels.max()
