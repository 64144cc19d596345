import dataclasses
import threading

import numpy as np
import onnx
import onnxruntime as ort
import pytest

from bench.sound.quality import mel_distance
from edge_tts.errors import AbortedError, ModelError
from edge_tts.families import family_named
from edge_tts.families.piper import loading
from edge_tts.families.piper.build import voice as build
from edge_tts.families.piper.build.plan import read_plan
from edge_tts.families.piper.build.rendering import voice_inputs
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.families.piper.streamed import StreamedEngine
from edge_tts.families.piper.uncut import UncutEngine
from edge_tts.families.session import Abort
from edge_tts.graph.edit import load_graph, to_model
from edge_tts.voices.store import VoiceStore
from tests.support.engines import make_profile, snr_db
from tests.support.tiny_piper import write_tiny_piper
from tests.support.tiny_vits import write_tiny_vits

HELLO = tuple("həlˈoʊ ðˈɛɹ, hˈaʊ ɑːɹ juː?")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voices")
    write_tiny_vits(folder, "en_US-many-low", speakers=("ann", "bob", "cy"))
    write_tiny_vits(folder, "zh_CN-deep-high", phoneme_type="pinyin", upsampling=(8, 8, 2, 2))
    write_tiny_vits(folder, "en_US-centred-low", centred=True)
    write_tiny_piper(folder, speakers=("ann", "bob"))
    return VoiceStore(folder)


def speak(engine, voice, symbols=HELLO, speed=1.0):
    return np.concatenate(list(engine.begin(symbols, voice, speed, Abort()).windows))


def published(voice, symbols=HELLO, speed=1.0):
    session = ort.InferenceSession(voice.model.files["model"])
    inputs = voice_inputs(symbol_ids(symbols, voice.model)[0], scales(voice.model, speed), voice.data or 0)
    return session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0].ravel()


def match_db(engine, voice, symbols=HELLO, speed=1.0):
    """Against the published graph, whose samples must be silent wherever the engine gave none."""
    whole = published(voice, symbols, speed)
    utterance = engine.begin(symbols, voice, speed, Abort())
    samples = np.concatenate(list(utterance.windows))
    start = len(whole) - utterance.length
    assert np.abs(np.delete(whole, np.s_[start : start + len(samples)])).max(initial=0) < 0.0025
    return snr_db(whole[start : start + len(samples)], samples)


@pytest.mark.parametrize(("threads", "window_frames"), [(1, 1), (1, 7), (2, 32), (3, 200)])
@pytest.mark.parametrize("speaker", ["ann", "cy"])
def test_windows_equal_the_whole(store, speaker, threads, window_frames):
    voice = store.voice(f"en_US-many-low#{speaker}")
    engine = loading.load(voice.model, make_profile(threads=threads, window_frames=window_frames))
    assert isinstance(engine, StreamedEngine)
    assert match_db(engine, voice) > 80


@pytest.mark.parametrize("speed", [0.5, 1.3, 3])
@pytest.mark.parametrize("symbols", [("Ø", "a", "1"), ("n", "i", "2", "h", "ao", "3", "。") * 5])
def test_any_length_and_speed_with_four_stages(store, symbols, speed):
    voice = store.voice("zh_CN-deep-high")
    engine = loading.load(voice.model, make_profile(threads=2))
    assert isinstance(engine, StreamedEngine)
    assert match_db(engine, voice, symbols, speed) > 80


def test_utterances_interleave_and_speakers_differ(store):
    ann, bob = store.voice("en_US-many-low#ann"), store.voice("en_US-many-low#bob")
    engine = loading.load(ann.model, make_profile(window_frames=16))
    pairs = list(zip(*(engine.begin(HELLO, voice, 1, Abort()).windows for voice in (ann, bob)), strict=True))
    first, second = (np.concatenate(each) for each in zip(*pairs, strict=True))
    assert len(pairs) > 3
    assert np.array_equal(first, speak(engine, ann))
    assert np.array_equal(second, speak(engine, bob))
    assert snr_db(first, second) < 20


def test_noise_is_drawn_as_the_published_graph_draws_it(store):
    quiet = store.voice("en_US-many-low")
    settings = {**quiet.model.settings, "inference": {"noise_scale": 0.5}}
    noisy = dataclasses.replace(quiet, model=dataclasses.replace(quiet.model, settings=settings))
    engine, symbols = loading.load(quiet.model, make_profile()), HELLO * 9
    clean = published(quiet, symbols)
    ours, theirs = snr_db(clean, speak(engine, noisy, symbols)), snr_db(clean, published(noisy, symbols))
    assert ours == pytest.approx(theirs, abs=1.5)


def test_symbol_edges_follow_the_durations(store):
    voice = store.voice("en_US-many-low")
    engine = loading.load(voice.model, make_profile())
    utterance = engine.begin(("a", "☃", "b", "."), voice, 1, Abort())
    frames = np.diff(utterance.symbol_edges) / 256
    assert frames[1] == 0  # the voice lacks that symbol
    assert set(frames[[0, 2, 3]]) <= {4, 5, 6}  # an id and its pad, of 2 or 3 frames each
    assert utterance.length - utterance.symbol_edges[-1] in (2 * 256, 3 * 256)


@pytest.mark.parametrize("flavour", ["u8s8", "u8s7"])
def test_int8_is_close_for_every_speaker(store, flavour):
    for speaker in ("ann", "bob"):
        voice = store.voice(f"en_US-many-low#{speaker}")
        floor = 20 if flavour == "u8s7" else 6  # eight bits saturate on x86 without VNNI
        assert floor < match_db(loading.load(voice.model, make_profile("int8", flavour)), voice) < 80


def in_fp16(**options):
    return dataclasses.replace(
        make_profile(**options), variant=family_named("piper").profile_data.variants["fp16"]
    )


def has_fp16_weights(folder):
    weights = onnx.load(folder / "tile.onnx").graph.initializer
    return any(each.data_type == onnx.TensorProto.FLOAT16 for each in weights)


@pytest.mark.parametrize("window_frames", [1, 32])
def test_fp16_is_close(store, window_frames):
    voice, profile = store.voice("en_US-many-low#bob"), in_fp16(window_frames=window_frames)
    assert has_fp16_weights(loading.prepare(voice.model, profile))
    assert match_db(loading.load(voice.model, profile), voice) > 40


def test_a_voice_that_would_overflow_fp16_stays_in_fp32(tmp_path):
    path = write_tiny_vits(tmp_path)
    graph = load_graph(path)
    convolutions = [node for node in graph.nodes if node.op == "Conv"]
    upsampling = [node for node in graph.nodes if node.op == "ConvTranspose"]
    for node, factor in ((upsampling[-2], 500), (upsampling[-1], 500), (convolutions[-1], 500**-2)):
        graph.constants[node.inputs[1]] = graph.constants[node.inputs[1]] * factor
    onnx.save(to_model(graph), path)
    voice = VoiceStore(tmp_path).voice("en_US-vits-low")
    engine = loading.load(voice.model, in_fp16())
    assert isinstance(engine, StreamedEngine)
    assert not has_fp16_weights(loading.prepare(voice.model, in_fp16()))
    assert match_db(engine, voice) > 80


@pytest.mark.parametrize("name", ["en_US-centred-low", "en_US-tiny-low#bob"])
@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_an_unfamiliar_graph_runs_uncut(store, name, precision):
    voice = store.voice(name)
    engine = loading.load(voice.model, make_profile(precision))
    assert isinstance(engine, UncutEngine)
    assert match_db(engine, voice, speed=1.5) > 80


def test_a_cut_that_sounds_different_is_thrown_away(store, tmp_path, monkeypatch):
    save = build.save_decoder
    monkeypatch.setattr(
        build, "save_decoder", lambda *given: dataclasses.replace(save(*given), margin_rows=1)
    )
    options = {"texts": [[1, 0, 20, 0, 30, 0, 21, 0, 2]], "speakers": 3, "int8": None, "fp16": False}
    build.build(store.voice("en_US-many-low").model.files["model"], tmp_path, options)
    assert read_plan(tmp_path) == (None, "its windows differ from the whole")
    assert [path.name for path in tmp_path.iterdir()] == ["plan.json"]


def test_a_damaged_model_is_named(tmp_path):
    path = write_tiny_vits(tmp_path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ModelError, match=r"en_US-vits-low\.onnx.*edgetts voices pull"):
        loading.load(VoiceStore(tmp_path).voice("en_US-vits-low").model, make_profile())


def test_an_abort_ends_it_at_the_next_window(store):
    voice, abort = store.voice("en_US-many-low"), Abort()
    engine = loading.load(voice.model, make_profile(threads=2))
    windows = engine.begin(HELLO, voice, 1, abort).windows
    next(windows)
    abort.set()
    with pytest.raises(AbortedError):
        next(windows)
    with pytest.raises(AbortedError):
        engine.begin(HELLO, voice, 1, abort)


def test_helper_threads_end_with_the_engine(store):
    voice, before = store.voice("en_US-many-low"), set(threading.enumerate())
    engine = loading.load(voice.model, make_profile(threads=2))
    speak(engine, voice)
    (helper,) = set(threading.enumerate()) - before
    del engine
    helper.join(30)
    assert not helper.is_alive()


@pytest.fixture(scope="module")
def ljspeech(real_models):
    voice = VoiceStore(real_models).voice("en_US-ljspeech-medium")
    settings = {**voice.model.settings, "inference": {"noise_scale": 0, "noise_w": 0}}
    return voice.model, dataclasses.replace(voice, model=dataclasses.replace(voice.model, settings=settings))


@pytest.mark.real_models
def test_a_published_voice_equals_its_uncut_self(ljspeech):
    model, noiseless = ljspeech
    engine = loading.load(model, make_profile(threads=2))
    assert isinstance(engine, StreamedEngine)
    assert match_db(engine, noiseless) > 80
    assert match_db(engine, noiseless, ("ə",), speed=2) > 80


@pytest.mark.real_models
def test_a_published_voice_in_int8_keeps_its_spectrum(ljspeech):
    model, noiseless = ljspeech
    exact, rounded = (
        speak(loading.load(model, make_profile(precision, "u8s7")), noiseless)
        for precision in ("fp32", "int8")
    )
    shared = min(len(exact), len(rounded))
    assert 0.1 < mel_distance(exact[:shared], rounded[:shared], model.sample_rate) < 1.3


@pytest.mark.real_models
def test_the_cut_needs_no_names(ljspeech, tmp_path):
    model = onnx.load(ljspeech[0].files["model"])
    names = {"": ""} | {each.name: each.name for each in (*model.graph.input, *model.graph.output)}
    for tensor in model.graph.initializer:
        tensor.name = names.setdefault(tensor.name, str(len(names)))
    for node in model.graph.node:
        node.name = ""
        for tensors in (node.input, node.output):
            tensors[:] = [names.setdefault(name, str(len(names))) for name in tensors]
    onnx.save(model, tmp_path / "nameless.onnx")
    (target := tmp_path / "prepared").mkdir()
    options = {"texts": [[1, 0, 20, 0, 2]], "scales": [0.6, 1, 0], "speakers": 1, "int8": "u8s7"}
    build.build(tmp_path / "nameless.onnx", target, options)
    assert read_plan(target)[0].lookahead_frames == 43
    encoder = onnx.load(target / "encoder.onnx", load_external_data=False)
    assert sum(node.op_type == "ScatterElements" for node in encoder.graph.node) == 6  # banded attention
