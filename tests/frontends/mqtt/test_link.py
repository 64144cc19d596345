"""MQTT 5, TLS, and brokers that are older."""

import asyncio
import json
import subprocess
import time
from types import SimpleNamespace

import pytest

from edge_tts.config.announcer import MqttConfig
from edge_tts.frontends.mqtt.link import MqttLink, trial
from edge_tts.frontends.mqtt.login import Login
from tests.support.broker import Broker, free_port, wait_for
from tests.support.home import SHORT, Home
from tests.support.service_process import ServiceProcess


def test_response_topic_correlation_data_and_message_expiry(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        client = home.client
        client.publish("/say", SHORT, ResponseTopic="me/answers", CorrelationData=b"\0\xff")
        wait_for(lambda: len(client.on("me/answers")) == 3, "three answers")
        client.publish("/say", "{", ResponseTopic="me/answers", CorrelationData=b"\0\xff")
        answers = wait_for(lambda: client.on("me/answers")[3:] and client.on("me/answers"), "the refusal")
        states = [json.loads(each.payload)["state"] for each in answers]
        assert states == ["queued", "started", "finished", "rejected"]
        assert {each.properties.CorrelationData for each in answers} == {b"\0\xff"}

        for number, topic in enumerate(["me/#", "a/" * 300 + "a", "edgetts/all/stop", "$SYS/x"]):
            client.publish("/say", {"text": SHORT, "id": number, "speed": 4}, ResponseTopic=topic)
            assert client.outcome(str(number))["state"] == "finished"
            assert not any(each.payload for each in client.on(topic))  # a probe is empty
        assert home.service.log.count("Connected to") == 1

        home.occupy()
        client.publish("/say", {"text": SHORT, "id": "brief"}, MessageExpiryInterval=2)
        assert client.outcome("brief")["state"] == "expired"
        assert client.states("endless") == ["queued", "started"]


@pytest.mark.parametrize(
    "odd",
    [["user-property", "from", "\ufeffnotepad"], ["payload-format-indicator", "2"]],
    ids=["bom", "range"],
)
def test_a_request_with_properties_that_paho_refuses_is_spoken(tmp_path, tiny_models, odd):
    with (
        Broker(tmp_path / "broker") as broker,
        broker.client("edgetts/hall/event", "edgetts/hall/status") as client,
        ServiceProcess(tmp_path / "service", tiny_models, broker=broker) as service,
    ):
        client.wait_until("/status", "online")
        for qos in "01":
            where = ["-h", "127.0.0.1", "-p", str(broker.port), "-t", "edgetts/hall/say", "-q", qos]
            payload = json.dumps({"text": SHORT, "id": qos})
            subprocess.run(
                ["mosquitto_pub", *where, "-V", "5", "-D", "publish", *odd, "-m", payload], check=True
            )
            assert client.outcome(qos)["state"] == "finished"
        assert service.log.count("Connected to") == 1


def test_events_that_the_broker_refuses_show_in_health(tmp_path, tiny_models):
    rules = tmp_path / "rules"
    rules.write_text("topic readwrite #\ntopic deny edgetts/hall/event\n")
    home = Home(tmp_path, tiny_models)
    # With no limit on its queue, Mosquitto 2.0.11 hangs up after each refusal.
    home.broker.settings += f"\nacl_file {rules}\nmax_queued_messages 1000"
    with home:
        home.client.say(SHORT)
        health = wait_for(
            lambda: (now := home.client.health())["events_dropped"] == 3 and now, "the refusals"
        )
        (problem,) = health["problems"]
        assert "access rules" in problem
        assert home.service.log.count(problem) == 1

        rules.write_text("topic readwrite #\n")
        home.broker.stop()
        home.broker.start()
        home.service.wait_for_log("Connected to", count=2)
        assert home.speak()["state"] == "finished"
        wait_for(lambda: not home.client.health()["problems"], "health to recover")


def test_stopping_before_the_broker_has_answered_leaves_it_offline(tmp_path, tiny_models):
    slow_broker = """
import threading
from edge_tts.frontends.mqtt.link import MqttLink
leaving, publish, on_subscribe = threading.Event(), MqttLink.publish, MqttLink._on_subscribe
def publishing(self, topic, payload, **more):
    publish(self, topic, payload, **more)
    if payload == "offline":
        leaving.set()
MqttLink.publish = publishing
MqttLink._on_subscribe = lambda *args: leaving.wait() and on_subscribe(*args)
"""
    with Home(tmp_path, tiny_models, prelude=slow_broker, started=False) as home:
        home.service.start()
        home.service.wait_for_log("Connected to")
        assert home.service.stop() == 0
        with home.broker.client("edgetts/hall/status") as latecomer:
            assert wait_for(lambda: latecomer.on("/status"), "the status")[0].payload == b"offline"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")

    def make(name, *more):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.crt", *more]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make("authority")
    make("stranger")
    for name in ("broker", "board"):
        make(
            name, "-CA", "authority.crt", "-CAkey", "authority.key", "-addext", "subjectAltName=IP:127.0.0.1"
        )
    return folder


def test_tls_verifies_the_broker_and_shows_a_client_certificate(tmp_path, tiny_models, certificates):
    port = free_port()
    files = {
        "ca_file": certificates / "authority.crt",
        "cert_file": certificates / "board.crt",
        "key_file": certificates / "board.key",
    }

    def refusal(**changes):
        config = MqttConfig(**{"host": "127.0.0.1", "port": port, **files, **changes})
        return asyncio.run(trial(Login.read(config), "trial"))

    settings = {f"mqtt.{key}": value for key, value in {**files, "port": port}.items()}
    home = Home(tmp_path, tiny_models, settings)
    home.broker.settings += (
        f"\nlistener {port} 127.0.0.1\ncafile {certificates}/authority.crt\nrequire_certificate true\n"
        f"certfile {certificates}/broker.crt\nkeyfile {certificates}/broker.key"
    )
    with home:
        assert home.speak()["state"] == "finished"
        assert refusal() is None
        assert "not trusted" in refusal(ca_file=certificates / "stranger.crt")
        assert "not trusted" in refusal(host="localhost")
        assert "mqtt.cert_file" in refusal(cert_file=None, key_file=None)
        assert "mqtt.tls" in refusal(ca_file=None, cert_file=None, key_file=None)
        assert "mqtt.tls" in refusal(port=home.broker.port)


def test_a_broker_without_mqtt_5_is_spoken_to_in_3_1_1():
    versions = []

    async def old_broker(reader, writer):
        versions.append((await reader.read(1024)).partition(b"MQTT")[2][0])
        writer.write(b"\x20\x02\x00" + (b"\x00" if versions[-1] == 4 else b"\x01"))
        await reader.read()
        writer.close()

    async def scenario():
        async with await asyncio.start_server(old_broker, "127.0.0.1", 0) as server:
            port = server.sockets[0].getsockname()[1]
            return await trial(Login.read(MqttConfig("127.0.0.1", port)), "trial")

    assert asyncio.run(scenario()) is None
    assert versions == [5, 4]


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_rules_that_block_the_shared_topics_show_in_health(tmp_path, tiny_models, protocol):
    rules = tmp_path / "rules"
    rules.write_text("topic readwrite edgetts/hall/#\n")
    prelude = "from edge_tts.frontends.mqtt import access; access._PATIENCE_S = access._AGAIN_S = 0.2"
    home = Home(tmp_path, tiny_models, {"mqtt.protocol": protocol}, prelude=prelude)
    home.broker.settings += f"\nacl_file {rules}\nmax_queued_messages 1000"
    with home:
        home.service.wait_for_log("passes none of our messages on edgetts/all/#, homeassistant/#.")
        assert "`topic readwrite edgetts/#`" in "".join(home.client.published_health()["problems"])
        rules.write_text("topic readwrite #\n")
        home.broker.reload()
        wait_for(lambda: not home.client.published_health()["problems"], "health to recover")


def test_a_broker_with_one_connection_for_each_user_and_little_room(tmp_path, tiny_models):
    users = tmp_path / "users"
    for flags, name in ((["-c", "-b"], "tts"), (["-b"], "me")):
        subprocess.run(["mosquitto_passwd", *flags, users, name, "secret"], check=True)
    rules = f"password_file {users}\nuse_username_as_clientid true\nmax_inflight_messages 1"
    login = {"mqtt.username": "tts", "mqtt.password": "secret"}
    prelude = "from edge_tts.frontends.mqtt import alarm_link; alarm_link._REFUSALS = 1"
    with (
        Broker(tmp_path / "broker", rules) as broker,
        broker.client(login=("me", "secret")) as client,
        ServiceProcess(tmp_path / "service", tiny_models, login, broker=broker, prelude=prelude) as service,
    ):
        service.wait_for_log("refuses a second connection")
        client.wait_until("/status", "online")
        client.publish("/alarm", {"text": SHORT, "id": "a"})
        assert client.outcome("a")["state"] == "finished"


def test_it_keeps_to_the_brokers_receive_maximum():
    received = bytearray()

    async def strict_broker(reader, writer):
        await reader.read(1024)
        writer.write(b"\x20\x06\x00\x00\x03\x21\x00\x02")  # CONNACK, with a Receive Maximum of 2
        while data := await reader.read(1024):
            received.extend(data)
        writer.close()

    async def scenario():
        async with await asyncio.start_server(strict_broker, "127.0.0.1", 0) as server:
            login = Login.read(MqttConfig("127.0.0.1", server.sockets[0].getsockname()[1]))
            connected = asyncio.Event()
            link = MqttLink(login, "id", SimpleNamespace(connected=lambda _: connected.set()), is_trial=True)
            await connected.wait()
            for _ in range(5):
                link.publish("topic", "counted")
            link.publish("topic", "last", qos=0)
            await asyncio.to_thread(wait_for, lambda: b"last" in received, "the messages")
            await link.stop()

    asyncio.run(scenario())
    assert received.count(b"counted") == 2


QUICK_PROBES = "from edge_tts.frontends.mqtt import access; access._PATIENCE_S = access._AGAIN_S = 0.5"
LATE_ALARM_LINK = """
import asyncio
from edge_tts.frontends.mqtt import alarm_link
alarm_link._PATIENCE_S, subscribe = {patience_s}, alarm_link.MqttLink.subscribe
def late(self, filters, then):
    delay_s = 1.5 * all(topic.endswith("/alarm") for topic in filters)
    asyncio.get_running_loop().call_later(delay_s, subscribe, self, filters, then)
alarm_link.MqttLink.subscribe = late
"""


def denying(topic, folder, models, settings=None, *, prelude=QUICK_PROBES, queue=1000):
    (folder / "rules").write_text(f"topic readwrite #\ntopic deny {topic}\n")
    home = Home(folder, models, settings, prelude=prelude)
    home.broker.settings += f"\nacl_file {folder / 'rules'}\nmax_queued_messages {queue}"
    return home


@pytest.mark.parametrize(
    "topic", ["all/alarm", "hall/alarm", "upstairs/alarm", "hall/say", "all/stop", "upstairs/mute/set"]
)
def test_a_rule_that_blocks_one_topic_shows_in_health(tmp_path, tiny_models, topic):
    with denying(f"edgetts/{topic}", tmp_path, tiny_models, {"groups": ["upstairs"]}) as home:
        home.service.wait_for_log(f"passes none of our messages on edgetts/{topic}. ")
        (problem,) = home.client.health()["problems"]
        assert "`topic deny`" in problem
        (tmp_path / "rules").write_text("topic readwrite #\n")
        home.broker.reload()
        wait_for(lambda: not home.client.health()["problems"], "health to recover")
        assert (home.client.events(), home.card.blocks()) == ([], [])


@pytest.mark.parametrize("patience_s", [0.1, 30])
def test_the_probe_waits_for_the_alarm_connection(tmp_path, tiny_models, patience_s):
    prelude = f"{QUICK_PROBES}\n{LATE_ALARM_LINK.format(patience_s=patience_s)}"
    with denying("edgetts/attic/alarm", tmp_path, tiny_models, prelude=prelude) as home:
        wait_for(lambda: home.client.on("edgetts/all/alarm"), "the probe")
        assert home.service.reload({"groups": ["upstairs", "attic"]})
        home.service.wait_for_log("passes none of our messages on edgetts/attic/alarm. ")
        assert home.service.log.count("passes none") == 1


@pytest.mark.parametrize(
    ("rule", "protocol", "named"),
    [
        ("homeassistant/#", "5", "homeassistant/#"),
        ("homeassistant/device/#", "3.1.1", "homeassistant/#"),
        ("edgetts/all/alarm", "5", "edgetts/all/alarm"),
    ],
)
def test_a_broker_that_hangs_up_on_a_forbidden_message_is_kept(tmp_path, tiny_models, rule, protocol, named):
    def is_discovered():
        return any(each.topic.endswith("/config") for each in home.client.messages)

    with denying(rule, tmp_path, tiny_models, {"mqtt.protocol": protocol}, queue=0) as home:
        home.service.wait_for_log(f"passes none of our messages on {named}. ")
        if rule != "homeassistant/#":
            home.client.publish("homeassistant/status", "online")
        time.sleep(2.5)  # for the answer to that, and several rounds of probes
        assert home.speak()["state"] == "finished"
        assert home.service.log.count("Lost the MQTT broker") <= 2
        assert named in "".join(home.client.published_health()["problems"])
        assert is_discovered() == rule.startswith("edgetts")

        (tmp_path / "rules").write_text("topic readwrite #\n")
        home.broker.reload()
        assert home.service.reload({})
        wait_for(lambda: not home.client.published_health()["problems"], "health to recover")
        wait_for(is_discovered, "discovery")


def test_a_forbidden_place_costs_no_hang_up_for_each_of_its_controls(tmp_path, tiny_models):
    with denying("edgetts/all/#", tmp_path, tiny_models, queue=0) as home:
        home.service.wait_for_log("passes none of our messages on edgetts/all/#. ")
        assert home.service.log.count("Lost the MQTT broker") <= 4


def test_the_probes_of_another_board_change_nothing(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        home.occupy()
        other = {"site": "attic", "audio.device": "null"}
        began = time.monotonic()
        with ServiceProcess(tmp_path / "attic", tiny_models, other, broker=home.broker):
            home.client.wait_until("edgetts/attic/status", "online")
        home.settle()
        assert home.client.on("edgetts/all/stop", began)
        assert [each["state"] for each in home.client.events()] == ["queued", "started", "rejected"]
        assert not [name for name in ("/volume", "/mute", "/quiet", "/voice") if home.client.on(name, began)]
