import shutil

import numpy as np
import onnx
import pytest

from edge_tts.errors import AbortedError, ModelError, VoiceError
from edge_tts.families.session import Abort
from edge_tts.families.zipvoice.prompt import read_transcript
from edge_tts.voices.store import VoiceStore
from tests.support.engines import make_profile
from tests.support.runtimes import joined, runtime_for, speak
from tests.support.tiny_zipvoice import (
    RATE,
    features_heard,
    tokens_heard,
    write_recording,
    write_tiny_zipvoice,
)

TEXT = "The door is open again."


def begin(models, text=TEXT, speed=1.0, abort=None):
    voice = VoiceStore(models).voice("mum")
    engine = voice.model.family.load(voice.model, make_profile())
    return engine.begin(read_transcript(text, voice.alphabet).symbols, voice, speed, abort or Abort())


def sound(models, *more, **named):
    return np.concatenate(list(begin(models, *more, **named).windows))


def test_the_encoder_gets_the_transcript_and_then_the_text(models, add, tmp_path):
    write_tiny_zipvoice(models / "distill", "tokens", noise=1e-6)
    assert add("mum", write_recording(tmp_path / "short.wav", 1.5), "有3本书") == 0
    assert " ".join(tokens_heard(sound(models, "谢谢"))) == "y0 ou3 s0 an1 b0 en3 sh0 u1 . x0 ie4 x0 ie5 ."


@pytest.mark.parametrize(("folder", "steps"), [("zipvoice_distill", 8), ("zipvoice", 16)])
def test_it_steps_through_shifted_times(models, add, folder, steps):
    write_tiny_zipvoice(models / folder, "times", noise=1e-6)
    add()
    times = np.arange(steps + 1) / (2 * steps - np.arange(steps + 1))
    expected = (np.cos(np.outer(np.arange(100), times[:-1])) + 2) @ np.diff(times)
    np.testing.assert_allclose(features_heard(sound(models)), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("folder", "layer", "guidance"),
    [
        ("zipvoice_distill", "", 3),
        ("zipvoice", "", 1),
        ("mine", "/fm_decoder/guidance_scale_embed/MatMul", 3),
    ],
)
def test_the_distilled_model_is_told_by_its_folder_or_its_graph(models, add, folder, layer, guidance):
    path = write_tiny_zipvoice(models / folder, "guidance", noise=1e-6) / "fm_decoder.onnx"
    decoder = onnx.load(path)
    decoder.graph.node[0].name = layer
    onnx.save(decoder, path)
    add()
    np.testing.assert_allclose(features_heard(sound(models)), guidance, atol=1e-3)


@pytest.fixture
def mum(models, add):
    folder = write_tiny_zipvoice(models / "distill", noise=0.5)
    assert add() == 0
    return folder


def test_a_request_always_gives_the_same_samples(models, mum):
    with runtime_for(models) as runtime:
        first, _, again = (
            joined(speak(runtime, text, voice="mum", cache=False)) for text in (TEXT, "No.", TEXT)
        )
    np.testing.assert_array_equal(first, again)
    assert np.abs(first[2048:4096] - first[4096:6144]).max() > 1e-3  # noise is heard, or they would repeat


@pytest.mark.parametrize("speed", [0.5, 2, 4])
def test_speed_scales_the_text_and_not_the_clip(models, mum, speed):
    assert len(sound(models, speed=speed)) == pytest.approx(len(sound(models)) / speed, abs=600)


def test_one_word_is_given_time(models, mum):
    assert len(sound(models, "一")) > 0.55 * RATE


def test_a_slow_piece_is_cut_to_what_the_model_can_hold(models, mum):
    utterance = begin(models, "The door is open again, " * 5, 0.25)
    lengths = [len(window) for window in utterance.windows if len(window)]
    assert max(lengths) < 22 * RATE < sum(lengths) <= utterance.length


def test_it_can_be_aborted_between_steps(models, mum):
    windows = begin(models, abort=(abort := Abort())).windows
    assert [len(next(windows)) for _ in range(3)] == [0, 0, 0]
    abort.set()
    with pytest.raises(AbortedError):
        next(windows)


@pytest.mark.parametrize(
    ("installed", "precision", "exact", "share"),
    [
        (["exact", "int8"], "int8", False, 0.5),
        (["exact", "int8"], "fp32", False, 1),
        (["exact", "int8"], "auto", True, 1),
        (["int8"], "auto", True, 0.5),
        (["exact"], "auto", False, 1),
    ],
)
@pytest.mark.parametrize("sherpa", [False, True])
def test_the_profile_chooses_among_the_installed_files(
    models, add, sherpa, installed, precision, exact, share
):
    write_tiny_zipvoice(models / "distill", "guidance", installed, sherpa, vocoder_in=models, noise=1e-6)
    add()
    with runtime_for(models, profile__precision=precision) as runtime:
        heard = features_heard(joined(speak(runtime, TEXT, voice="mum", exact=exact)))
    np.testing.assert_allclose(heard, 3 * share, atol=1e-2)


def test_another_kind_of_graph_is_named(models, mum):
    shutil.copy(mum / "text_encoder.onnx", mum / "vocos_24khz.onnx")
    with pytest.raises(ModelError, match=r"vocos_24khz\.onnx is not ZipVoice's vocoder"):
        begin(models)


def test_an_edited_transcript_changes_the_voice_and_must_still_fit(models, mum):
    before = VoiceStore(models).voice("mum").fingerprint
    (mum / "clips/mum.txt").write_text("")
    assert VoiceStore(models).voice("mum").fingerprint != before
    with pytest.raises(VoiceError, match="does not fit its clip"):
        begin(models)
