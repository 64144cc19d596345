import json

import numpy as np
import pytest

from edge_tts.errors import ModelError, VoiceError
from edge_tts.families.voice import base_name
from edge_tts.voices.blend import parse_blend
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_piper import write_tiny_piper

STYLE = np.arange(510 * 256, dtype=np.float32).reshape(510, 1, 256)


@pytest.fixture
def store(tmp_path):
    """A user's own files: Piper as the hub nests it, and Kokoro as the hub and kokoro-onnx lay it out."""
    for folder in ("en/en_US/duo/low", "hub/onnx", "hub/voices", "packed"):
        (tmp_path / folder).mkdir(parents=True)
    write_tiny_piper(tmp_path / "en/en_US/duo/low", "en_US-duo-low", speakers=("ann", "bob"))
    (tmp_path / "hub/onnx/model.onnx").write_bytes(b"the larger file")
    (tmp_path / "hub/onnx/model_q8.onnx").write_bytes(b"smaller")
    for name in ("zf_one", "am_two"):
        STYLE.tofile(tmp_path / f"hub/voices/{name}.bin")
    (tmp_path / "packed/kokoro-v1.0.onnx").write_bytes(b"other weights")
    with (tmp_path / "packed/voices-v1.0.bin").open("wb") as file:
        np.savez(file, bf_three=STYLE)
    return VoiceStore(tmp_path)


def test_finds_voices_in_the_published_layouts(store):
    found = [(info.name, info.locale, info.speakers) for info in store.installed()]
    assert found == [
        ("am_two", "en_US", ()),
        ("bf_three", "en_GB", ()),
        ("en_US-duo-low", "en_US", ("ann", "bob")),
        ("zf_one", "zh_CN", ()),
    ]
    assert store.voice("zf_one").model.files["model"].name == "model.onnx"
    assert store.voice("bf_three").data[0][0].read_bytes() == STYLE.tobytes()


@pytest.mark.parametrize("field", [{"num_speakers": None}, {"espeak": None}, {"audio": {"sample_rate": 0}}])
def test_an_odd_voice_config_is_named(store, field):
    path = next(store.dir.rglob("*.onnx.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | field))
    with pytest.raises(ModelError, match=f"{path} is damaged"):
        store.voice("en_US-duo-low")


def test_speakers_are_chosen_by_name_or_number(store):
    voices = [store.voice(f"en_US-duo-low{suffix}") for suffix in ("", "#bob", "#1")]
    assert [voice.data for voice in voices] == [0, 1, 1]
    assert voices[0].fingerprint != voices[1].fingerprint == voices[2].fingerprint


def test_a_blend_has_the_language_of_its_heaviest_voice_whatever_the_order(store):
    one, other = store.voice("am_two.3+zf_one.7"), store.voice("zf_one.7+am_two.3")
    assert (one.languages, one.fingerprint) == (("zh", "en"), other.fingerprint)
    assert one.fingerprint != store.voice("am_two.4+zf_one.6").fingerprint


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        *[("a.3+b.7", [0.3, 0.7]), ("a+b", [0.5, 0.5]), ("a.25+b", [0.25, 0.75]), ("a.2+b.2", [0.5, 0.5])],
        *[("a(3)+b(1)", [0.75, 0.25]), ("a(3) + b", [0.75, 0.25]), ("a(0.1)+b(.4)", [0.2, 0.8])],
    ],
)
def test_blend_weights(name, weights):
    assert list(parse_blend(name).values()) == pytest.approx(weights)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("zf_one+", "not a blend"),
        ("zf_one(2)-am_two(1)", "not a blend"),
        ("zf_one(2)+am_two.5", "not a blend"),
        ("zf_one(0)+am_two(0)", "not a blend"),
        ("zf_one(nan)+am_two", "not a blend"),
        ("zf_one.0+am_two.0", "not a blend"),
        ("zf_one+en_US-duo-low", "different models"),
        ("zf_one+bf_three", "different models"),
        ("en_US-duo-low#cy", "ann, bob"),
        ("/some/model.onnx", "models.dir"),
    ],
)
def test_a_wrong_name_is_explained(store, name, message):
    with pytest.raises(VoiceError, match=message):
        store.voice(name)


@pytest.mark.parametrize(
    ("ratios", "shares"), [("zf_one(0.6)+am_two(1.4)", "zf_one.3+am_two.7"), ("zf_one(2)", "zf_one")]
)
def test_ratios_name_the_same_voice_as_shares(store, ratios, shares):
    assert store.voice(ratios).fingerprint == store.voice(shares).fingerprint
    assert base_name(ratios) == "zf_one"


def test_a_kokoro_voice_has_no_speakers(store):
    with pytest.raises(VoiceError, match="zf_one has no speakers"):
        store.voice("zf_one#bob")
