"""The service against a real Home Assistant, with the manual's automations: script/test-homeassistant."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
import yaml

from edge_tts.audio.leveller import STANDARD_LUFS
from tests.support.broker import PATIENCE_S, free_port, wait_for
from tests.support.decoding import decode
from tests.support.home import Home
from tests.support.listeners import Listeners
from tests.support.loudness import lufs
from tests.system.homeassistant.client import HomeAssistant

HERE = Path(__file__).parent
ENGINE = "tts.edgetts_hall"
SENTENCES = {"en": "The washing machine has finished.", "zh": "洗衣机洗好了，请把衣服拿出来。"}


@pytest.fixture(scope="module")
def home(tmp_path_factory, real_models):
    port = free_port()
    settings = {
        "voice.default": "en_US-ljspeech-medium",
        "voice.by_language.zh": "zf_xiaoxiao",
        "wyoming.listen": f"127.0.0.1:{port}",
    }
    with Home(tmp_path_factory.mktemp("board"), real_models, settings) as home:
        home.wyoming_port = port
        yield home


@pytest.fixture(scope="module")
def hass(tmp_path_factory, home):
    folder, port = tmp_path_factory.mktemp("homeassistant"), free_port()
    configuration = (HERE / "configuration.yaml").read_text().replace("@HA_PORT@", str(port))
    (folder / "configuration.yaml").write_text(configuration)
    shutil.copytree(HERE / "slow_llm", folder / "custom_components/slow_llm")
    printed = re.findall(r"```yaml\n(.*?)```", (HERE.parents[2] / "docs/announcements.md").read_text(), re.S)
    (folder / "automations.yaml").write_text(yaml.safe_dump(list(map(yaml.safe_load, printed))))
    command = [os.environ["HA_PYTHON"], "-P", HERE / "run.py", "-c", folder, "--skip-pip"]
    with (folder / "log").open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            yield _set_up(HomeAssistant(port), home)
        finally:
            process.terminate()
    assert "NOT LOOPBACK" not in (folder / "log").read_text()


def _set_up(hass, home):
    wait_for(lambda: isinstance(hass.http("/api/onboarding"), list), "Home Assistant", 5 * PATIENCE_S)
    hass.log_in()
    wait_for(lambda: hass.http("/api/config").get("state") == "RUNNING", "its start", 2 * PATIENCE_S)
    hass.add_integration("mqtt", broker="127.0.0.1", port=home.broker.port)
    hass.add_integration("wyoming", host="127.0.0.1", port=home.wyoming_port)
    wait_for(lambda: hass.state("binary_sensor.edge_tts_hall_speaking") == "off", "discovery")
    for entity, state in [("binary_sensor.washer_running", "on"), ("sensor.freezer_temperature", "-18")]:
        hass.set_state(entity, state)
    hass.set_state("binary_sensor.kitchen_smoke", "off")
    # An MQTT trigger that was loaded before the integration existed must be attached again.
    for action in ("turn_off", "turn_on"):
        hass.call(f"automation.{action}", entity_id="all")
    time.sleep(2)
    return hass


def speech(hass, folder, message, engine=ENGINE, **more):
    reply = hass.http("/api/tts_get_url", {"engine_id": engine, "message": message, "cache": False} | more)
    (path := folder / "reply.mp3").write_bytes(hass.http(reply["path"]))
    return decode(path, 24000)


def test_the_device_appears_and_takes_a_notification(hass, home):
    assert "Edge TTS hall" in [device["name"] for device in hass.ask("config/device_registry/list")]
    hass.call("notify.send_message", entity_id="notify.edge_tts_hall_say", message="Hello.")
    wait_for(lambda: "finished" in [event["state"] for event in home.client.events()], "the outcome")
    assert home.client.health()["problems"] == []


def test_the_music_is_ducked_for_the_washing(hass, home):
    def volume():
        return float(hass.state("input_number.music_volume"))

    wait_for(lambda: volume() == 0.6, "the usual volume")
    hass.set_state("binary_sensor.washer_running", "off")
    wait_for(lambda: volume() < 0.2, "the ducking")
    assert home.client.outcome("washer")["state"] == "finished"
    wait_for(lambda: volume() == 0.6, "the music's return")


def test_the_automations_survive_an_outage(hass, home):
    home.stop()
    wait_for(lambda: hass.state("notify.edge_tts_hall_say") == "unavailable", "the outage to show")
    hass.set_state("sensor.freezer_temperature", "-8.5")
    hass.set_state("binary_sensor.kitchen_smoke", "on")
    home.start()
    for name in ("smoke", "freezer"):
        outcome = home.client.outcome(name)
        assert (outcome["state"], outcome.get("warnings")) == ("finished", None)
    wait_for(lambda: hass.state(ENGINE) != "unavailable", "the engine")


@pytest.mark.parametrize("tag", ["en", "en_US", "en-US", "zh", "zh_CN", "zh-CN"])
def test_each_way_to_write_a_language_is_spoken_equally_loud(hass, tmp_path, tag):
    message = SENTENCES[tag[:2]]
    assert lufs(speech(hass, tmp_path, message, language=tag), 24000) == pytest.approx(STANDARD_LUFS, abs=1.5)
    player = {"media_player_entity_id": "media_player.living_room"}
    hass.call("tts.speak", entity_id=ENGINE, message=message, language=tag, **player)


def test_mandarin_goes_first_to_a_mandarin_voice(hass):
    voices = hass.ask("tts/engine/voices", engine_id=ENGINE, language="zh")["voices"]
    assert voices[0]["voice_id"] == "zf_xiaoxiao"


def test_speech_starts_while_the_reply_is_being_written(hass):
    timing = hass.ask("slow_llm/run", engine=ENGINE)
    assert timing["first_audio_s"] < timing["text_done_s"]


def test_a_second_board_has_its_own_name_and_says_what_it_can(hass, tmp_path, tiny_models):
    with Listeners(tmp_path, tiny_models, {"site": "attic"}) as attic:
        hass.add_integration("wyoming", host="127.0.0.1", port=attic.wyoming_port)
        wait_for(lambda: hass.state("tts.edgetts_attic"), "its engine")
        reply = speech(hass, tmp_path, "It is done. 客厅 is on. Good night.", "tts.edgetts_attic")
    assert len(reply) > 2 * 24000
