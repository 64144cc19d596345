"""The service as a process: its lock, its signals, systemd, health, and the whole path with real voices."""

import json
import signal
import socket
import time

import numpy as np
import pytest

from edge_tts.audio.leveller import STANDARD_LUFS
from edge_tts.daemon.deep_check import defect
from tests.support.broker import PATIENCE_S, free_port, wait_for
from tests.support.home import SHORT, Home
from tests.support.loudness import lufs
from tests.support.service_process import ServiceProcess

MIXED = "洗衣机洗好了, please take the clothes out."

# Piper draws new noise for each rendering, which moves a short sentence's level by a decibel or so.
_SEEDED = """
from edge_tts.families.piper import streamed
prior, scales = streamed.Prior, streamed.scales
streamed.Prior = lambda *args: prior(*args, seed=0)
streamed.scales = lambda *args: (*scales(*args)[:2], 0.0)
"""


@pytest.mark.real_models
def test_the_whole_path_with_piper_and_kokoro(tmp_path, real_models):
    voices = {"voice.by_language.en": "en_US-ljspeech-medium", "voice.by_language.zh": "zf_xiaoxiao"}
    with Home(tmp_path, real_models, voices, prelude=_SEEDED) as home:
        assert "Try: mosquitto_pub" in home.service.log
        for text, least_s in [(MIXED, 2.0), ("Please take the clothes out.", 1.0)]:
            began, seen = time.monotonic(), len(home.client.events())
            home.client.publish("edgetts/all/say", text, qos=0)
            name = wait_for(lambda seen=seen: home.client.events()[seen:], "queued")[0]["id"]
            assert home.client.outcome(name, timeout=5 * PATIENCE_S)["state"] == "finished"
            samples, rate = home.card.samples(since=began), home.card.blocks(since=began)[0].rate
            assert least_s < home.card.audible_s(since=began) < 2.5 * least_s
            assert defect(np.trim_zeros(samples), rate) is None
            assert np.abs(samples).max() < 0.96
            assert lufs(samples, rate) == pytest.approx(STANDARD_LUFS, abs=1.5)
        health = home.service.command("health", "--deep", "--json")
        assert (health.returncode, json.loads(health.stdout)["deep"]["ok"]) == (0, True)


def test_online_comes_after_the_ports_open(tmp_path, tiny_models):
    slow_listeners = """
import asyncio
from edge_tts.frontends.shared.listener import Listener
start = Listener.start
async def slowly(*args):
    await asyncio.sleep(0.15)
    return await start(*args)
Listener.start = slowly
"""
    ports = {"http.listen": free_port(), "wyoming.listen": free_port()}
    settings = {key: f"127.0.0.1:{port}" for key, port in ports.items()}
    with Home(tmp_path, tiny_models, settings, prelude=slow_listeners, started=False) as home:
        home.service.start(wait=False)
        home.client.wait_until("/status", "online")
        assert all(address in home.service.log for address in settings.values())


def test_sigterm_finishes_the_sentence_and_keeps_the_rest(tmp_path, tiny_models):
    text = "This sentence is finished before it stops. This one is kept."
    with Home(tmp_path, tiny_models) as home:
        first, second = home.sentence_seconds(text)
        home.client.say(text, id="long")
        home.client.say(SHORT, id="short")
        home.client.event("short", "queued")
        home.client.event("long", "started")
        assert home.stop() == 0
        assert home.card.audible_s() == pytest.approx(first, abs=0.04)
        assert home.client.states("long") == ["queued", "started"]
        assert json.loads(home.client.on("/health")[-1].payload)["alive"] is False
        health = home.service.command("health")
        assert (health.returncode, "No service runs" in health.stdout) == (1, True)

        restarted = time.monotonic()
        home.start()
        home.client.outcome("short")
        assert home.client.states("long") == home.client.states("short") == ["queued", "started", "finished"]
        rest = second + sum(home.sentence_seconds(SHORT))
        assert home.card.audible_s(since=restarted) == pytest.approx(rest, abs=0.06)


def test_one_instance_per_site_and_a_warning_about_another_board(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        home.service.environment["EDGETTS_MODELS_DIR"] = str(tmp_path / "none")  # it must not get that far
        second = home.service.command("serve")
        assert (second.returncode, "already being served" in second.stderr) == (1, True)
        assert home.service.command("health").returncode == 0

        with ServiceProcess(tmp_path / "other-board", tiny_models, broker=home.broker) as other:
            for service in (home.service, other):
                service.wait_for_log("Another board also uses the site 'hall'")
            home.settle()
            died = time.monotonic()
        wait_for(lambda: len(home.client.on("/status", since=died)) >= 2, "its will, and the correction")
        home.client.wait_until("/status", "online")


_STUCK = """
import os, time
from edge_tts.audio.playback.outputs import AlsaOutput
from edge_tts.synthesis import limits
from edge_tts.synthesis.reading import Reader
from edge_tts.synthesis.rendering import Renderer
limits.DEVICE_LIMIT_S, limits._LOADING_S, limits._SLACK = 1.5, 1.5, 0

def hang(name):
    while os.path.exists(f"{FOLDER}/{name}"):
        time.sleep(0.01)

write, read, render = AlsaOutput.write, Reader.read, Renderer._render_piece
Reader.read = lambda *args: hang("reading") or read(*args)
AlsaOutput.write = lambda *args: hang("player") or write(*args)
Renderer._render_piece = lambda self, job, begin, *rest: render(
    self, job, lambda *args: hang("synthesis") or begin(*args), *rest
)
"""


def test_systemd_hears_of_readiness_and_nothing_more_from_a_stuck_service(tmp_path, tiny_models):
    def news():
        messages = []
        while True:
            try:
                messages.append(systemd.recv(256, socket.MSG_DONTWAIT).decode())
            except BlockingIOError:
                return messages

    prelude = f"FOLDER = {str(tmp_path)!r}{_STUCK}"
    with (
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
        Home(tmp_path, tiny_models, prelude=prelude, started=False) as home,
    ):
        systemd.bind("")  # the kernel picks a free abstract name
        home.service.environment["NOTIFY_SOCKET"] = "@" + systemd.getsockname()[1:].decode()
        home.service.start(wait=False)
        wait_for(lambda: "READY=1" in news(), "readiness")
        home.client.wait_until("/status", "online")
        for part, reason in [("reading", "timeout"), ("synthesis", "timeout"), ("player", "audio_error")]:
            wait_for(lambda: "WATCHDOG=1" in news(), "a sign of life")
            (tmp_path / part).touch()
            assert home.speak(f"Stuck {part}")["reason"] == reason
            wait_for(lambda: not home.client.health()["alive"], "health to notice")
            news()
            began = time.monotonic()
            health = home.service.command("health")
            assert (health.returncode, "stuck" in health.stdout) == (1, True)
            time.sleep(max(0, began + 1.2 - time.monotonic()))
            assert news() == []
            (tmp_path / part).unlink()
        wait_for(lambda: home.client.health()["alive"], "recovery")
        assert home.speak()["state"] == "finished"
        assert "noise" in home.client.health("deep")["deep"]["error"]  # the tiny voice only beeps
        news()
        assert home.stop(signal.SIGINT) == 0
        assert "STOPPING=1" in news()


def test_requests_wait_for_the_restart_of_a_stuck_player(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, prelude=f"FOLDER = {str(tmp_path)!r}{_STUCK}") as home:
        (tmp_path / "player").touch()
        assert home.speak("Stuck.")["reason"] == "audio_error"
        home.client.say("Kept.", id="kept")
        time.sleep(2.5)  # the queue is reviewed every second
        assert home.client.health()["queue_len"] == 1
        home.service.kill()
        (tmp_path / "player").unlink()
        home.start()
        assert home.client.outcome("kept")["state"] == "finished"


_HOT = """
import hwprobe
from edge_tts.synthesis.runtime import Runtime
hwprobe.thermal = lambda: hwprobe.Thermal(83.5, True, False)
set_throttled = Runtime.set_throttled
Runtime.set_throttled = lambda self, hot: print("throttled:", hot, flush=True) or set_throttled(self, hot)
"""


def test_a_hot_board_shows_in_health_and_keeps_its_voice(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, prelude=_HOT) as home:
        home.service.wait_for_log("throttled: True")
        health = home.client.health()
        assert (health["temperature_c"], health["throttled"]) == (83.5, True)
        assert home.speak()["state"] == "finished"
        assert {each.payload for each in home.client.on("/voice")} == {b"en_US-tiny-low"}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"speaker.quiet_hours": "night"}, "22:00-07:00"),
        ({"mqtt.host": "mqtt://me:secret@broker"}, "bare name"),
        ({"mqtt.username": "me", "mqtt.password_file": "absent"}, "mqtt.password_file"),
        ({"mqtt.ca_file": "absent"}, "mqtt.ca_file"),
    ],
)
def test_a_bad_config_is_one_clear_line(tmp_path, tiny_models, settings, named):
    result = ServiceProcess(tmp_path, tiny_models, settings).command("serve")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert named in result.stderr
    assert "secret" not in result.stderr
