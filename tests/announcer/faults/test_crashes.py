"""A process that dies: what is kept, what is repeated, and what is given up."""

import signal
import time

import pytest

from tests.support.broker import PATIENCE_S, wait_for
from tests.support.home import SHORT, SPOKEN, Home, distinct


def test_kill_9_with_requests_queued(tmp_path, tiny_models):
    playing = "The first one. Here is the second sentence of it."
    with Home(tmp_path, tiny_models) as home:
        first, second = home.sentence_seconds(playing)
        (short,) = home.sentence_seconds(SHORT)
        home.speak(id="before")
        began = time.monotonic()
        home.client.say(playing, id="playing")
        for name in "abc":
            home.client.say(SHORT, id=name)
        home.client.say(SHORT, id="brief", ttl=first + second - 0.5)
        home.client.event("brief", "queued")
        home.wait_for_sound(first + 0.1, since=began)
        home.settle()
        home.stop(signal.SIGKILL)
        killed = time.monotonic()
        home.start()

        assert home.client.outcome("c")["state"] == "finished"
        for name in ("before", "playing", *"abc"):
            assert distinct(home.client.states(name)) == SPOKEN
        assert home.client.outcome("brief")["state"] == "expired"
        assert home.card.audible_s(since=killed) == pytest.approx(second + 3 * short, abs=0.15)


_POISON = """
import os
from edge_tts.synthesis.runtime import Runtime
start = Runtime.start
def poisoned(self, speech, text=None):
    return os._exit(70) if text == "Poison." else start(self, speech, text)
Runtime.start = poisoned
"""


@pytest.mark.parametrize("when", ["on arrival", "ahead of its turn", "at its turn"])
def test_a_request_that_crashes_it_twice_is_failed(tmp_path, tiny_models, when):
    with Home(tmp_path, tiny_models, prelude=_POISON) as home:
        client = home.client
        if when != "on arrival":
            home.occupy()
        if when == "ahead of its turn":
            client.say("This one is soon made, and is then heard for long", id="innocent", speed=0.25)
        client.say("Poison.", id="poison")
        client.say(SHORT, id="last")
        if when != "on arrival":
            client.event("last", "queued")
            client.publish("/stop", {"id": "endless"})
        crashes = 0

        def restart_until_spoken():
            nonlocal crashes
            if home.service.process.poll() is not None:
                crashes += 1
                client.publish("/stop", {"id": "innocent"})
                home.service.start(wait=False)
            return crashes > 3 or "finished" in client.states("last")

        wait_for(restart_until_spoken, "the request behind it", timeout=3 * PATIENCE_S)
        # Playback does not wait for the journal, so a first attempt at its turn may leave no trace.
        assert crashes in ((2, 3) if when == "at its turn" else (2,))
        assert client.outcome("poison")["reason"] == "crashed"
        if when == "ahead of its turn":
            assert client.outcome("innocent")["state"] != "failed"


def test_a_redelivery_is_not_acted_on_again(tmp_path, tiny_models):
    deaf = tmp_path / "deaf"
    lose_acknowledgements = f"""
import os, paho.mqtt.client as paho
ack = paho.Client.ack
paho.Client.ack = lambda *args: None if os.path.exists({str(deaf)!r}) else ack(*args)
"""
    with Home(tmp_path, tiny_models, prelude=lose_acknowledgements) as home:
        deaf.touch()
        home.client.publish("/say", SHORT)  # without an id to know it by
        wait_for(lambda: "finished" in [each["state"] for each in home.client.events()], "the outcome")
        home.client.publish("/mute/set", "true")
        assert home.speak(id="refused")["reason"] == "muted"
        home.client.publish("/mute/set", "false")
        home.client.publish("/stop", "all")
        home.occupy("after-stop")
        home.stop(signal.SIGKILL)
        deaf.unlink()
        home.start()
        home.settle()
        assert len({each["id"] for each in home.client.events() if each["state"] == "queued"}) == 2
        assert distinct(home.client.states("refused")) == ["rejected"]
        assert distinct(home.client.states("after-stop")) == ["queued", "started"]
