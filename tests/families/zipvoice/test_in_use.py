"""It speaks wherever it is named, and nowhere else."""

import http.server
import io
import json
import threading
import time

import pytest
import soundfile

from edge_tts.cli.doctor.voices import check_choices, check_files
from edge_tts.cli.main import main
from edge_tts.config import load_config
from edge_tts.errors import VoiceError
from edge_tts.families.zipvoice import family
from edge_tts.families.zipvoice.engine import FlowEngine
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from hwprobe import probe
from tests.support.broker import wait_for
from tests.support.home import Home
from tests.support.listeners import Listeners
from tests.support.loudness import lufs
from tests.support.runtimes import joined, runtime_for, speak
from tests.support.tiny_piper import write_tiny_piper
from tests.support.tiny_zipvoice import RATE, write_tiny_zipvoice
from tests.voices.test_pull import Hub

TEXT = "The door is open, 请关门。"
OTHER = "en_US-tiny-low"

# Sampling takes 4 s, while the limits allow 2 s without a sign of life.
SLOW_BOARD = """
import time
from edge_tts.families.zipvoice.engine import FlowEngine
from edge_tts.synthesis import limits
limits._LOADING_S, limits._SLACK, windows = 2, 0, FlowEngine._windows
def slowly(*arguments):
    for window in windows(*arguments):
        time.sleep(0.45)
        yield window
FlowEngine._windows = slowly
"""


@pytest.fixture
def mum(models, add):
    write_tiny_zipvoice(models / "distill")
    assert add() == 0


@pytest.fixture
def slow_steps(monkeypatch):
    """Lists the steps that were taken."""
    steps, windows = [], FlowEngine._windows

    def slowly(*arguments):
        for window in windows(*arguments):
            steps.append(window)
            time.sleep(0.2)
            yield window

    monkeypatch.setattr(FlowEngine, "_windows", slowly)
    return steps


def test_alone_it_is_still_no_default(mum, tmp_path, capsys):
    for command in (["say", TEXT, "-o", str(tmp_path / "a.wav")], ["tune"]):
        assert main(command) == 2
        error = capsys.readouterr().err
        assert "mum is slow" in error
        assert "--voice" in error


def test_it_takes_no_language_from_the_other_voices(models, mum):
    write_tiny_piper(models)
    with runtime_for(models) as runtime:
        assert [voice.name for voice in runtime.selector.residents()] == [OTHER]
        assert not runtime.selector.has_voice_for("zh")


def test_commands_speak_with_it_when_it_is_named(mum, tmp_path, capsys):
    assert main(["say", TEXT, "--voice", "mum", "-o", str(tmp_path / "a.wav")]) == 0
    assert lufs(*soundfile.read(tmp_path / "a.wav")) == pytest.approx(-19, abs=1)
    (tmp_path / "menu.csv").write_text(f'name,text\ndoor,"{TEXT}"\n')
    assert (
        main(["prompts", str(tmp_path / "menu.csv"), "--voice", "mum", "-o", str(tmp_path / "sounds")]) == 0
    )
    assert soundfile.read(tmp_path / "sounds/door.wav")[0].std() == pytest.approx(10 ** (-19 / 20), rel=0.1)
    (tmp_path / "phrases.txt").write_text("Dinner is ready.\n")
    capsys.readouterr()
    assert main(["cache", "warm", str(tmp_path / "phrases.txt"), "--voice", "mum", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["pinned"]["entries"] == 1
    assert main(["tune", "--voice", "mum", "--seconds", "1"]) == 0


@pytest.mark.parametrize("keys", [{"voice__default": "mum"}, {"voice__by_language": {"zh": "mum"}}])
def test_the_config_may_name_it(models, mum, keys):
    with runtime_for(models, **keys) as runtime:
        runtime.warm()
        for text in ("请关门。", "Close the door."):
            assert {chunk.sample_rate for chunk in speak(runtime, text)} == {RATE}


def test_it_serves_http_and_other_boards(models, mum, tmp_path, tiny_models, slow_steps):
    write_tiny_piper(models)
    with Listeners(tmp_path, models) as server:
        answer = server.post("/v1/audio/speech", {"input": TEXT, "voice": "mum", "response_format": "wav"})
        assert lufs(*soundfile.read(io.BytesIO(answer.body))) == pytest.approx(-19, abs=1)
        upstream = {"offload__upstreams": [f"127.0.0.1:{server.wyoming_port}"], "offload__timeout_s": 1}
        with runtime_for(tiny_models, **upstream) as board:
            wait_for(board.selector.upstreams.voices, "the server's voices")
            job = board.start(SynthesisOptions("mum"), "It takes longer than the timeout.")
            assert lufs(joined(job), RATE) == pytest.approx(-19, abs=1)
            assert not job.fell_back
            with pytest.raises(VoiceError, match="mum is slow"):
                board.default_voice("zh")


def test_live_speech_comes_between_its_steps(models, mum, slow_steps):
    write_tiny_piper(models)
    with runtime_for(models) as runtime:
        runtime.warm()
        job = runtime.start(SynthesisOptions("mum", urgency=Urgency.FILE), "The door is open.")
        wait_for(lambda: slow_steps, "its first step")
        speak(runtime, "Hello.")
        assert not any(map(len, slow_steps))
        assert len(joined(job)) > RATE / 2


def test_long_sampling_does_not_pass_for_stuck(models, mum, tmp_path):
    write_tiny_piper(models)
    with Home(
        tmp_path, models, {"hermes.site_ids": ["den"], "hermes.output": "playBytes"}, prelude=SLOW_BOARD
    ) as home:
        assert home.speak("Hi.", voice="mum")["state"] == "finished"
        request = {"text": "Bye.", "lang": "mum", "siteId": "den", "id": "slow"}
        home.client.publish("hermes/tts/say", json.dumps(request))
        played, failed = "hermes/audioServer/den/playBytes/slow", "hermes/error/tts"
        wait_for(lambda: home.client.on(played) or home.client.on(failed), "an answer")
        assert not home.client.on(failed)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    class Hosts(Hub):
        def do_HEAD(self):  # noqa: N802
            # The vocoder's host states no checksum
            self.send_error(405) if self.path == "/vocoder" else super().do_HEAD()

    files = {path.name: path.read_bytes() for path in write_tiny_zipvoice(tmp_path / "published").iterdir()}
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hosts) as server:
        server.served, server.cut_at, server.resumes, server.stated = [], None, True, None
        server.is_xet, server.refusals = False, []
        server.files = {"/vocoder": files.pop("vocos_24khz.onnx")}
        server.files |= {f"/k2-fsa/ZipVoice/resolve/main/zipvoice_distill/{n}": f for n, f in files.items()}
        monkeypatch.setenv("HF_ENDPOINT", url := f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setitem(family._hub(), "vocoder_url", f"{url}/vocoder")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_model_is_pulled_and_mended(models, hub, add, tmp_path, capsys):
    assert main(["voices", "pull", "zipvoice-distill-int8"]) == 0
    assert "edgetts voices add" in capsys.readouterr().out
    assert main(["voices", "--json"]) == 0
    installed = [each["name"] for each in json.loads(capsys.readouterr().out) if each["installed"]]
    assert installed == ["zipvoice-distill-int8"]
    say = ["say", "Hello.", "-o", str(tmp_path / "a.wav"), "--voice"]
    assert main([*say, "zipvoice-distill-int8"]) == 2
    assert "is a model, not a voice" in capsys.readouterr().err
    assert add() == 0
    (models / "zipvoice/zipvoice-distill/fm_decoder_int8.onnx").write_bytes(b"rot")
    assert main([*say, "mum"]) == 1
    assert "`edgetts voices pull zipvoice-distill-int8`" in capsys.readouterr().err
    assert main(["voices", "pull", "zipvoice-distill"]) == main([*say, "mum"]) == 0


def test_a_vocoder_that_cannot_be_fetched_may_be_brought(models, hub, capsys):
    vocoder = hub.files.pop("/vocoder")
    assert main(["voices", "pull", "zipvoice-distill"]) == 1
    assert f"save it as {models}/zipvoice/vocos_24khz.onnx" in capsys.readouterr().err
    (models / "zipvoice/vocos_24khz.onnx").write_bytes(vocoder)
    assert main(["voices", "pull", "zipvoice-distill"]) == 0


def test_the_doctor_finds_nothing_new_unless_a_part_is_missing(models, add):
    def complaints():
        config = load_config(None)
        findings = [*check_files(config), *check_choices(config, probe(), {})]
        return [each.message for each in findings if each.status != "ok" and "'zh'" not in each.message]

    models.mkdir()
    write_tiny_piper(models)
    write_tiny_zipvoice(models / "distill")
    assert complaints() == []
    assert add() == 0
    assert complaints() == []
    (models / "distill/vocos_24khz.onnx").unlink()
    assert "vocos_24khz.onnx" in complaints()[0]
