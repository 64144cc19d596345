"""`edgetts say`, and speech-dispatcher through it, beside a running service."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from edge_tts.config import load_config
from edge_tts.daemon.site_lock import _address, sound_digest
from edge_tts.files import shipped
from tests.support.broker import PATIENCE_S, wait_for
from tests.support.home import ENDLESS, SHORT, Home


@pytest.fixture(scope="module")
def home(tmp_path_factory, tiny_models):
    settings = {"speaker.chime": "ding", "speaker.log_text": True}
    with Home(tmp_path_factory.mktemp("say"), tiny_models, settings) as home:
        yield home


def environment(home, **more):
    return home.service.environment | {"EDGETTS_CONFIG": str(home.service.config_file)} | more


def say(home, *arguments, **more):
    command = [sys.executable, "-X", "importtime", "-m", "edge_tts", "say", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stderr": home.service.folder.joinpath("said").open("w")}
    with pipes["stderr"]:
        return subprocess.Popen(command, env=environment(home, **more), text=True, **pipes)


def ended(home, process, text=""):
    process.communicate(text, PATIENCE_S)
    return process.returncode, home.service.folder.joinpath("said").read_text()


def next_event(home, since, state):
    return wait_for(
        lambda: [e for e in home.client.events() if e["at"] > since and e["state"] == state], state
    )[0]


def test_it_waits_its_turn_and_loads_no_model(home):
    home.occupy("first")
    began = time.monotonic()
    process = say(home, SHORT)
    name = next_event(home, began, "queued")["id"]
    assert process.poll() is None
    home.client.publish("/stop", {"id": "first"})
    status, log = ended(home, process)
    assert (status, home.client.outcome(name)["state"]) == (0, "finished")
    assert "numpy" not in log
    assert "onnxruntime" not in log


def test_a_pipe_is_spoken_as_it_comes_and_ending_the_command_stops_it(home):
    began, process = time.monotonic(), say(home)
    process.stdin.write(ENDLESS[:900])
    process.stdin.flush()
    name = next_event(home, began, "started")["id"]
    process.kill()
    ended(home, process)
    assert home.client.outcome(name)["reason"] == "stop"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["Hi.", "--voice", "nobody"], 2, "no voice 'nobody'"),
        (["🙂"], 2, "nothing that can be pronounced"),
        ([], 2, "The text is empty"),
        (["Hi. 你好。"], 1, "missing from the audio: 1"),
        (["Hi Дмитрий."], 0, "Could not pronounce: 'Дмитрий'"),
    ],
)
def test_it_ends_as_it_would_without_the_service(home, arguments, status, message):
    actual, log = ended(home, say(home, *arguments))
    assert (actual, message in log) == (status, True)


def test_mute_is_reported(home):
    home.client.publish("/mute/set", "true")
    home.client.wait_until("/mute", "true")
    status, log = ended(home, say(home, SHORT))
    home.client.publish("/mute/set", "false")
    home.client.wait_until("/mute", "false")
    assert (status, "The speaker is muted" in log) == (1, True)


def test_another_output_is_not_the_services(home, tmp_path):
    seen = len(home.client.events())
    assert ended(home, say(home, SHORT, EDGETTS_AUDIO_FILE=str(tmp_path / "own.wav")))[0] == 0
    assert (tmp_path / "own.wav").stat().st_size > 1000
    assert len(home.client.events()) == seen


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another account")
def test_another_account_is_not_let_in(home):
    config = load_config(home.service.config_file)
    address, answers = _address(config), []
    for account in (0, 54321):
        with socket.socket(socket.AF_UNIX) as connection:
            os.seteuid(account)
            try:
                connection.connect(address)
            finally:
                os.seteuid(0)
            connection.sendall(f"say {sound_digest(config)}\n".encode())
            answers.append(connection.recv(100))
    assert answers == [b"ready\n", b""]


def test_spd_say_speaks_text_as_text_at_its_rate_and_cancels(home, tmp_path):
    (modules := tmp_path / "speech-dispatcher/modules").mkdir(parents=True)
    shutil.copy(shipped("speech-dispatcher/edgetts-generic.conf"), modules)
    (modules.parent / "speechd.conf").write_text(
        f'AudioOutputMethod "alsa"\nAudioALSADevice "null"\nLogDir "{tmp_path}"\n'
    )
    address, path = tmp_path / "socket", f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = environment(
        home,
        PATH=path,
        XDG_CONFIG_HOME=str(tmp_path),
        XDG_RUNTIME_DIR=str(tmp_path),
        SPEECHD_ADDRESS=f"unix_socket:{address}",
    )
    command = ["speech-dispatcher", "-s", "-t", "0", "-S", address, "-P", tmp_path / "pid"]

    def spd_say(*arguments):
        began = time.monotonic()
        subprocess.run(
            ["spd-say", "-o", "edgetts-generic", *arguments],
            env=env,
            check=True,
            timeout=PATIENCE_S,
            cwd=tmp_path,
        )
        return began

    with subprocess.Popen(command, env=env, cwd=tmp_path) as server:
        try:
            wait_for(address.exists, "speech-dispatcher")
            text = "-It's $RATE `touch x` $(touch x) \\n 21.5°C. Dr. Lee 你好."
            spd_say("--wait", "--", text)
            assert repr(text) in home.service.log
            assert not (tmp_path / "x").exists()
            spd_say("--wait", "--language", "en_US", "你好, café.")
            assert repr("你好, café.") in home.service.log
            seconds = [
                home.card.audible_s(spd_say("--wait", "--rate", rate, "One two.")) for rate in ("0", "-60")
            ]
            assert seconds == pytest.approx(
                [sum(home.sentence_seconds("One two.", speed)) for speed in (1, 0.55)], abs=0.05
            )
            name = next_event(home, spd_say(ENDLESS[:900]), "started")["id"]
            spd_say("--cancel")
            assert home.client.outcome(name)["reason"] == "stop"
        finally:
            server.terminate()
