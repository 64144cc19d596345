"""The service against a real Home Assistant, with automations and blueprints: script/test-homeassistant."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
import soundfile
import yaml

from edge_tts.audio.leveller import STANDARD_LUFS
from tests.support.broker import PATIENCE_S, free_port, wait_for
from tests.support.decoding import decode
from tests.support.esphome import KEY, esphome_settings, port_of, tone
from tests.support.home import Home
from tests.support.listeners import Listeners
from tests.support.loudness import lufs
from tests.system.homeassistant.client import HomeAssistant

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
PLAYER, SATELLITE = "media_player.edge_tts_hall", "assist_satellite.edge_tts_hall_assist_satellite"
ENGINE = "tts.edgetts_hall"
SENTENCES = {"en": "The washing machine has finished.", "zh": "洗衣机洗好了，请把衣服拿出来。"}


@pytest.fixture(scope="module")
def home(tmp_path_factory, real_models):
    port = free_port()
    settings = {
        "voice.default": "en_US-ljspeech-medium",
        "voice.by_language.zh": "zf_xiaoxiao",
        "wyoming.listen": f"127.0.0.1:{port}",
        "groups": ["downstairs"],
        **esphome_settings(),
    }
    with Home(tmp_path_factory.mktemp("board"), real_models, settings) as home:
        home.wyoming_port = port
        yield home


@pytest.fixture(scope="module")
def hass(tmp_path_factory, home):
    folder, port = tmp_path_factory.mktemp("homeassistant"), free_port()
    configuration = (HERE / "configuration.yaml").read_text().replace("@HA_PORT@", str(port))
    (folder / "configuration.yaml").write_text(configuration.replace("@MEDIA@", str(folder / "media")))
    (folder / "media").mkdir()
    for name, seconds in ("beep.mp3", 1), ("music.flac", 900):
        soundfile.write(folder / "media" / name, tone(seconds, 8000), 8000)
    shutil.copytree(ROOT / "blueprints", folder / "blueprints")
    shutil.copytree(HERE / "slow_llm", folder / "custom_components/slow_llm")
    printed = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/home-assistant.md").read_text(), re.S)
    automations = [*map(yaml.safe_load, printed), *yaml.safe_load((HERE / "blueprint_uses.yaml").read_text())]
    (folder / "automations.yaml").write_text("[]")
    command = [os.environ["HA_PYTHON"], "-P", HERE / "run.py", "-c", folder, "--skip-pip"]
    with (folder / "log").open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            hass = _set_up(HomeAssistant(port), home)
            hass.log, hass.pid = folder / "log", process.pid
            # Only now, since their triggers need MQTT and the sensors.
            (folder / "automations.yaml").write_text(yaml.safe_dump(automations))
            hass.call("automation.reload")
            time.sleep(2)
            yield hass
        finally:
            process.terminate()
    assert "NOT LOOPBACK" not in (folder / "log").read_text()


def _set_up(hass, home):
    wait_for(lambda: isinstance(hass.http("/api/onboarding"), list), "Home Assistant", 5 * PATIENCE_S)
    hass.log_in()
    wait_for(lambda: hass.http("/api/config").get("state") == "RUNNING", "its start", 2 * PATIENCE_S)
    hass.add_integration("mqtt", {"broker": "127.0.0.1", "port": home.broker.port})
    hass.add_integration("wyoming", {"host": "127.0.0.1", "port": home.wyoming_port})
    wait_for(lambda: hass.state("binary_sensor.edge_tts_hall_speaking") == "off", "discovery")
    for entity, state in [("binary_sensor.washer_running", "on"), ("sensor.freezer_temperature", "-18")]:
        hass.set_state(entity, state)
    hass.set_state("binary_sensor.kitchen_smoke", "off")
    hass.set_state("sensor.cellar", "9")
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


def outcome_since(home, began):
    def found():
        return [
            e for e in home.client.events() if e["at"] > began and e["state"] not in ("queued", "started")
        ]

    return wait_for(found, "an outcome")[0]


def outcome_of(home, act, *arguments, **fields):
    """The first after it, with how long the room heard something."""
    began = time.monotonic()
    act(*arguments, **fields)
    return outcome_since(home, began) | {"heard_s": home.card.audible_s(began)}


def test_quiet_is_selected_both_ways(hass, home):
    hass.call("select.select_option", entity_id="select.edge_tts_hall_quiet", option="on")
    home.client.wait_until("/quiet", "on")
    home.client.publish("/quiet/set", "auto")
    wait_for(lambda: hass.state("select.edge_tts_hall_quiet") == "auto", "the select")


def test_the_buttons_and_the_outcome_entity(hass, home):
    def press(name):
        return outcome_of(home, hass.call, "button.press", entity_id=f"button.edge_tts_hall_{name}")

    def wait_for_event(**wanted):
        wait_for(
            lambda: wanted.items() <= hass.attributes("event.edge_tts_hall_outcome").items(), str(wanted)
        )

    home.occupy("fire", priority="alarm")
    home.client.say("Chatter.", id="chatter")
    home.client.event("chatter", "queued")
    assert press("stop_speech")["id"] == "chatter"
    wait_for_event(event_type="stopped", id="chatter", reason="stop")
    assert press("stop")["id"] == "fire"
    home.speak("The last word.", id="last")
    wait_for_event(event_type="finished", id="last")
    assert press("replay_last")["state"] == "finished"
    home.client.publish("/mute/set", "true")
    home.speak("Nobody heard this.")
    wait_for_event(event_type="rejected", reason="muted")
    home.client.publish("/mute/set", "false")
    assert press("replay_missed")["state"] == "finished"
    assert press("replay_missed")["reason"] == "nothing_to_replay"


@pytest.mark.parametrize(
    ("sensor", "topic", "text"),
    [
        ("parcel", "/say", '{"priority": "alarm"} It\'s a "parcel" \\ 包裹到了。'),
        ("price", "edgetts/all/say", "1.50"),
    ],
)
def test_the_announce_blueprint_keeps_text_as_text(hass, home, sensor, topic, text):
    outcome = outcome_of(home, hass.set_state, f"binary_sensor.{sensor}", "on")
    assert (outcome["state"], outcome.get("warnings")) == ("finished", None)
    assert json.loads(home.client.on(topic)[-1].payload)["text"] == text


def test_the_threshold_and_ducking_blueprints(hass, home):
    began = time.monotonic()
    for value in ("8", "2.5"):
        hass.set_state("sensor.cellar", value, unit_of_measurement="°C")
    wait_for(lambda: hass.state("input_number.radio_volume") == "0.4", "the ducking")
    assert home.client.outcome("automation.cellar")["state"] == "finished"
    (sent,) = home.client.on("edgetts/all/say", began)
    assert json.loads(sent.payload)["text"] == 'The "cellar" is at 2.5 °C'
    wait_for(lambda: hass.state("input_number.radio_volume") == "0.8", "the radio's return")


def test_the_alarm_blueprint_repeats_until_it_is_cleared(hass, home):
    began, name = time.monotonic(), "binary_sensor.leak"
    hass.set_state(name, "on")
    home.wait_for_sound(4, began)
    hass.set_state(name, "unavailable")
    home.wait_for_sound(0.5, time.monotonic())
    assert home.client.states(name) == ["queued", "started"]
    assert outcome_of(home, hass.set_state, name, "off")["reason"] == "stop"


def test_the_quiet_blueprint_reaches_a_group(hass, home):
    for state, quiet in ("on", "on"), ("off", "auto"):
        hass.set_state("input_boolean.nap", state)
        home.client.wait_until("/quiet", quiet)


@pytest.fixture(scope="module")
def player(hass, home):
    address = {"host": "127.0.0.1", "port": port_of(home.service.settings)}
    asked, refused, _ = hass.add_integration(
        "esphome", address, {"noise_psk": "B" * 42 + "A="}, {"noise_psk": KEY}
    )
    assert (asked["step_id"], refused["errors"]) == ("encryption_key", {"base": "invalid_psk"})
    wait_for(lambda: hass.state(PLAYER) == hass.state(SATELLITE) == "idle", "the player and the satellite")
    # Home Assistant makes an announcement's URL with the voice of the assistant, so that needs one.
    assistant = hass.ask("assist_pipeline/pipeline/get")
    voice = {"pipeline_id": assistant.pop("id"), "tts_engine": ENGINE, "tts_language": "en_US"}
    hass.ask("assist_pipeline/pipeline/update", **assistant | voice)
    return PLAYER


def tts_speak(hass, home, message):
    to = {"entity_id": ENGINE, "media_player_entity_id": PLAYER}
    return outcome_of(home, hass.call, "tts.speak", message=message, **to)


def announce(hass, home, **fields):
    return outcome_of(home, hass.call, "assist_satellite.announce", entity_id=SATELLITE, **fields)


def test_tts_speak_is_heard_on_the_media_player(hass, home, player):
    outcome = tts_speak(hass, home, SENTENCES["en"])
    assert (outcome["state"], 1 < outcome["heard_s"] < 3) == ("finished", True), outcome


def test_several_tts_speaks_wait_behind_other_speech(hass, home, player):
    home.occupy("speech")
    began = time.monotonic()
    for word in ("One.", "Two.", "Three.", "Four."):
        hass.call("tts.speak", entity_id=ENGINE, media_player_entity_id=player, message=word)
        time.sleep(2)  # it converts only two sounds at a time
    names = [each["id"] for each in home.client.events() if each["at"] > began]
    home.client.publish("/stop", {"id": "speech"})
    assert [home.client.outcome(name)["state"] for name in names] == ["finished"] * 4


def test_the_satellite_announces_a_text_and_a_sound(hass, home, player):
    assert announce(hass, home, message=SENTENCES["zh"])["state"] == "finished"
    again = announce(hass, home, message=SENTENCES["zh"], preannounce=False)
    assert (again["state"], again["cached"]) == ("finished", True)
    beep = announce(hass, home, media_id="media-source://media_source/local/beep.mp3", preannounce=False)
    assert (beep["state"], beep["heard_s"]) == ("finished", pytest.approx(1, abs=0.2))


def test_the_players_volume_and_mute_follow_both_ways(hass, home, player):
    hass.call("media_player.volume_set", entity_id=player, volume_level=0.6)
    hass.call("media_player.volume_mute", entity_id=player, is_volume_muted=True)
    home.client.wait_until("/volume", "0.6")
    home.client.wait_until("/mute", "true")
    home.client.publish("/volume/set", "1")
    home.client.publish("/mute/set", "false")
    wanted = {"volume_level": 1, "is_volume_muted": False}
    wait_for(lambda: wanted.items() <= hass.attributes(player).items(), "the player to follow")


def test_nothing_so_far_has_troubled_home_assistant(hass, player):
    """What follows cuts connections and lacks voices on purpose."""
    lines = re.findall(r".* (?:WARNING|ERROR|CRITICAL) .*", hass.log.read_text())
    of_this_set_up = ("integration slow_llm", "Skipping pip", "zlib_ng", "was used from universal")
    expected = (*of_this_set_up, "Connection requires encryption", "Invalid encryption key")
    assert [line for line in lines if not any(each in line for each in expected)] == []


def test_music_outlasts_several_announcements(hass, home, player):
    began, music = time.monotonic(), "media-source://media_source/local/music.flac"
    hass.call("media_player.play_media", entity_id=player, media_content_id=music, media_content_type="music")
    home.wait_for_sound(1, began)
    assert hass.state(player) == "playing"
    for _ in range(2):
        assert announce(hass, home, message="Tea is ready.")["state"] == "finished"
    assert tts_speak(hass, home, "Come down.")["state"] == "finished"
    # Had Home Assistant ended the conversion, what is on its way would still play for minutes.
    assert b"music.flac" in subprocess.check_output(["ps", "-ww", "-o", "args=", "--ppid", str(hass.pid)])
    home.wait_for_sound(1, time.monotonic())
    assert outcome_of(home, hass.call, "media_player.media_stop", entity_id=player)["reason"] == "stop"
    wait_for(lambda: hass.state(player) == "idle", "the player to be idle")


def test_the_automations_survive_an_outage(hass, home, player):
    home.stop()
    wait_for(lambda: hass.state("notify.edge_tts_hall_say") == "unavailable", "the outage to show")
    hass.set_state("sensor.freezer_temperature", "-8.5")
    hass.set_state("binary_sensor.kitchen_smoke", "on")
    home.start()
    for name in ("smoke", "freezer"):
        outcome = home.client.outcome(name)
        assert (outcome["state"], outcome.get("warnings")) == ("finished", None)
    wait_for(lambda: hass.state(ENGINE) != "unavailable", "the engine")
    wait_for(lambda: hass.state(player) == "idle", "the player", 2 * PATIENCE_S)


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
        hass.add_integration("wyoming", {"host": "127.0.0.1", "port": attic.wyoming_port})
        wait_for(lambda: hass.state("tts.edgetts_attic"), "its engine")
        reply = speech(hass, tmp_path, "It is done. 客厅 is on. Good night.", "tts.edgetts_attic")
    assert len(reply) > 2 * 24000
