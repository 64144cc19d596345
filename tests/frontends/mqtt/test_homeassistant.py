"""Discovery, used the way Home Assistant uses it, and the automations in the manual."""

import json
import re
import time
from datetime import datetime, timedelta
from pathlib import Path

import jinja2
import pytest
import yaml

from tests.support.broker import wait_for
from tests.support.home import Home

MANUAL = Path(__file__).parents[3] / "docs/home-assistant.md"


@pytest.fixture(scope="module")
def home(tmp_path_factory, tiny_models):
    with Home(tmp_path_factory.mktemp("homeassistant"), tiny_models) as home:
        yield home


def discoveries(home):
    topic = re.compile(r"homeassistant/device/[A-Za-z0-9_-]+/config")
    return [each for each in home.client.messages.copy() if topic.fullmatch(each.topic)]


def render(template, **variables):
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined)
    templates.filters["to_json"] = json.dumps
    return templates.from_string(template).render(**variables)


def test_every_entity_works(home):
    client, device = home.client, json.loads(discoveries(home)[0].payload)
    parts = device["components"]
    assert device["origin"]["name"]
    assert "hall" not in device["device"]["identifiers"][0]
    assert len({part["unique_id"] for part in parts.values()}) == len(parts)
    assert client.on(device["availability_topic"])[-1].payload == b"online"

    def state(name):
        return client.on(parts[name]["state_topic"])[-1].payload.decode()

    assert state("voice") in parts["voice"]["options"]
    client.publish(parts["volume"]["command_topic"], "0.55")
    client.wait_until(parts["volume"]["state_topic"], "0.55")
    for payload in ("payload_on", "payload_off"):
        client.publish(parts["mute"]["command_topic"], parts["mute"][payload])
        client.wait_until(parts["mute"]["state_topic"], parts["mute"][payload])
    client.publish(parts["say"]["command_topic"], "A long message from the notify entity. " * 40)
    client.wait_until(parts["speaking"]["state_topic"], parts["speaking"]["payload_on"])
    client.publish(parts["stop"]["command_topic"], parts["stop"]["payload_press"])
    client.wait_until(parts["speaking"]["state_topic"], parts["speaking"]["payload_off"])

    readings = {
        name: render(part["value_template"], value_json=json.loads(state(name)))
        for name, part in parts.items()
        if part.get("entity_category") == "diagnostic"
    }
    assert (readings["queue"], readings["problem"]) == ("0", "OFF")
    assert all(re.fullmatch(r"[\d.]+|ON|OFF|None", reading) for reading in readings.values())


def test_the_automations_of_the_manual(home):
    automations = [
        yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(), re.S)
    ]
    actions = [action for each in automations for action in each["actions"]]
    publishing = [action["data"] for action in actions if action.get("action") == "mqtt.publish"]
    assert {data["qos"] for data in publishing} == {1}  # or an outage would lose them
    assert "notify.send_message" not in [action.get("action") for action in actions]
    for data in publishing:
        payload = render(
            data["payload"], states=lambda _: '21.5 "warm"', now=datetime.now, timedelta=timedelta
        )
        home.client.publish(data["topic"], json.loads(payload) | {"speed": 4}, qos=data["qos"])
        assert home.client.outcome(json.loads(payload)["id"])["state"] == "finished"

    (ducking,) = [each for each in automations if each["triggers"][0]["trigger"] == "mqtt"]
    trigger, events = ducking["triggers"][0], home.client.on(ducking["triggers"][0]["topic"])
    states = [render(trigger["value_template"], value_json=json.loads(each.payload)) for each in events]
    assert trigger["payload"] in states


def test_it_is_announced_again_at_birth_and_withdrawn_when_turned_off(home):
    assert home.service.reload({"homeassistant.prefix": "other"})  # its birth topic does not follow
    wait_for(lambda: discoveries(home)[-1].payload == b"", "the withdrawal")
    home.settle()
    time.sleep(0.1)
    born = time.monotonic()
    home.client.publish("homeassistant/status", "online")
    topic = discoveries(home)[0].topic.replace("homeassistant", "other", 1)
    wait_for(lambda: home.client.on(topic, born) and home.client.on("/volume", born), "discovery")
    assert home.service.reload({"homeassistant.discovery": False})
    home.client.wait_until(topic, "")
