"""Which voice speaks, at what rate and level, and what stays loaded."""

import dataclasses

import numpy as np
import onnx
import pytest

from edge_tts.audio.leveller import STANDARD_LUFS
from edge_tts.audio.samples import speech_level
from edge_tts.config.synthesis import VoiceConfig
from edge_tts.errors import VoiceError
from edge_tts.request import Request
from edge_tts.synthesis.rendering import Renderer
from edge_tts.synthesis.types import SynthesisOptions
from tests.support.loudness import lufs
from tests.support.runtimes import joined, loaded_models, runtime_for, select, speak, wait_until
from tests.support.tiny_piper import write_tiny_piper

ENGLISH, MANDARIN, GERMAN = "en_US-tiny-low", "zh_CN-tiny-low", "de_DE-tiny-low"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    write_tiny_piper(folder, ENGLISH)
    write_tiny_piper(folder, GERMAN, espeak_voice="de")
    path = write_tiny_piper(folder, MANDARIN, phoneme_type="pinyin", sample_rate=22050)
    model = onnx.load(path)
    next(each for each in model.graph.initializer if each.name == "level").float_data[0] = 0.06
    onnx.save(model, path)
    return folder


def cast(runtime, text, **speech):
    return [
        part["voice"] for row in runtime.explain(text, SynthesisOptions(**speech)) for part in row["parts"]
    ]


def test_text_goes_to_its_languages_voice(models):
    with runtime_for(models) as runtime:
        assert cast(runtime, "The door is open.") == [ENGLISH]
        assert cast(runtime, "门开了。") == [MANDARIN]
        assert cast(runtime, "42") == [ENGLISH]
        assert cast(runtime, "42", lang="zh-CN") == [MANDARIN]
        assert cast(runtime, "Die Tür ist offen.", lang="de") == [GERMAN]
        assert cast(runtime, "洗衣机洗好了, please take the clothes out.") == [MANDARIN, ENGLISH]


def test_a_sentence_without_words_goes_on_in_the_language_before_it(models):
    with runtime_for(models) as runtime:
        rows = runtime.explain("Kitchen:\n- 5%\n\n客厅湿度：\n- 21%", SynthesisOptions(ENGLISH))
    assert [row["spoken"].strip(".。") for row in rows[1::2]] == ["five percent", "百分之二十一"]


def test_english_rules_leave_a_german_default_voice_alone(models):
    with runtime_for(models, voice__default=GERMAN) as runtime:
        (row,) = runtime.explain("Es sind 21 Grad.", SynthesisOptions())
        assert (row["spoken"], row["parts"][0]["voice"]) == ("Es sind 21 Grad.", GERMAN)


def test_a_guest_voice_is_matched_in_rate_and_level(models):
    with runtime_for(models) as runtime:
        alone = joined(speak(runtime, "洗衣机洗好了。", voice=MANDARIN))
        chunks = [c for c in speak(runtime, "Hello there. 洗衣机洗好了。", voice=ENGLISH) if not c.is_pause]
    lead, guest = (joined([c for c in chunks if c.sentence_index == index]) for index in (0, 1))
    assert {chunk.sample_rate for chunk in chunks} == {16000}
    assert len(guest) / 16000 == pytest.approx(len(alone) / 22050, abs=0.005)
    assert speech_level(alone, 22050) < speech_level(lead, 16000) / 4
    assert speech_level(guest, 16000) == pytest.approx(speech_level(lead, 16000), rel=0.05)


def test_even_loudness_brings_new_voices_to_one_level_without_measuring_first(models, monkeypatch):
    rendered, render = [], Renderer.render
    monkeypatch.setattr(Renderer, "render", lambda *args: rendered.append(args) or render(*args))
    with runtime_for(models) as runtime:
        english = joined(speak(runtime, "Hello there.", even_loudness=True))
        mandarin = joined(speak(runtime, "门开了。", even_loudness=True))
    assert len(rendered) == 2
    assert [lufs(english, 16000), lufs(mandarin, 22050)] == pytest.approx([STANDARD_LUFS] * 2, abs=0.5)


@pytest.mark.parametrize("voice", [None, ENGLISH])
def test_the_part_of_a_text_that_has_a_voice_is_spoken(tiny_models, voice):
    with runtime_for(tiny_models) as runtime:
        select(runtime, Request("晚安。客厅 is at 21 degrees.", voice=voice))
        job = runtime.start(SynthesisOptions(voice), "晚安。客厅 is at 21 degrees.")
        assert {chunk.sentence_index for chunk in job} == {1}
        assert job.unpronounced == ["晚安。", "客厅"]
        assert "voices pull zf_xiaoxiao" in job.warnings[0]
        assert "twenty one" in runtime.explain("客厅温度 21 degrees", SynthesisOptions(voice))[0]["spoken"]
        with pytest.raises(VoiceError):
            speak(runtime, "客厅 is on.", voice=voice, partial=False)


@pytest.mark.parametrize(
    ("fields", "cure"),
    [
        ({"text": "门开了。"}, "edgetts voices pull zf_xiaoxiao"),
        ({"text": "世界", "voice": ENGLISH}, "edgetts voices pull zf_xiaoxiao"),
        ({"text": "Hi", "voice": "af_heart"}, "edgetts voices pull af_heart"),
        ({"text": "Hi", "voice": "en_US-tiny-lo"}, f"Did you mean {ENGLISH}"),
        ({"text": "Hi", "voice": "../../etc/passwd"}, "edgetts voices list"),
        ({"text": "Salut", "lang": "fr"}, "'fr'"),
    ],
)
def test_what_cannot_be_spoken_is_refused_up_front_with_the_cure(tiny_models, fields, cure):
    with runtime_for(tiny_models) as runtime, pytest.raises(VoiceError, match=cure):
        select(runtime, Request(**fields))


def test_pauses_come_between_sentences_and_follow_ssml(tiny_models):
    with runtime_for(tiny_models) as runtime:
        plain = speak(runtime, "One thing. Another thing.")
        marked = speak(runtime, '<speak>One thing.<break time="2s"/>Another thing.</speak>')
        resumed = speak(runtime, "One thing. Another thing.", skip_sentences=1)
    assert [len(c.samples) / 16000 for c in plain if c.is_pause] == [0.32]
    assert [len(c.samples) / 16000 for c in marked if c.is_pause] == [2.0]
    np.testing.assert_allclose(joined(resumed), joined(plain)[-len(joined(resumed)) :], atol=1e-4)
    assert {chunk.sentence_index for chunk in resumed} == {1}


def test_unused_voices_unload_under_the_budget_and_the_default_stays(models):
    with runtime_for(models) as runtime:
        size_mb = runtime.profile_of().variant.memory_mb
    with runtime_for(models, models__memory_mb=2 * size_mb + 1) as runtime:
        runtime.warm()
        speak(runtime, "门开了。")
        speak(runtime, "Hallo.", voice=GERMAN)
        assert [name.split()[0] for name in loaded_models(runtime._pool)] == [ENGLISH, GERMAN]


def test_a_voice_that_does_not_fit_in_memory_is_refused(models):
    with runtime_for(models, models__memory_mb=10) as runtime, pytest.raises(VoiceError, match="memory_mb"):
        select(runtime, Request("Hello.", voice=ENGLISH))


def test_the_default_voice_is_loaded_again_after_idle_work_displaced_it(models, tmp_path):
    (tmp_path / "list.txt").write_text("门开了。")
    with runtime_for(models) as runtime:
        keys = {"cache__phrases": [tmp_path / "list.txt"], "cache__builtin_phrases": False}
        keys["models__memory_mb"] = runtime.profile_of().variant.memory_mb + 1
    with runtime_for(models, **keys) as runtime:
        runtime.warm()
        runtime.warm_phrases()
        wait_until(lambda: list(runtime.config.cache.dir.rglob("*.pcm")))
        wait_until(lambda: loaded_models(runtime._pool) == (f"{ENGLISH} (exact)",))


def test_a_bad_new_config_leaves_the_old_one_running(models):
    with runtime_for(models) as runtime:
        with pytest.raises(VoiceError):
            runtime.reconfigure(dataclasses.replace(runtime.config, voice=VoiceConfig("nobody")))
        assert runtime.default_voice() == ENGLISH
        runtime.reconfigure(dataclasses.replace(runtime.config, voice=VoiceConfig(GERMAN)))
        assert runtime.default_voice() == GERMAN


def test_a_lexicon_edit_misses_only_the_sentences_that_it_changes(tiny_models, tmp_path):
    lexicon = tmp_path / "lexicon.txt"
    with runtime_for(tiny_models, text__lexicon=lexicon) as runtime:
        speak(runtime, "Hello there. Aqara is ready.")
        lexicon.write_text("Aqara = ah car ah\n")
        wait_until(lambda: "car" in runtime.explain("Aqara", SynthesisOptions())[0]["spoken"])
        chunks = [chunk for chunk in speak(runtime, "Hello there. Aqara is ready.") if not chunk.is_pause]
    assert {chunk.sentence_index: chunk.cached for chunk in chunks} == {0: True, 1: False}


def test_arabic_without_vowel_marks_is_reported(tmp_path):
    write_tiny_piper(tmp_path, "ar_JO-tiny-low")
    with runtime_for(tmp_path) as runtime:
        jobs = [runtime.start(SynthesisOptions(), text) for text in ("مرحبا", "مَرْحَبًا")]
        assert [bool(list(job) and job.warnings) for job in jobs] == [True, False]
