import numpy as np
import pytest

from edge_tts.voices import inspection
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_kokoro import write_tiny_kokoro
from tests.support.tiny_piper import write_tiny_piper
from tests.voices.rot import flip_a_bit


@pytest.fixture
def store(tmp_path):
    write_tiny_piper(tmp_path)
    write_tiny_kokoro(tmp_path / "kokoro")
    return VoiceStore(tmp_path)


def damaged(errors):
    return [str(error).partition(" is damaged")[0] for error in errors]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1],
        lambda data: data[:2],
        lambda data: bytes(len(data)),
        lambda _: b"",
        lambda _: b"<!DOCTYPE html><html></html>",
        lambda _: b"version https://git-lfs.github.com/spec/v1\n",
    ],
)
def test_a_model_that_was_copied_badly_is_named_once(store, spoil):
    assert not list(inspection.damage(store))
    models = [store.voice(name).model.files["model"] for name in ("af_high", "en_US-tiny-low")]
    for model in models:
        model.write_bytes(spoil(model.read_bytes()))
    assert damaged(inspection.damage(store)) == list(map(str, models))


def test_rot_in_a_style_or_in_settings(store):
    style, settings = store.dir / "kokoro/voices/af_low.bin", store.dir / "en_US-tiny-low.onnx.json"
    for path in (style, settings):
        store.checksums.record_install(path)
    assert not list(inspection.changed_settings(store))
    flip_a_bit(style)
    flip_a_bit(settings, settings.read_bytes().index(b'"sample_rate": ') + 16)
    assert damaged(inspection.damage(store)) == [str(style)]
    assert "Copy it there again" in str(next(inspection.damage(store)))
    assert damaged(inspection.changed_settings(store)) == [str(settings)]


def test_files_that_lack_their_other_half(store):
    store.voice("af_low").model.files["model"].with_name("model_q8.onnx").touch()
    assert inspection.unused_files(VoiceStore(store.dir)) == []
    misnamed = (store.dir / "en_US-tiny-low.onnx.json").rename(store.dir / "en_en_US-tiny-low.onnx.json")
    assert inspection.unused_files(VoiceStore(store.dir)) == [store.dir / "en_US-tiny-low.onnx", misnamed]


def test_a_damaged_archive_of_styles_does_not_hide_the_other_voices(store):
    (store.dir / "packed").mkdir()
    (store.dir / "packed/packed.onnx").touch()
    with (archive := store.dir / "packed/voices-v1.0.bin").open("wb") as file:
        np.savez(file, bf_three=np.zeros(256))
    flip_a_bit(archive, archive.read_bytes().rindex(b"PK\1\2"))
    assert [info.name for info in store.installed()] == ["af_high", "af_low", "en_US-tiny-low"]
    assert archive in inspection.unused_files(VoiceStore(store.dir))
