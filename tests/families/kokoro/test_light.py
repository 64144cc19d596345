"""The light variant on the published weights, beside the published graph."""

import dataclasses
import functools
import random

import numpy as np
import pytest

from bench.sound.quality import harmonic_contrast, level_difference, log_mel, mel_distance
from edge_tts.errors import AbortedError
from edge_tts.families.kokoro import loading
from edge_tts.families.kokoro.trained import head_path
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
    def engine(variant="light", window_frames=192, fp32=False):
        profile = profile_for(variant, window_frames)
        profile = dataclasses.replace(profile, variant=profile.variant.in_fp32) if fp32 else profile
        return loading.load(store.voice("af_heart").model, profile)

    yield engine
    engine.cache_clear()


def speak(store, engine, case):
    return render(engine, case[0], store.voice(case[1]), case[2])


@pytest.mark.parametrize("case", [ENGLISH, MANDARIN], ids=["English", "Mandarin blend"])
def test_it_says_what_the_published_graph_says(store, engines, case):
    exact, light = (speak(store, engine, case) for engine in (engines("exact"), engines(fp32=True)))
    assert abs(len(exact) - len(light)) <= 600  # fp32 keeps the durations, but the trim may move
    shortest = min(len(exact), len(light))
    aligned = [(exact[:shortest], light[:shortest]), (exact[-shortest:], light[-shortest:])]
    assert min(mel_distance(*pair, RATE) for pair in aligned) < 3.4  # a frame out of step gives about 4
    assert abs(level_difference(exact, light)) < 1.5
    assert abs(harmonic_contrast(exact, RATE) - harmonic_contrast(light, RATE)) < 2


@pytest.mark.parametrize("case", [ENGLISH, MANDARIN, WORD], ids=["English", "Mandarin blend", "word"])
def test_int8_keeps_the_length_and_the_spectrum(store, engines, case):
    fp32, int8 = (speak(store, engines(fp32=each), case) for each in (True, False))
    assert abs(len(fp32) - len(int8)) <= 0.08 * RATE
    spectra = [10 * np.log10(np.mean(10 ** (log_mel(each, RATE) / 10), axis=0)) for each in (fp32, int8)]
    assert np.abs(spectra[0] - spectra[1]).mean() < 1.5


@pytest.mark.parametrize("window_frames", [4, 37])
def test_windows_leave_no_seam(store, engines, window_frames):
    whole, cut = (speak(store, engines("light", frames), MANDARIN) for frames in (192, window_frames))
    assert np.abs(whole - cut).max() < 1e-4 < 0.05 < np.abs(whole).max()


def test_a_request_gives_the_same_samples_whatever_runs_between(store, engines):
    first, second = (
        engines().begin(symbols, store.voice(voice), speed, Abort()).windows
        for symbols, voice, speed in (ENGLISH, MANDARIN)
    )
    windows = [next(first)]
    next(second)
    windows += first
    assert len(windows[0]) <= 0.3 * RATE < len(windows[1])
    assert np.array_equal(np.concatenate(windows), speak(store, engines(), ENGLISH))


def test_a_stop_takes_effect_at_the_next_window(store, engines):
    abort = Abort()
    windows = engines().begin(ENGLISH[0], store.voice("af_heart"), 1.0, abort).windows
    next(windows)
    abort.set()
    with pytest.raises(AbortedError):
        next(windows)


def test_any_symbols_at_any_speed_give_sane_audio(store, engines):
    rng, voice = random.Random(0), store.voice("zm_yunyang")
    texts = [
        "",
        "§",
        ".",
        "…",
        *(rng.choices(sorted(voice.model.symbol_ids), k=n) for n in (1, 2, 5, 20, 250)),
    ]
    for text in texts:
        samples = render(engines(), text, voice, rng.choice((0.5, 1, 2)))
        assert np.abs(samples).max(initial=0) < 4  # also false for a NaN


def test_the_shipped_head_is_small_and_knows_the_english_and_mandarin_voices(store):
    path = head_path(store.voice("af_heart").model.sha256)
    assert path.stat().st_size < 10e6
    voices = path.with_suffix(".txt").read_text().split()
    assert (len(voices), {name[0] for name in voices}) == (36, set("abz"))
