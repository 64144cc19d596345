"""An alarm always makes a sound, and nothing is left out without a word."""

import json
import subprocess
import time

import pytest

from tests.support.broker import wait_for
from tests.support.home import SHORT, Home
from tests.support.paced_alsa import PacedCard


@pytest.fixture(scope="module")
def home(tmp_path_factory, tiny_models):
    folder = tmp_path_factory.mktemp("alarms")
    (folder / "list.txt").write_text("It is {0...9}.")
    settings = {
        "groups": ["upstairs"],
        "audio.file": folder / "heard.wav",
        "cache.phrases": [folder / "list.txt"],
    }
    with Home(folder, tiny_models, settings) as home:
        home.heard = folder / "heard.wav"
        yield home


def sounded(home, topic, payload):
    """The outcome, and the seconds of sound."""
    size, seen = home.heard.stat().st_size, len(home.client.events())
    home.client.publish(topic, payload)
    outcome = home.client.outcome(wait_for(lambda: home.client.events()[seen:], "an event")[0]["id"])
    return outcome, (home.heard.stat().st_size - size) / 32_000


CHIME_S, SHORT_S = 1.05, 0.3


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"voice": "nobody"}, "voice was ignored"),
        ({"chime": "gong"}, "chime was ignored"),
        ({"volume": 80}, "volume was ignored"),
        ({"lang": "fr"}, "'fr'"),
        ({"text": "Hi 厨房"}, "edgetts voices pull"),
    ],
)
def test_an_alarm_with_a_fault_chimes_speaks_and_says_what_was_wrong(home, fields, warning):
    outcome, seconds = sounded(home, "/say", {"text": SHORT, "priority": "ALARM", "speed": "1.0"} | fields)
    assert outcome["state"] == "finished"
    assert warning in outcome["warnings"][0]
    assert seconds == pytest.approx(CHIME_S + SHORT_S, abs=0.1)


@pytest.mark.parametrize(
    "payload", ["着火了", "...", b"\xff\xfe", {"chime": False}, {"text": "着火了", "chime": False}], ids=str
)
def test_an_alarm_with_nothing_to_say_chimes(home, payload):
    outcome, seconds = sounded(home, "edgetts/all/alarm", payload)
    assert outcome["state"] == "finished"
    assert outcome["warnings"]
    assert seconds == pytest.approx(CHIME_S, abs=0.02)


def test_groups_take_the_controls_and_the_alarm_topic_overrules_them(home):
    home.client.publish("edgetts/upstairs/volume/set", "0.4")
    home.client.wait_until("/volume", "0.4")
    home.client.publish("edgetts/all/mute/set", "true")
    home.client.wait_until("/mute", "true")
    assert (
        sounded(home, "edgetts/upstairs/alarm", {"text": SHORT, "priority": "low"})[0]["state"] == "finished"
    )
    home.client.publish("edgetts/upstairs/mute/set", "false")
    home.client.wait_until("/mute", "false")


def test_what_was_left_out_is_in_the_event_and_the_log_has_no_word_of_it(home):
    outcome = home.speak("Call Дмитрий now. 客厅 is on. 晚安。", id="mixed", priorty="high")
    assert outcome["state"] == "finished"
    assert [each.strip("。.") for each in outcome["unpronounced"]] == ["Дмитрий", "客厅", "晚安"]
    misspelt, no_voice = outcome["warnings"]
    assert "Did you mean priority?" in misspelt
    assert "edgetts voices pull zf_xiaoxiao" in no_voice
    assert "mixed: Could not pronounce part of the text." in home.service.log
    assert no_voice in home.service.log
    assert not {*"Д客晚"} & {*home.service.log}
    assert not {"warnings", "unpronounced"} & home.speak().keys()


def test_a_broken_phrase_list_is_a_problem(home):
    (problem,) = wait_for(lambda: home.client.health()["problems"], "the problem")
    assert "list.txt, line 1" in problem


def test_an_alarm_that_crashes_or_stalls_synthesis_still_chimes(tmp_path, tiny_models):
    poison = """
import os
from edge_tts.announcer.attempt import Attempt
from edge_tts.errors import Error
from edge_tts.synthesis.runtime import Runtime
start = Runtime.start
def poisoned(self, speech, text):
    if text == "Poison.":
        os._exit(70)
    return start(self, speech, None if text == "Stall." else text)  # None: it waits for a text
Runtime.start = poisoned
late = Error("Late.", reason="timeout")
Attempt.overdue = lambda self: not self.synthesised and self.announcement.request.text == "Stall." and late
"""
    with Home(tmp_path, tiny_models, prelude=poison) as home:
        home.client.publish("/alarm", {"text": "Poison.", "id": "alarm", "chime": False})
        for _ in range(2):
            assert home.service.process.wait(60) == 70
            home.service.start(wait=False)
        assert home.client.outcome("alarm")["reason"] == "crashed"
        assert home.card.audible_s() > 0.8
        assert home.speak("Stall.", priority="alarm", chime=False)["reason"] == "timeout"
        assert home.card.audible_s() > 1.6


def test_floods_on_a_stock_broker_while_the_board_is_too_busy_to_read(tmp_path, tiny_models):
    held = tmp_path / "held"
    too_busy = f"""
import os, time
from edge_tts.frontends.mqtt.link import MqttLink
on_message = MqttLink._on_message
def slowly(self, client, _, packet):
    while packet.topic.endswith("/say") and os.path.exists({str(held)!r}):
        time.sleep(0.01)
    on_message(self, client, _, packet)
MqttLink._on_message = slowly
"""

    def flood(*lines):
        where = ["-h", "127.0.0.1", "-p", str(home.broker.port), "-t", "edgetts/hall/say", "-q", "1"]
        subprocess.run(["mosquitto_pub", *where, "-l"], input="\n".join(lines).encode(), check=True)

    home = Home(tmp_path, tiny_models, {"audio.device": "null"}, prelude=too_busy)
    home.broker.settings += "\nmax_queued_messages 1000"
    with home:
        home.client.close()  # it would hear the flood too
        with home.broker.client("edgetts/hall/health", "answers/#") as client:
            held.touch()
            flood(*[" "] * 1500, json.dumps({"text": SHORT, "id": "behind", "priority": "alarm"}))
            client.publish("/alarm", {"text": SHORT, "id": "beside"})
            home.service.wait_for_log("beside: finished")
            held.unlink()
            home.service.wait_for_log("behind: finished")
            assert client.health()["messages_lost"] == 0

            # MQTT 3.1.1 cannot ask for more than the broker's queue holds.
            assert home.service.reload({"mqtt.protocol": "3.1.1"})
            home.service.wait_for_log("Connected to", count=2)
            time.sleep(0.2)
            held.touch()
            flood(*[" "] * 1100)
            held.unlink()
            home.service.wait_for_log("dropped messages from a burst")
            health = client.published_health()
            assert health["messages_lost"] == 2600 - home.service.log.count("rejected") > 0
            assert "max_queued_messages" in health["problems"][0]


def test_the_config_cannot_silence_alarms(tmp_path, tiny_models):
    card = PacedCard(tmp_path / "card")
    with Home(tmp_path, tiny_models, {"speaker.alarm_volume": 0}, card=card) as home:
        assert home.speak(priority="alarm", chime=False)["state"] == "finished"
        assert card.audible_s() == pytest.approx(SHORT_S, abs=0.1)


def test_alarms_and_stops_from_an_outage_keep_their_order(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        for round in range(3):  # the two connections race
            home.stop()
            home.client.publish("/alarm", {"text": "Leak.", "id": f"over{round}", "repeat": True})
            home.client.publish("/stop", "all")
            home.client.publish("/alarm", {"text": "Fire.", "id": f"on{round}"}).wait_for_publish()
            home.start()
            assert home.client.outcome(f"over{round}")["state"] == "stopped"
            assert home.client.outcome(f"on{round}")["state"] == "finished"


def test_an_alarm_from_an_outage_is_no_duplicate_of_one_that_was_stopped_or_says_less(tmp_path, tiny_models):
    stop_once_heard = """
import asyncio
from edge_tts.frontends.mqtt.frontend import MqttFrontend
stop = MqttFrontend._stop_alarms
async def late(self, message):
    while getattr(self._host.announcer.latest("first"), "state", None) != "started":
        await asyncio.sleep(0.01)
    stop(self, message)
MqttFrontend._stop_alarms = late
"""
    with Home(tmp_path, tiny_models, prelude=stop_once_heard) as home:
        home.stop()
        home.client.publish("/alarm", {"text": SHORT, "id": "first"})
        home.client.publish("/stop", {"id": "first"})
        home.client.publish("/alarm", {"text": SHORT, "id": "again"})
        home.client.publish("/alarm", {"text": SHORT, "id": "twice", "repeat": 2, "repeat_every": 0})
        home.start()
        outcomes = [home.client.outcome(name)["state"] for name in ("first", "again", "twice")]
        assert outcomes == ["stopped", "finished", "finished"]
