import dataclasses

import numpy as np
import pytest

from edge_tts import Synthesizer
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import InputError, ModelError
from edge_tts.families.kokoro import loading
from edge_tts.families.kokoro.inputs import style_of
from edge_tts.families.session import Abort
from edge_tts.profile.choose import choose_profile
from edge_tts.voices.store import VoiceStore
from hwprobe import probe
from tests.support.kokoro_engines import profile_for, render
from tests.support.tiny_kokoro import SYMBOL_FRAMES, write_tiny_kokoro

SYMBOL = SYMBOL_FRAMES * 600
BEFORE, AFTER = 600, 900


def load(folder, **shape):
    write_tiny_kokoro(folder / "tiny", **shape)
    store = VoiceStore(folder)
    return store, loading.load(store.voice("af_low").model, profile_for("exact"))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return load(tmp_path_factory.mktemp("tiny-kokoro"))


@pytest.mark.parametrize(
    "shape",
    [{}, {"names": ("tokens", "audio")}, {"speed_type": np.float64}, {"speed_type": np.int32}],
    ids=["hub", "sherpa", "double speed", "integer speed"],
)
def test_every_signature_speaks_at_any_speed_without_its_padding(tmp_path, shape):
    store, engine = load(tmp_path, **shape)
    for speed in (1.0, 0.5, 1.333):
        samples = render(engine, "abc", store.voice("af_low"), speed)
        assert len(samples) == BEFORE + 3 * round(SYMBOL_FRAMES / speed) * 600 + AFTER
        assert not samples[:BEFORE].any()
        assert np.abs(samples[BEFORE : BEFORE + 100]).max() > 0.09


def test_edges_follow_the_durations_and_an_unknown_symbol_takes_no_time(tiny):
    store, engine = tiny
    utterance = engine.begin(["a", "§", "b"], store.voice("af_low"), 1.0, Abort())
    second = BEFORE + SYMBOL - 1800  # Kokoro's sound runs 75 ms ahead of its durations
    assert utterance.symbol_edges.tolist() == [0, second, second, second + SYMBOL]


@pytest.mark.parametrize(
    ("voice", "text", "level"),
    [("af_low", "a", 0.1), ("af_low", "a" * 21, 0.12), ("af_low.1+af_high.3", "a", 0.325)],
)
def test_the_style_is_the_blend_of_the_rows_for_this_length(tiny, voice, text, level):
    store, engine = tiny
    assert render(engine, text, store.voice(voice)).max() == pytest.approx(level, abs=2e-4)


def test_nothing_to_say_gives_no_audio(tiny):
    store, engine = tiny
    assert len(render(engine, "§", store.voice("af_low"))) == 0


def test_too_many_symbols_are_refused_not_truncated(tiny):
    store, engine = tiny
    with pytest.raises(InputError, match="510"):
        render(engine, "a" * 511, store.voice("af_low"))


@pytest.mark.parametrize("content", [b"", b"short", np.full(256, np.nan, "<f4").tobytes(), None])
def test_a_damaged_voice_file_is_named_with_its_cure(tmp_path, content):
    path = tmp_path / "af_bad.bin"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ModelError, match=r"af_bad\.bin.*edgetts voices pull af_bad"):
        style_of([(path, 1.0)], 3)


@pytest.mark.parametrize("variant", [None, "int8", "light"])
def test_an_unknown_model_runs_exact_whatever_the_variant(tiny, variant):
    profile = choose_profile(probe(), tiny[0].voice("af_low").model, ProfileConfig(variant=variant))
    assert profile.variant.name == "exact"


def test_a_model_of_another_kind_is_refused(tmp_path, tiny, tiny_models):
    piper = VoiceStore(tiny_models).voice("en_US-tiny-low").model
    model = dataclasses.replace(tiny[0].voice("af_low").model, files=piper.files, prepared_dir=tmp_path)
    with pytest.raises(ModelError, match="not a Kokoro model"):
        loading.load(model, profile_for("exact"))


def test_a_zhuyin_model_speaks_mandarin_through_its_own_vocabulary(tmp_path, monkeypatch):
    write_tiny_kokoro(tmp_path / "v1.1-zh", symbols="ㄅㄋㄧㄏㄠ23")
    (tmp_path / "v1.1-zh/voices/af_low.bin").rename(tmp_path / "v1.1-zh/voices/zf_001.bin")
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path))
    with Synthesizer("zf_001", cache=False) as tts:
        audible = np.flatnonzero(np.abs(tts.synthesize("你好").samples) > 0.01)
    assert np.ptp(audible) == pytest.approx(len("ㄋㄧ2ㄏㄠ3") * SYMBOL, abs=100)
