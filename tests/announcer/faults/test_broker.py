"""A broker that is away or refuses, and requests sent while the service is down."""

import subprocess
import time

import pytest

from edge_tts.announcer.events import OUTCOMES
from tests.support.broker import Broker
from tests.support.home import SHORT, SPOKEN, Home, distinct, in_seconds
from tests.support.service_process import ServiceProcess


def test_a_broker_that_is_absent_then_restarts_then_forgets_us(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, started=False) as home:
        home.broker.stop()
        home.service.start()
        home.service.wait_for_log("Cannot reach the MQTT broker")
        home.broker.start()
        home.client.wait_until("/status", "online")

        home.client.say("This one ends while the broker is away.", id="across")
        home.client.event("across", "started")
        home.broker.stop()
        home.service.wait_for_log("across: finished")
        home.service.kill()  # so the event can only come from the saved outbox
        assert "finished" not in home.client.states("across")
        home.broker.start()
        home.start()
        assert home.client.outcome("across")["state"] in OUTCOMES
        assert distinct(home.client.states("across")) == SPOKEN

        home.broker.stop(forget=True)
        forgotten = time.monotonic()
        home.broker.start()
        home.client.wait_until("/status", "online", since=forgotten)
        assert home.speak()["state"] == "finished"


def test_a_refused_password_is_explained_and_never_logged(tmp_path, tiny_models):
    users, secret = tmp_path / "users", tmp_path / "secret"
    subprocess.run(["mosquitto_passwd", "-c", "-b", users, "tts", "right horse"], check=True)
    secret.write_text("wrong horse\n")
    login = {"mqtt.username": "tts", "mqtt.password_file": secret}
    with (
        Broker(tmp_path / "broker", f"password_file {users}") as broker,
        broker.client(login=("tts", "right horse")) as client,
        ServiceProcess(tmp_path / "service", tiny_models, login, broker=broker) as service,
    ):
        service.wait_for_log("refused the connection (not authorized). Check mqtt.username")
        health = service.command("health")
        assert health.returncode == 1
        assert "refused" in health.stdout

        secret.write_bytes("\ufeffright horse\r\n".encode())  # as Notepad saves it
        assert service.reload({})
        client.wait_until("/status", "online")

        secret.write_text("wrong horse\n")
        assert not service.reload({})
        client.say("My private words.", id="a")
        assert client.outcome("a")["state"] == "finished"
        assert "horse" not in service.log + health.stdout
        assert "private" not in service.log


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_requests_sent_while_it_is_down(tmp_path, tiny_models, protocol):
    with Home(tmp_path, tiny_models, {"mqtt.protocol": protocol, "audio.device": "null"}) as home:
        client = home.client
        client.publish("/say", {"text": SHORT, "id": "retained"}, retain=True)
        assert client.outcome("retained")["state"] == "finished"
        home.stop()
        client.say("Old.", id="date-past", expires_at=in_seconds(0.2))
        for number in range(40):  # more than a 3.1.1 broker sends at once
            client.say("Open.", id=f"open-{number}")
        for number in range(3):
            client.publish("/alarm", {"text": "Fire.", "id": f"fire-{number}"})
        client.say("Shut.", id="shut", expires_at=in_seconds(600))
        client.say("Open.", id="open-at-last")
        client.say("Open.", id="open-but-stale", expires_at=in_seconds(0.2))
        time.sleep(1.5)  # with the start, the outage outlasts the ttl
        client.say(SHORT, id="just-sent", ttl=2, priority="high")
        home.start()

        assert client.outcome("open-at-last")["state"] == "finished"
        spoken = [each["id"] for each in client.events() if each["state"] == "finished"]
        assert [name for name in spoken if name[:4] != "fire"] == [
            "retained",
            "just-sent",
            "shut",
            "open-at-last",
        ]
        assert [client.outcome(f"fire-{number}")["state"] for number in range(3)].count("finished") == 1
        assert {client.outcome(f"open-{number}")["reason"] for number in range(40)} == {"duplicate"}
        assert client.outcome("date-past")["reason"] == "expires_at"
        client.say("Open.", id="live")
        assert home.speak("Open.")["state"] == client.outcome("live")["state"] == "finished"
        assert client.states("retained") == SPOKEN

        heard = len(client.events())
        client.publish("/say", b"", retain=True)
        home.settle()
        assert len(client.events()) == heard + 1
