"""`edgetts voices add`, and the files that it leaves."""

import shlex
import stat
import subprocess

import numpy as np
import pytest
import soundfile

from edge_tts.cli.main import main
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_piper import write_tiny_piper
from tests.support.tiny_zipvoice import RATE, TRANSCRIPT, recording, write_recording, write_tiny_zipvoice


@pytest.fixture
def clips(models):
    return write_tiny_zipvoice(models / "distill") / "clips"


def modes(*paths):
    return {stat.S_IMODE(path.stat().st_mode) for path in paths}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.flac", "-ar 96000 -ac 6"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.ogg", "-ar 16000"),
        ("a.m4a", "-ar 48000 -ac 2"),
        ("opposed.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
    ],
)
def test_any_common_recording_is_stored_trimmed_and_raised(clips, add, tmp_path, name, options):
    soundfile.write(tmp_path / "source.wav", np.pad(recording(level=0.03), 2 * RATE), RATE)
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", "source.wav", *options.split(), name], cwd=tmp_path, check=True
    )
    assert add("mum", tmp_path / name) == 0
    stored, rate = soundfile.read(clips / "mum.wav")
    assert (rate, len(stored) / rate) == (RATE, pytest.approx(3.4, abs=0.1))
    assert stored.std() == pytest.approx(0.1, abs=0.002)
    assert 130 <= np.abs(np.fft.rfft(stored)).argmax() * rate / len(stored) <= 155


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (recording(0), "needs 1 s"),
        (np.pad(recording(0.5), 2 * RATE), "needs 1 s"),
        (recording(12), "may have 10 s"),
        (np.zeros(61 * RATE), "lasts over 60 s"),
        (np.zeros(3 * RATE), "silent"),
        (np.full(3 * RATE, 0.3), "silent"),
        (recording(level=0.0005), "silent"),
        (np.full(3 * RATE, np.nan), "not numbers"),
    ],
)
def test_an_unusable_clip_is_refused(clips, add, tmp_path, capsys, samples, message):
    soundfile.write(tmp_path / "bad.wav", samples, RATE, "FLOAT")
    assert add("mum", tmp_path / "bad.wav") == 2
    assert message in capsys.readouterr().err
    assert not clips.exists()


@pytest.mark.parametrize("options", ["-f wav", "-f aiff", "-f flac", "-f mp3", "-q:a 4 -f mp3"])
def test_a_clip_that_was_cut_short_is_refused_but_not_a_piped_one(clips, add, tmp_path, capsys, options):
    soundfile.write(tmp_path / "source.wav", np.pad(recording(), RATE // 2), RATE)
    encode = ["ffmpeg", "-v", "error", "-i", tmp_path / "source.wav", *options.split()]
    cut, piped = tmp_path / "cut", tmp_path / "piped"
    subprocess.run([*encode, cut], check=True)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 3 // 4])
    assert add("mum", cut) == 2
    assert "cut short" in capsys.readouterr().err
    piped.write_bytes(subprocess.check_output([*encode, "-"]))
    assert add("mum", piped) == 0


def test_a_file_that_is_not_audio_is_refused(clips, add, tmp_path, capsys, monkeypatch):
    (tmp_path / "notes.wav").write_text("not a recording")
    assert add("mum", tmp_path / "notes.wav") == add("mum", tmp_path / "missing.wav") == 2
    monkeypatch.setenv("PATH", "")
    assert add("mum", tmp_path / "notes.wav") == 2
    unreadable, missing, without_ffmpeg = capsys.readouterr().err.splitlines()
    assert "Save it as WAV" in unreadable
    assert "Cannot read" in missing
    assert "install ffmpeg" in without_ffmpeg


@pytest.mark.parametrize(
    ("transcript", "message"),
    [
        ("", "no words"),
        (" ... ", "no words"),
        ("Hi.", "too short for 3.0 s"),
        (TRANSCRIPT * 4, "too long for 3.0 s"),
        ("recordings/transcript.txt", "not a file"),
        ("my words.txt", "not a file"),
        ("The kettle has boiled, иди пить чай.", "Cannot pronounce"),
        ("The kettle has \udcb7 boiled.", "not UTF-8"),
    ],
)
def test_an_implausible_transcript_is_refused(clips, add, capsys, transcript, message):
    assert add("mum", None, transcript) == 2
    assert message in capsys.readouterr().err
    assert not clips.exists()


@pytest.mark.parametrize(
    "name", ["", "../up", "a/b", ".a", "-a", "a+b", "a#1", "a.5", "a b", "a\n", "a" * 41]
)
def test_a_name_must_be_plain(clips, add, capsys, name):
    assert add(name) == 2
    assert "cannot name a voice" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["mum", "MUM", "own", "af_heart", "de_DE-thorsten-medium", "zipvoice-base"])
def test_no_voice_is_overwritten_or_shadowed(models, clips, add, tmp_path, capsys, name):
    write_tiny_piper(models, "own")
    assert add("mum") == 0
    before = {path: path.read_bytes() for path in clips.iterdir()}
    assert add(name, write_recording(tmp_path / "other.wav", 2.5)) == 2
    assert "Choose another name" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in clips.iterdir()} == before


def test_it_needs_one_model(models, add, capsys):
    assert add() == 2
    assert "`edgetts voices pull zipvoice-distill`" in capsys.readouterr().err
    for folder in ("zipvoice", "zipvoice_distill"):
        write_tiny_zipvoice(models / "hub" / folder, vocoder_in=models)
    assert add() == add("mum", None, TRANSCRIPT, "--model", "other") == 2
    assert capsys.readouterr().err.count("--model: hub/zipvoice, hub/zipvoice_distill.") == 2
    assert add("mum", None, TRANSCRIPT, "--model", "zipvoice") == 0
    assert VoiceStore(models).voice("mum").model.size == "base"


def test_the_printed_command_removes_it(models, clips, add, capsys):
    assert add("妈妈", None, "水已经烧开了，快来喝杯茶吧。") == 0
    assert [(info.name, info.languages) for info in VoiceStore(models).installed()] == [
        ("妈妈", ("zh", "en"))
    ]
    subprocess.run(shlex.split(capsys.readouterr().out.partition("To remove it: ")[2]), check=True)
    assert not VoiceStore(models).installed()
    assert add("妈妈") == 0
    assert VoiceStore(models).voice("妈妈").languages == ("en", "zh")


def test_it_stays_private_through_a_bundle(models, clips, add, tmp_path, monkeypatch, capsys):
    assert add("mum") == add("dad") == 0
    assert main(["voices", "bundle", "mum", "-o", str(bundle := tmp_path / "mum.zip")]) == 0
    assert "Keep it private" in capsys.readouterr().err
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(board := tmp_path / "board"))
    assert main(["voices", "import", str(bundle)]) == 0
    assert sorted(path.name for path in board.glob("distill/clips/*")) == ["mum.txt", "mum.wav"]
    assert modes(bundle, *clips.iterdir(), *board.glob("distill/clips/*")) == {0o600}
    voice = VoiceStore(board).voice("mum")
    assert voice.fingerprint == VoiceStore(models).voice("mum").fingerprint
    assert "kettle" not in repr(voice)


@pytest.mark.parametrize("ending", [".txt", ".wav"])
def test_a_bundle_does_not_replace_another_recording_of_that_name(clips, add, tmp_path, capsys, ending):
    assert add("mum") == 0
    assert main(["voices", "bundle", "-o", bundle := str(tmp_path / "mum.zip")]) == 0
    assert main(["voices", "import", bundle]) == 0
    own = clips / f"mum{ending}"
    own.write_bytes(changed := own.read_bytes()[:-2] + b"!!")
    assert main(["voices", "import", bundle]) == 2
    assert str(own) in capsys.readouterr().err
    assert own.read_bytes() == changed
    own.unlink()
    assert main(["voices", "import", bundle]) == 0


@pytest.mark.parametrize("name", ["auto", "Default", "默认"])
def test_a_name_that_means_no_voice_is_refused(clips, add, name):
    assert add(name) == 2
    assert not clips.exists()
