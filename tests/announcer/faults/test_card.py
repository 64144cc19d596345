"""A sound card that is busy, unplugged, starved or hung."""

import contextlib
import os
import select
import signal
import socket
import time

import numpy as np
import pytest

from tests.support.broker import wait_for
from tests.support.home import SHORT, SPOKEN, Home
from tests.support.service_process import ServiceProcess


def test_a_card_that_is_busy_unplugged_or_runs_dry(tmp_path, tiny_models):
    text = "First. Then a second sentence."
    with Home(tmp_path, tiny_models, {"audio.retry_s": 60}, started=False) as home:
        card, client = home.card, home.client
        first, second = home.sentence_seconds(text)
        card.set_fault("busy")
        home.start()
        assert "is busy" in home.service.log
        client.say(SHORT, id="patient")
        client.event("patient", "queued")
        assert client.health()["busy"]
        assert not card.blocks()
        card.set_fault("busy", False)
        assert client.outcome("patient")["state"] == "finished"

        began = time.monotonic()
        client.say(text, id="replugged")
        home.wait_for_sound(first + 0.1, since=began)
        card.set_fault("unplugged")
        home.service.wait_for_log("No such device")
        replugged = time.monotonic()
        card.set_fault("unplugged", False)
        client.outcome("replugged")
        assert client.states("replugged") == SPOKEN
        assert card.audible_s(since=replugged) == pytest.approx(second, abs=0.05)

        began, underruns = time.monotonic(), client.health()["underruns"]
        client.say(text, id="starved")
        home.wait_for_sound(first + 0.1, since=began)
        os.kill(home.service.pid, signal.SIGSTOP)
        time.sleep(0.4)  # longer than the largest buffer
        os.kill(home.service.pid, signal.SIGCONT)
        assert client.outcome("starved")["state"] == "finished"
        assert client.health()["underruns"] > underruns
        assert card.audible_s(since=began) == pytest.approx(first + second, abs=0.05)
        # The block that met the underrun, 160 samples, was written again.
        assert np.count_nonzero(card.samples(since=began)) > (first + second) * 16000 - 40

        assert home.service.reload({"audio.retry_s": 0.2})
        card.set_fault("unplugged")
        outcome = home.speak()
        assert (outcome["state"], outcome["reason"]) == ("failed", "audio_error")
        assert "audio.device" in outcome["error"]
        assert client.health()["problems"] == [outcome["error"]]
        card.set_fault("unplugged", False)
        assert home.speak()["state"] == "finished"
        assert client.health()["problems"] == []


def test_a_card_that_hangs_at_the_start_is_not_given_more_time(tmp_path, tiny_models):
    hanging_card = """
import time
from edge_tts.audio.playback import device
device.DEVICE_LIMIT_S, device.open_output = 0.1, lambda *_: time.sleep(600)
"""
    service = ServiceProcess(tmp_path, tiny_models, prelude=hanging_card)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, contextlib.ExitStack() as stack:
        systemd.bind(f"\0edgetts-test-{os.getpid()}")
        service.environment["NOTIFY_SOCKET"] = f"@edgetts-test-{os.getpid()}"
        service.start(wait=False)
        stack.callback(service.kill)
        wait_for(lambda: "stuck" in service.command("health").stdout, "health to notice")
        while select.select([systemd], [], [], 0)[0]:
            systemd.recv(100)
        assert not select.select([systemd], [], [], 1.5)[0]
