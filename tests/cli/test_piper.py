"""`edgetts piper`. bench/sound/piper_program.py runs the same calls beside the real command."""

import io
import json
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
import soundfile

from edge_tts.cli.main import main
from edge_tts.families.piper import uncut
from edge_tts.families.piper.build.rendering import voice_inputs
from tests.support.tiny_kokoro import write_tiny_kokoro
from tests.support.tiny_piper import write_tiny_piper
from tests.support.tiny_vits import write_tiny_vits

ROOT = Path(__file__).parents[2]
RATE = 16000
TEXT = "Hello there. How are you?"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """Voices outside the models folder. The speakers' names are numbers, as in LibriTTS."""
    folder = tmp_path_factory.mktemp("my #1+voices")
    write_tiny_piper(folder)
    write_tiny_piper(folder, "en_US-trio-low", speakers=("2", "ann", "0"))
    write_tiny_piper(folder, "ar_JO-tiny-low")
    return folder


@pytest.fixture
def model(shelf):
    return shelf / "en_US-tiny-low.onnx"


@pytest.fixture(autouse=True)
def _surroundings(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path_factory.getbasetemp() / "piper-command"))
    monkeypatch.setenv("EDGETTS_AUDIO_FILE", str(tmp_path / "heard.wav"))


@pytest.fixture
def piper(monkeypatch, capfdbinary, tmp_path_factory):
    def run(*arguments, text=TEXT, status=0):
        (path := tmp_path_factory.mktemp("stdin") / "text").write_text(text, errors="surrogateescape")
        with path.open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            try:
                ended = main(["piper", *map(str, arguments)])
            except SystemExit as stop:
                ended = stop.code
        printed = capfdbinary.readouterr()
        assert ended == status, printed.err
        return printed

    return run


@pytest.fixture
def raw(piper, model):
    def run(*arguments, model=model, text=TEXT):
        printed = piper("-m", model, "--output_raw", "--no-normalize", *arguments, text=text)
        return np.frombuffer(printed.out, "<i2")

    return run


def samples_of(path):
    samples, rate = soundfile.read(path, dtype="int16")
    assert rate == RATE
    return samples


@pytest.mark.parametrize("flag", ["-f", "--output_file", "--output-file"])
def test_all_lines_go_to_one_wav_file_whatever_its_name(piper, raw, model, flag):
    before = sorted(model.parent.iterdir())
    assert piper("--model", model, flag, "out.mp3", text="Hello there.\n\nBye.\n").out == b"out.mp3\n"
    assert soundfile.info("out.mp3").format == "WAV"
    assert len(samples_of("out.mp3")) > len(raw(text="Hello there.")) + RATE // 4
    assert sorted(model.parent.iterdir()) == before


@pytest.mark.parametrize("output", [["-f", "-"], ["-f", "/dev/stdout"], []])
def test_a_wav_on_standard_output_states_its_length(piper, raw, model, output):
    with wave.open(io.BytesIO(piper("-m", model, "--no-normalize", *output).out)) as file:
        expected = raw()
        assert (file.getnframes(), file.getframerate()) == (len(expected), RATE)
        assert file.readframes(-1) == expected.tobytes()


def test_a_folder_gets_a_file_for_each_line(piper, model):
    printed = piper("-m", model, "--output_dir", "a/b", text="One.\n\n...\nThree.")
    paths = [Path(line) for line in printed.out.decode().splitlines()]
    assert paths == sorted(Path("a/b").absolute().iterdir())
    assert [samples_of(path).any() for path in paths] == [True, False, True]
    assert f"INFO:__main__:Wrote a/b/{paths[0].name}\n".encode() in printed.err
    piper("-m", model, "-d", "named", "--output-dir-naming", "text", text="../Is it on?\n" + "long " * 60)
    assert sorted(path.name[:12] for path in Path("named").iterdir()) == ["..Is it on.w", "long long lo"]


def test_lines_that_would_share_a_name_each_keep_their_file(piper, model):
    lines = ["Ready.", "Ready?", "Ready.", "long " * 52 + "one", "long " * 52 + "two"]
    printed = piper("-m", model, "-d", "named", "--output-dir-naming", "text", text="\n".join(lines))
    names = [Path(line).name for line in printed.out.decode().splitlines()]
    assert names[:3] == ["Ready.wav", "Ready (2).wav", "Ready.wav"]
    assert len(list(Path("named").iterdir())) == 4


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "utf-16", "utf-16-le"])
def test_a_line_in_another_encoding_ends_the_speech_before_it(piper, raw, model, encoding):
    text = "One.\n" + "A café.\nTwo.".encode(encoding).decode(errors="surrogateescape")
    printed = piper("-m", model, "--output-raw", "--no-normalize", text=text, status=1)
    assert b"Line 2 is not UTF-8" in printed.err
    assert printed.out == raw(text="One.").tobytes()
    piper("-m", model, "-f", "a.wav", text=text, status=1)
    assert not Path("a.wav").exists()


@pytest.mark.parametrize(("line", "status"), [("你好。", 1), ("Hello. 你好。", 1), ("* * *", 0)])
def test_words_that_are_lost_set_the_status_and_each_line_keeps_its_file(piper, model, line, status):
    assert len(piper("-m", model, "-d", "out", text=f"{line}\nBye.", status=status).out.split()) == 2


def test_a_folder_that_cannot_be_made_is_named_with_the_cure(piper, model):
    Path("taken").touch()
    assert b"Check the folder" in piper("-m", model, "-d", "taken", status=1).err


def test_text_comes_from_arguments_or_files(raw):
    Path("a.txt").write_text("One.\n")
    Path("b.txt").write_text("Two.")
    assert np.array_equal(raw("Good", "--cuda", "--", "day."), raw(text="Good day."))
    assert np.array_equal(raw("-i", "a.txt", "--input_file", "b.txt"), raw(text="One.\nTwo."))


def test_phonemes_in_double_brackets_are_spoken(raw):
    assert np.array_equal(raw(text="A [[ kˈæt ]] sat."), raw(text="A cat sat."))


def test_a_name_is_found_in_a_data_folder_or_among_the_installed(raw, piper, shelf, monkeypatch, tmp_path):
    expected = raw()
    assert np.array_equal(raw("--data-dir", "none", "--data_dir", shelf, model="en_US-tiny-low"), expected)
    write_tiny_piper(tmp_path / "installed")
    write_tiny_kokoro(tmp_path / "installed")
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path / "installed"))
    monkeypatch.setenv("EDGETTS_PROFILE_VARIANT", "exact")
    assert np.array_equal(raw(model="en_US-tiny-low"), expected)
    assert raw(model="af_low").any()
    assert b"not a Piper model" in piper("-m", "af_low", "--noise-w", 0, "-f", "x.wav", status=1).err


def test_scales_replace_those_of_the_named_json(raw, model):
    settings = json.loads(Path(f"{model}.json").read_text())
    settings["inference"]["length_scale"] = 2
    Path("slow.json").write_text(json.dumps(settings))

    def sounding(*arguments):
        return np.count_nonzero(raw(*arguments)) / np.count_nonzero(raw())

    assert sounding("-c", "slow.json") == pytest.approx(2, rel=0.1)
    assert sounding("--config", "slow.json", "--length_scale", 1) == pytest.approx(1, rel=0.02)
    assert sounding("--length-scale", 0.5) == pytest.approx(0.5, rel=0.1)


def test_noise_scales_reach_the_model_without_preparing_it_again(raw, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path / "models"))
    model, still = write_tiny_vits(tmp_path / "vits"), ["--noise_scale", 0, "--noise_w", 0]
    first = raw(*still, model=model)
    assert np.array_equal(first, raw(*still, model=model))
    assert not np.array_equal(first, raw("--noise-scale", 0.5, model=model))
    assert len(list(tmp_path.glob("models/.prepared/*/*/manifest.json"))) == 1


def test_each_noise_flag_sets_its_own_scale(raw, monkeypatch):
    fed = set()
    monkeypatch.setattr(uncut, "voice_inputs", lambda *given: fed.add(given[1]) or voice_inputs(*given))
    raw("--noise_scale", 0.1)
    raw("--noise_w", 0.2)
    assert fed == {(0.1, 1, 0.8), (0.667, 1, 0.2)}


def test_silence_and_volume(raw):
    plain = raw()
    assert len(raw("--sentence_silence", 0.5)) - len(plain) == RATE
    assert np.abs(raw("--volume", 0.5) - plain / 2).max() <= 1
    loud = raw("--volume", 8)
    assert len(loud) == len(plain)
    assert 2 * plain.max() < loud.max() < 32000


def test_speakers_go_by_id_and_in_json_also_by_name(piper, raw, shelf):
    trio = shelf / "en_US-trio-low.onnx"
    by_id = [raw("-s", number, model=trio).tobytes() for number in range(3)]
    assert len(set(by_id)) == 3
    choices = [{"speaker": "0"}, {"speaker_id": 0, "speaker": "0"}, {}, {"speaker": "nobody"}]
    lines = "\n".join(json.dumps({"text": TEXT, **choice}) for choice in choices)
    names = piper("-m", trio, "-s", 1, "--json-input", "--no-normalize", text=lines).out.decode().splitlines()
    assert [by_id.index(samples_of(name).tobytes()) for name in names] == [2, 0, 1, 1]
    assert np.array_equal(raw("-s", 5), raw())


@pytest.mark.parametrize(
    ("arguments", "text", "status", "message"),
    [
        (["--phoneme_silence", ",", "0.2"], TEXT, 2, "not supported"),
        (["--pitch", "2"], TEXT, 2, "unrecognized"),
        (["-m", "gone.onnx"], TEXT, 1, "no model file"),
        (["-m", "en_US-lessac-medium", "--update-voices"], TEXT, 1, "edgetts voices pull"),
        (["-m", "ar_JO-tiny-low", "--tashkeel_model", "t.ort"], TEXT, 1, "vowel marks"),
        (["-m", "en_US-trio-low", "-s", "3"], TEXT, 1, "no speaker"),
        (["-c", "gone.json"], TEXT, 1, "gone.json is missing"),
        (["-i", "a.txt", "Hello"], TEXT, 2, "not both"),
        (["-i", "./kept.wav"], TEXT, 2, "would replace the text"),
        (["--json-input"], r'{"text": "Hi", "output_file": "\u0000"}', 1, "another name"),
        (["--length-scale", "0"], TEXT, 1, "length_scale"),
        (["--noise-scale", "nan"], TEXT, 1, "noise_scale"),
        (["--json-input"], TEXT, 1, "write each line like"),
        (["--json-input"], '{"text": 1}', 1, "text must be"),
        ([], "\n", 1, "no text"),
    ],
)
def test_what_cannot_be_done_is_refused(piper, model, arguments, text, status, message):
    Path("kept.wav").write_text("kept")
    usual = ["-m", model, "--data-dir", model.parent, "-f", "kept.wav"]
    assert message in piper(*usual, *arguments, text=text, status=status).err.decode()
    assert Path("kept.wav").read_text() == "kept"


def test_a_voices_json_is_not_taken_for_its_model(piper, model):
    assert b"Give -m the .onnx file" in piper("-m", f"{model}.json", status=1).err


def test_a_file_that_will_not_hold_every_line_draws_one_warning(piper, model, caplog):
    piper("-m", model, "-f", "a.wav", "--json-input", text='{"text": "Hi."}\n' * 3)
    piper("-m", model, "-f", "b.wav", "-d", "out")
    assert [caplog.text.count(each) for each in ("replaces a.wav", "b.wav is not written")] == [1, 1]


@pytest.fixture
def program(tmp_path):
    """What pip installs as `edgetts`."""
    path = tmp_path / "edgetts"
    path.write_text(f"#!{sys.executable}\nfrom edge_tts.cli.main import main\nraise SystemExit(main())\n")
    path.chmod(0o755)
    return path


def test_a_link_named_piper_answers_each_line_before_the_next_is_sent(program, model):
    Path("piper").symlink_to(program)
    pipe = subprocess.PIPE
    command = ["./piper", "-m", model, "-d", "out", "--json-input", "-q", "--espeak_data", "data"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        for fields in ({}, {"output_file": "named.wav"}, {}):
            print(json.dumps({"text": TEXT, **fields}), file=process.stdin, flush=True)
            name = process.stdout.readline().strip()
            assert (name == "named.wav") == bool(fields)
            assert len(samples_of(name)) > RATE
        assert process.communicate() == ("", "")
    assert process.returncode == 0


@pytest.mark.parametrize(("sink", "written"), [("heard.wav", "heard.wav"), ("edgetts/x.wav", "output.wav")])
def test_with_no_output_it_plays_or_else_writes_output_wav(program, model, monkeypatch, sink, written):
    monkeypatch.setenv("EDGETTS_AUDIO_FILE", sink)
    subprocess.run(
        [program, "piper", "-m", model], input=b"Hello there.\nHi.", stdout=subprocess.DEVNULL, check=True
    )
    assert [path.name for path in Path().glob("*.wav")] == [written]
    assert np.count_nonzero(samples_of(written)) > RATE  # both lines


@pytest.mark.parametrize("wrapper", ["systemd/edgetts", "script/run"])
def test_a_link_to_a_wrapper_passes_on_the_command_and_the_text(tmp_path, wrapper):
    """On copies, around programs that only echo."""
    clone = tmp_path / "clone"
    scripts = {
        ".venv/bin/python": '#!/bin/sh\necho "$@"; cat\n',
        "script/setup": "#!/bin/sh\ncat >/dev/null\n",
        wrapper: (ROOT / wrapper)
        .read_text()
        .replace("/opt/edgetts/current/bin/edgetts", f"{clone}/.venv/bin/python")
        .replace("/var/lib/edgetts", str(clone))
        .replace("/etc/edgetts", str(clone)),
    }
    for name, text in scripts.items():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(text)
        (clone / name).chmod(0o755)
    (clone / "sites").mkdir()
    (tmp_path / "piper").symlink_to(clone / wrapper)
    printed = subprocess.check_output(["./piper", "-m", "x.onnx"], input="Hello.", text=True)
    assert printed.endswith("piper -m x.onnx\nHello.")
