import json
import os
import signal
import subprocess
import sys
import wave
from pathlib import Path

import pytest
import soundfile

from edge_tts.audio.leveller import STANDARD_LUFS
from edge_tts.cli.main import main
from tests.support.decoding import decode
from tests.support.loudness import lufs
from tests.support.runtimes import wait_until

SAY = [sys.executable, "-m", "edge_tts", "say"]


@pytest.fixture(autouse=True)
def _tiny_voice(tmp_path, tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    monkeypatch.setenv("EDGETTS_AUDIO_DEVICE", "null")
    monkeypatch.chdir(tmp_path)


def frames(path):
    with wave.open(path) as file:
        return file.readframes(file.getnframes())


def test_every_way_in_and_out_gives_the_same_sound(monkeypatch):
    text = "Café is open. Come in!"
    assert main(["say", text, "-o", "argument.wav"]) == 0
    Path("text.txt").write_text(text, encoding="utf-16")
    assert main(["say", "-f", "text.txt", "-o", "file.wav", "--no-cache"]) == 0
    piped = subprocess.run(
        [*SAY, "-o", "-", "--format", "pcm", "--no-cache"], input=text.encode(), capture_output=True
    )
    assert frames("argument.wav") == frames("file.wav") == piped.stdout != b""
    monkeypatch.setenv("EDGETTS_AUDIO_DEVICE", "file:FILE=played.raw,FORMAT=raw")
    assert main(["say", text, "--no-cache"]) == 0
    assert Path("played.raw").read_bytes().startswith(piped.stdout)


def test_a_break_does_not_make_a_text_that_cannot_be_spoken_replace_a_file(capsys):
    Path("a.wav").write_text("earlier")
    assert main(["say", '<break time="1s"/>你好。', "--voice", "en_US-tiny-low", "-o", "a.wav"]) == 2
    assert Path("a.wav").read_text() == "earlier"
    assert "No installed voice" in capsys.readouterr().err


def test_the_encoding_is_asked_for_where_it_is_in_doubt(capsys):
    Path("text.txt").write_text("It is ±½ inch.", encoding="cp1252")
    assert main(["say", "-f", "text.txt", "-o", "a.wav"]) == 2
    assert "--encoding cp1252" in capsys.readouterr().err
    assert main(["say", "-f", "text.txt", "-o", "a.wav", "--encoding", "cp1252", "--timestamps", "json"]) == 0
    assert json.loads(Path("a.json").read_bytes())["sentences"][0]["text"] == "It is ±½ inch."


@pytest.mark.parametrize("kind", ["json", "srt"])
def test_timestamps_replace_only_their_own_file(kind, capsys):
    (theirs := Path(f"package.{kind}")).write_text("{}")
    assert main(["say", "Hi.", "-o", "package.wav"]) == 0
    assert main(["say", "Hi.", "-o", "package.wav", "--timestamps", kind]) == 2
    assert (theirs.read_text(), f"--timestamps {theirs}" in capsys.readouterr().err) == ("{}", True)
    command = ["say", "Hi.", "-o", "a.wav", "--timestamps", kind]
    assert main(command) == 0
    try:
        os.setxattr(theirs, "user.test", b"")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert main(command) == 0


def test_subtitles_that_were_corrected_are_replaced_only_by_name():
    command = ["say", "Hi.", "-o", "a.wav", "--timestamps"]
    assert main([*command, "srt"]) == 0
    Path("a.srt").write_text(corrected := Path("a.srt").read_text().replace("Hi", "Ho"))
    assert (main([*command, "srt"]), Path("a.srt").read_text()) == (2, corrected)
    assert (main([*command, "a.srt"]), "Hi." in Path("a.srt").read_text()) == (0, True)


def test_it_has_the_standard_loudness():
    assert main(["say", "Hello there.", "-o", "a.sln"]) == 0
    assert lufs(decode(Path("a.sln"), 8000), 8000) == pytest.approx(STANDARD_LUFS, abs=0.5)


def test_format_and_rate():
    assert main(["say", "Hi.", "-o", "a.flac", "--rate", "44100"]) == 0
    assert main(["say", "Hi.", "-o", "b.bin", "--format", "ulaw"]) == 0
    info = soundfile.info("a.flac")
    assert info.samplerate == 44100
    assert Path("b.bin").stat().st_size == pytest.approx(info.duration * 8000, abs=1)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["Hi", "-o", "x.doc"], ".mp3"),
        (["Hi", "-o", "x.ulaw", "--rate", "16000"], "8000"),
        (["Hi", "-o", "x.flac", "--rate", "100001"], "multiple"),
        (["Привет мир.", "-o", "x.wav"], "words"),
        (["Hi", "--format", "mp3"], "-o"),
        ([" ", "-o", "x.wav"], "empty"),
        (["...", "-o", "x.wav"], "words"),
        (["你好。", "-o", "x.wav"], "voices pull"),
        (["你好。", "-o", "x.wav", "--voice", "en_US-tiny-low"], "voices pull"),
        (["Hi", "-o", "x.wav", "--exact", "--precision", "int8"], "int8"),
        (["Hi", "-o", "x.wav", "--speed", "nan"], "speed"),
        (["Hi", "-o", "x.wav", "--timestamps", "x.txt"], ".srt"),
        (["Hi", "-o", "x.wav", "--timestamps", "missing/x.srt"], "missing/x.srt"),
        (["Hi", "-o", ".", "--format", "wav", "--timestamps", "srt"], "folder"),
        (["-f", "missing.txt", "-o", "x.wav"], "missing.txt"),
        (["-f", "x.wav", "-o", "x.wav"], "its own"),
    ],
)
def test_bad_input_is_explained_and_costs_no_file(capsys, arguments, cure):
    Path("x.wav").write_text("precious")
    assert main(["say", *arguments]) == 2
    assert cure in capsys.readouterr().err
    assert Path("x.wav").read_text() == "precious"


def test_a_text_that_the_shell_opened_is_not_overwritten():
    Path("x.srt").write_text("Precious words.")
    with Path("x.srt").open() as text:
        done = subprocess.run([*SAY, "-o", "x.wav", "--timestamps", "srt"], stdin=text, capture_output=True)
    assert (done.returncode, Path("x.srt").read_text()) == (2, "Precious words.")


def test_without_a_card_it_names_the_way_out(monkeypatch, capsys):
    monkeypatch.setenv("EDGETTS_AUDIO_DEVICE", "no-such-card")
    assert main(["say", "Hi."]) == 1
    assert "-o FILE" in capsys.readouterr().err


def test_a_failed_sentence_sets_the_exit_status(caplog):
    assert main(["say", "This is the first one. 你好。And this is the last.", "-o", "x.wav"]) == 1
    assert "Sentence 2 was not spoken: '你好。'" in caplog.text


def test_a_sentence_in_a_script_that_the_voice_cannot_read_counts_as_failed(caplog):
    assert main(["say", "Привет мир. " * 12 + "This is the last.", "-o", "x.wav"]) == 1
    assert "Sentence 12 was not spoken: 'Привет мир.'" in caplog.text
    assert frames("x.wav")
    assert main(["say", "The first.\n\n* * *\n\n❦\n\nThe last.", "-o", "x.wav"]) == 0


def test_timestamps():
    text = "It is 21 now.\n\nBye now."
    for target in ("json", "srt", "x.words.srt"):
        assert main(["say", text, "-o", "x.wav", "--timestamps", target]) == 0
    first, second = json.loads(Path("x.json").read_text())["sentences"]
    assert [word["text"] for word in first["words"]] == ["It", "is", "twenty", "one", "now"]
    times = [time for word in first["words"] + second["words"] for time in (word["start"], word["end"])]
    assert times == sorted(times)
    assert second["start"] - first["end"] == pytest.approx(0.7, abs=0.002)
    assert second["end"] == pytest.approx(soundfile.info("x.wav").duration, abs=0.001)
    assert f"\n2\n00:00:0{second['start']:.3f} --> ".replace(".", ",") in Path("x.srt").read_text()
    assert Path("x.words.srt").read_text().count(" --> ") == 7


@pytest.mark.parametrize(("name", "how"), [("x.mp3", signal.SIGINT), ("x.wav", signal.SIGTERM)])
def test_a_pipe_is_spoken_as_it_comes_and_an_interruption_leaves_valid_files(name, how):
    command = [*SAY, "-o", name, "--timestamps", "json"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stderr=pipe, preexec_fn=as_in_a_terminal) as process:
        process.stdin.write(b"The first sentence of many. The second one follows. And then")
        process.stdin.flush()
        wait_until(lambda: Path("x.json").exists() and Path(name).stat().st_size > 4000, 120)
        process.send_signal(how)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()
    seconds = json.loads(Path("x.json").read_text())["sentences"][-1]["end"]
    assert soundfile.info(name).duration >= seconds - 0.001 > 0
    assert len(decode(Path(name), 16000)) / 16000 == pytest.approx(soundfile.info(name).duration, abs=0.01)
