"""The streamed variants on the published weights, beside the published graph."""

import dataclasses
import functools

import numpy as np
import pytest

from bench.sound.quality import level_difference, mel_distance
from edge_tts.errors import AbortedError
from edge_tts.families.kokoro import exact, loading, measured
from edge_tts.families.session import Abort
from edge_tts.voices.store import VoiceStore
from tests.support.kokoro_engines import profile_for, render

pytestmark = pytest.mark.real_models

RATE = 24000
ENGLISH = ("ðə lˈɔndɹi ɪz dɹˈI nˈW.", "af_heart", 1.0)
MANDARIN = ("ɕi↓i→ʨi→ ɕi↓xau↓lɤ.", "zf_xiaobei.3+zm_yunyang.7", 0.8)
WORD = ("sˈɪksθ!", "bf_emma", 2.0)


@pytest.fixture(scope="module")
def store(real_models):
    return VoiceStore(real_models)


@pytest.fixture(scope="module")
def engines(store):
    @functools.cache
    def engine(variant, window_frames=48):
        return loading.load(store.voice("af_heart").model, profile_for(variant, window_frames))

    yield engine
    engine.cache_clear()


@pytest.fixture(scope="module")
def speak(store, engines):
    @functools.cache
    def speak(variant, case, method="begin", window_frames=48):
        symbols, voice, speed = case
        return render(engines(variant, window_frames), symbols, store.voice(voice), speed, method)

    return speak


def signal_to_noise(reference, other):
    return 10 * np.log10(np.sum(reference**2) / (np.sum((reference - other) ** 2) + 1e-30))


@pytest.mark.parametrize("variant", ["int8", "transform"])
def test_it_sounds_like_the_published_graph(speak, variant):
    pairs = [(speak("exact", case), speak(variant, case)) for case in (ENGLISH, MANDARIN, WORD)]
    distances = [mel_distance(*pair, RATE) for pair in pairs]
    assert min(distances) < 0.8
    assert max(distances) < 1.5
    assert max(abs(level_difference(*pair)) for pair in pairs) < 1.5


def test_windows_do_not_change_the_sound(speak):
    assert signal_to_noise(speak("transform", ENGLISH, window_frames=5), speak("transform", ENGLISH)) > 80


def test_the_exact_path_matches_the_published_graph(speak):
    # Rounding noise in the source keeps even two runs of the published graph on two CPUs this far apart.
    assert mel_distance(speak("exact", ENGLISH), speak("int8", ENGLISH, "begin_exact"), RATE) < 0.5


@pytest.mark.parametrize("case", [ENGLISH, WORD], ids=["sentence", "word"])
def test_the_trim_cuts_only_silence(store, engines, speak, monkeypatch, case):
    kept = speak("exact", case)
    monkeypatch.setattr(exact, "speech_by_energy", lambda energy: range(len(energy)))
    whole = render(engines("exact"), case[0], store.voice(case[1]), case[2])
    start = np.argmax(np.abs(whole)) - np.argmax(np.abs(kept))
    dropped = np.delete(whole, np.s_[start : start + len(kept)])
    assert len(dropped) > 0.1 * RATE
    assert np.abs(dropped).max() < 0.01 * np.abs(kept).max()
    assert np.argmax(np.abs(kept) > 0.01 * np.abs(kept).max()) < 0.15 * RATE


def test_windows_grow_and_utterances_may_interleave(store, engines, speak):
    engine = engines("int8")
    first, second = (
        engine.begin(symbols, store.voice(voice), speed, Abort()).windows
        for symbols, voice, speed in (ENGLISH, MANDARIN)
    )
    windows = [next(first)]
    next(second)
    windows += first
    assert len(windows[0]) < 0.2 * RATE < len(windows[1])
    assert np.array_equal(np.concatenate(windows), speak("int8", ENGLISH))


def test_a_stop_takes_effect_at_the_next_window(store, engines):
    abort = Abort()
    windows = engines("int8").begin(ENGLISH[0], store.voice("af_heart"), 1.0, abort).windows
    next(windows)
    abort.set()
    with pytest.raises(AbortedError):
        next(windows)


def test_a_voice_unlike_any_fitted_takes_the_exact_path(store, engines, tmp_path):
    known = store.voice("af_heart")
    table = np.fromfile(known.data[0][0], np.float32).reshape(-1, 256)
    table[:, :128] += np.random.default_rng(0).normal(0, 0.1, 128).astype(np.float32)
    table.tofile(tmp_path / "af_odd.bin")
    voice = dataclasses.replace(known, data=((tmp_path / "af_odd.bin", 1.0),))
    engine = engines("int8")
    assert np.array_equal(
        render(engine, ENGLISH[0], voice), render(engine, ENGLISH[0], voice, method="begin_exact")
    )


def test_the_exact_path_speaks_a_long_text_in_parts_and_loses_nothing(store, engines, monkeypatch):
    monkeypatch.setattr(measured, "MAX_FRAMES", 130)
    symbols = "ɡˈʊd nˈIt, slˈip wˈɛl."
    utterance = engines("int8").begin_exact(symbols, store.voice("af_heart"), 1.0, Abort())
    parts = list(utterance.windows)
    assert len(parts) > 1
    assert all(np.abs(part).max() > 0.05 for part in parts)
    assert sum(map(len, parts)) == utterance.length >= utterance.symbol_edges[-1]
    assert len(utterance.symbol_edges) == len(symbols) + 1
    assert (np.diff(utterance.symbol_edges) >= 0).all()


@pytest.mark.parametrize("symbols", ["", "§", ".", "…"])
def test_text_without_sounds_is_no_error(store, engines, symbols):
    assert np.isfinite(render(engines("int8"), symbols, store.voice("af_heart"))).all()
