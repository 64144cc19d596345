"""The add-on's image, against a mock Supervisor. script/test-container builds it and runs these."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.broker import SITE, Broker
from tests.system.container.clients import call, from_http, from_wyoming, is_speech, listens
from tests.system.container.containers import Container, user_ids
from tests.system.container.mocks import SUPERVISOR_TOKEN, mock_hub, mock_supervisor, sound_server

DEFAULTS = yaml.safe_load((Path(__file__).parents[3] / "addon/edgetts/config.yaml").read_text())["options"]
VOICE = "en_US-ljspeech-medium"
DOWNLOAD = {"download_voices": True, "voices": [VOICE]}
AWKWARD = "a\"b'c\\$(id)`id`#é"


@pytest.fixture
def hub():
    with mock_hub() as server:
        yield server


@pytest.fixture
def supervisor():
    with mock_supervisor() as server:
        yield server


@pytest.fixture
def addon(tmp_path, hub, supervisor):
    (data := tmp_path / "data").mkdir()
    (hosts := tmp_path / "hosts").write_text("127.0.0.1 localhost supervisor core-mosquitto\n")
    variables = {"SUPERVISOR_TOKEN": SUPERVISOR_TOKEN, "HASSIO_TOKEN": SUPERVISOR_TOKEN}
    variables |= {"HF_ENDPOINT": hub.url, "EDGETTS_CACHE_BUILTIN_PHRASES": "false"}

    def make(*volumes, **options):
        (data / "options.json").write_text(json.dumps(DEFAULTS | options))
        (data / "options.json").chmod(0o600)
        volumes = f"{data}:/data", f"{hosts}:/etc/hosts:ro", *volumes
        return Container("localhost/addon", tmp_path / "log", volumes, variables, "local-edgetts")

    return make


def test_it_downloads_nothing_until_the_option_is_set(addon, hub):
    with addon(voices=[VOICE]) as box:
        assert box.start().wait() == 1
        assert 'Turn on "Download voices"' in box.log
    assert hub.asked == []


@pytest.mark.parametrize(
    ("options", "complaint"),
    [({"voices": ["--help"]}, "No voice '--help'"), ({"quiet_hours": "at night"}, "'at night'")],
)
def test_a_wrong_option_is_named(addon, hub, options, complaint):
    with addon(**DOWNLOAD | options) as box:
        assert box.start().wait() != 0
        assert complaint in box.log
    assert hub.asked == []


def test_it_is_discovered_speaks_and_keeps_its_voices(addon, hub, supervisor):
    supervisor.refusals = 1
    with addon(**DOWNLOAD) as box:
        assert not box.is_healthy()
        box.start().wait_until(lambda: supervisor.discovered, "discovery")
        message = {"service": "wyoming", "config": {"uri": "tcp://local-edgetts:10200"}}
        assert supervisor.discovered == [(message, True)]
        assert is_speech(from_wyoming("The washing machine has finished.", VOICE))
        assert box.is_healthy()
        assert not listens(8880)
        assert supervisor.asked == []  # not even for the broker's password
        starter, service = box.processes()
        assert user_ids(starter) == user_ids(service) == {10200}
        assert SUPERVISOR_TOKEN.encode() not in (service / "environ").read_bytes()
        assert box.stop() == 0
        assert not service.exists()

    hub.asked.clear()
    with addon(speaker=True, http_token="secret") as box:  # with neither a broker nor a sound server
        box.start().wait_until(lambda: listens(8880), "HTTP")
        assert "MQTT is off (Service not enabled)" in box.log
        assert call("/tts", "Hello.")[0] == 401
        assert is_speech(from_http("Dinner is ready, so come down.", "secret"))
        assert call("/say", "Nobody hears this.", "secret")[0] == 202
        box.wait_until(lambda: call("/health", token="secret")[1]["problems"], "the lost announcement")
        assert box.is_healthy()
    assert hub.asked == []


def test_it_stops_cleanly_before_it_serves(addon):
    with addon(**DOWNLOAD) as box:
        box.start().wait_until(lambda: f"{VOICE}.onnx" in box.log, "the download")
        children = box.processes()[1:]
        assert box.stop() == 0
        assert children
        assert not any(each.exists() for each in children)


def test_it_announces_from_the_supervisors_broker_on_the_chosen_output(addon, supervisor, tmp_path):
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "passwords", "addons", AWKWARD], check=True)
    (client_conf := tmp_path / "client.conf").write_text("default-sink = chosen\nautospawn = no\n")
    audio = f"{tmp_path}/audio:/run/audio:ro", f"{client_conf}:/etc/pulse/client.conf:ro"
    with (
        Broker(tmp_path / "broker", f"password_file {tmp_path}/passwords") as broker,
        broker.client(login=("addons", AWKWARD)) as client,
        sound_server(tmp_path / "audio") as heard,
        addon(*audio, **DOWNLOAD, speaker=True, site=SITE, groups=["upstairs"]) as box,
    ):
        supervisor.mqtt = {"host": "core-mosquitto", "port": broker.port, "ssl": False, "protocol": "3.1.1"}
        supervisor.mqtt |= {"username": "addons", "password": AWKWARD}
        box.start().wait_until(lambda: client.on("/status"), "the broker")
        client.wait_until("/status", "online")
        assert not is_speech(heard())
        client.publish("edgetts/upstairs/say", {"id": "door", "text": "Somebody is at the front door."})
        assert client.outcome("door")["state"] == "finished"
        box.wait_until(lambda: is_speech(heard()), "speech")
        assert box.stop() == 0
        client.wait_until("/status", "offline")
        assert AWKWARD not in box.log
