"""Bundles carry what the receiving board needs, and are refused whole."""

import hashlib
import json
import random
import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from edge_tts.cli.main import main
from edge_tts.config import load_config
from edge_tts.errors import InputError, ModelError
from edge_tts.graph import prepared
from edge_tts.synthesis.runtime import Runtime
from edge_tts.voices.bundle import import_bundle, voice_files, write_bundle
from edge_tts.voices.store import VoiceStore
from hwprobe import probe
from tests.support.boards import write_board
from tests.support.runtimes import joined, speak
from tests.voices.rot import flip_a_bit

VOICE = "en_US-tiny-low"


@pytest.fixture
def edgetts(monkeypatch):
    def run(models, *arguments):
        monkeypatch.setenv("EDGETTS_MODELS_DIR", str(models))
        return main(["voices", *map(str, arguments)])

    return run


@pytest.fixture
def bundle(tiny_models, tmp_path):
    write_bundle(tmp_path / "voices.zip", [VOICE], voice_files(VoiceStore(tiny_models), [VOICE]))
    return tmp_path / "voices.zip"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def rewrite(bundle, added=(), **fields):
    """With `added` members, which the manifest lists with right checksums."""
    with zipfile.ZipFile(bundle) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("bundle.json"))
    manifest["files"] |= {getattr(each, "filename", each): hashlib.sha256(b"x").hexdigest() for each in added}
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, data in [*members.items(), *((each, b"x") for each in added)]:
            archive.writestr(name, data)
        archive.writestr("bundle.json", json.dumps(manifest | fields))


@pytest.mark.parametrize(
    ("named", "boards", "graphs"),
    [(False, ["pi-zero2w", "pi5", "j4125"], 4), (True, ["j4125"], 2), (True, ["pi5"], 3)],
)
def test_the_receiver_speaks_in_any_variant_without_preparing(
    edgetts, tiny_models, tmp_path, monkeypatch, named, boards, graphs
):
    receivers = [probe(write_board(name, tmp_path / name)) for name in boards]
    (tmp_path / "board.json").write_text(json.dumps(receivers[0].to_dict()), "utf-16")  # as PowerShell would
    only = ["--board", tmp_path / "board.json"] if named else []
    assert edgetts(tiny_models, "bundle", "-o", tmp_path / "voices.zip", *only) == 0
    assert edgetts(tmp_path / "models", "import", tmp_path / "voices.zip") == 0
    assert len(list(tmp_path.glob("models/.prepared/*/*/manifest.json"))) == graphs

    monkeypatch.setattr(prepared, "_build", lambda *what: pytest.fail(f"it prepares {what}"))
    for hardware in receivers:
        for precision in ("auto", "fp32", "int8"):
            with Runtime(load_config(None, {"profile.precision": precision}), hardware=hardware) as runtime:
                assert joined(speak(runtime, "Hello.", cache=False)).any()


def test_the_images_bundle_has_every_graph_of_every_pi(edgetts, tiny_models, tmp_path):
    def files_for(described):
        assert edgetts(tiny_models, "bundle", "-o", tmp_path / "voices.zip", "--board", described) == 0
        with zipfile.ZipFile(tmp_path / "voices.zip") as archive:
            return set(archive.namelist())

    on_the_image = files_for(Path(__file__).parents[2] / "image/board.json")
    for name in ("pi-zero2w", "pi4", "pi5"):
        (tmp_path / "board.json").write_text(json.dumps(probe(write_board(name, tmp_path / name)).to_dict()))
        assert files_for(tmp_path / "board.json") <= on_the_image


def test_a_kokoro_voice_travels_with_its_model_and_without_the_others(tmp_path):
    sender = tmp_path / "sender"
    (sender / "own/voices").mkdir(parents=True)
    for name in ("model.onnx", "voices/af_one.bin", "voices/af_two.bin"):
        (sender / "own" / name).write_bytes(bytes(1024))
    (sender / "own/tokens.txt").write_text("a 1\n")
    write_bundle(tmp_path / "voices.zip", ["af_one"], voice_files(VoiceStore(sender), ["af_one"]))
    import_bundle(store := VoiceStore(tmp_path / "models"), tmp_path / "voices.zip")
    assert [info.name for info in store.installed()] == ["af_one"]
    assert store.voice("af_one").model.symbol_ids == {"a": (1,)}


def test_damage_anywhere_installs_nothing_or_changes_nothing(bundle, tmp_path):
    whole, chance = bundle.read_bytes(), random.Random(0)
    import_bundle(VoiceStore(tmp_path / "right"), bundle)
    right = {path.name: data for path, data in contents(tmp_path / "right").items() if "onnx" in path.name}
    places = [
        *chance.sample(range(len(whole)), 10),
        *range(0, 80, 3),
        *range(len(whole) - 700, len(whole), 3),
    ]
    flipped = (whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] for at in places)
    refused, models = 0, tmp_path / "models"
    for data in [b"", whole[:100], whole[:-1], *flipped]:
        bundle.write_bytes(data)
        try:
            import_bundle(VoiceStore(models), bundle)
        except (InputError, ModelError):
            refused += 1
            assert not contents(models)
        else:  # such as in a date
            assert {name: (models / name).read_bytes() for name in right} == right
            shutil.rmtree(models)
    assert refused > len(places) / 2


@pytest.mark.parametrize(
    ("top", "slash", "litter"),
    [
        ("", "/", ["own/"]),
        ("voices/", "/", ["voices/", "voices/.DS_Store", "__MACOSX/voices/._bundle.json"]),
        ("语音 (1)/voices/", "\\", ["语音 (1)/Thumbs.db"]),
    ],
)
def test_it_may_be_zipped_again_or_left_unzipped(bundle, tiny_models, tmp_path, top, slash, litter):
    again = tmp_path / "again.zip"
    with zipfile.ZipFile(bundle) as old, zipfile.ZipFile(again, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in [*((top + n, old.read(n)) for n in old.namelist()), *((n, b"") for n in litter)]:
            new.writestr(name.replace("/", slash), data)
        old.extractall(tmp_path / "unzipped" / top.partition("/")[0])
    for source in (again, tmp_path / "unzipped"):
        import_bundle(store := VoiceStore(tmp_path / f"from-{source.stem}"), source)
        assert store.voice(VOICE).model.files["model"] == store.dir / f"{VOICE}.onnx"
        assert store.voice(VOICE).fingerprint == VoiceStore(tiny_models).voice(VOICE).fingerprint


def test_a_link_in_an_unzipped_bundle_is_refused(bundle, tiny_models, tmp_path):
    shutil.unpack_archive(bundle, tmp_path / "unzipped")
    (model := tmp_path / f"unzipped/{VOICE}.onnx").unlink()
    model.symlink_to(tiny_models / model.name)
    with pytest.raises(InputError, match="not a plain path"):
        import_bundle(VoiceStore(tmp_path / "models"), tmp_path / "unzipped")


def test_a_damaged_voice_is_not_bundled(edgetts, tiny_models, tmp_path, capsys):
    models = shutil.copytree(tiny_models, tmp_path / "models")
    VoiceStore(models).checksums.record_install(models / f"{VOICE}.onnx")
    flip_a_bit(models / f"{VOICE}.onnx")
    assert edgetts(models, "bundle", "-o", tmp_path / "voices.zip") == 1
    assert "checksum is wrong" in capsys.readouterr().err


def test_a_board_that_cannot_use_the_voice_is_named(edgetts, tiny_models, tmp_path, capsys):
    described = tmp_path / "board.json"
    for board, cause in [("pi-zero", f"board of {described}"), ("pi4", f"{VOICE} needs more memory")]:
        described.write_text(json.dumps(probe(write_board(board, tmp_path / board, ram_mb=128)).to_dict()))
        assert edgetts(tiny_models, "bundle", "-o", tmp_path / "voices.zip", "--board", described) == 2
        assert cause in capsys.readouterr().err


def _link():
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    "member", ["../out", "a/../../out", "{tmp}/out", "..\\out", ".prepared/checksums.json", "a//b", _link()]
)
def test_a_path_that_leaves_it_is_refused(bundle, tmp_path, member):
    rewrite(bundle, [member.format(tmp=tmp_path) if isinstance(member, str) else member])
    before = contents(tmp_path)
    with pytest.raises(InputError, match="not a plain path"):
        import_bundle(VoiceStore(tmp_path / "models"), bundle)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"version": 2}, "later release"),
        ({"files": {}}, "which it does not list"),
        ({"files": {".prepared/a": "0"}}, "lacks '.prepared/a'; file managers hide"),
        ({"files": {f"{VOICE}.onnx": "0", f"{VOICE}.onnx.json": "0"}}, "checksum"),
        ({"voices": ["af_heart"]}, "incomplete"),
        ({"files": 3}, "not a bundle"),
    ],
)
def test_a_manifest_that_does_not_match(bundle, tmp_path, fields, cause):
    rewrite(bundle, **fields)
    with pytest.raises(InputError, match=cause):
        import_bundle(VoiceStore(tmp_path / "models"), bundle)
    assert not contents(tmp_path / "models")


def test_a_full_disk_is_noticed_first(bundle, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(ModelError, match="1 MB are free"):
        import_bundle(VoiceStore(tmp_path / "models"), bundle)


def test_usage_errors(edgetts, tiny_models, bundle, tmp_path, capsys):
    for arguments, cause in [
        (["bundle"], "Name the file"),
        (["bundle", "af_hart", "-o", tmp_path / "out"], "Did you mean"),
        (["bundle", "-o", tmp_path / "out", "--board", tiny_models / f"{VOICE}.onnx.json"], "hwprobe --json"),
        (["import"], "Name one bundle"),
        (["import", tmp_path / "absent"], "Cannot read"),
        (["import", bundle, "-o", "x"], "Only"),
    ]:
        assert edgetts(tiny_models, *arguments) == 2
        assert cause in capsys.readouterr().err
