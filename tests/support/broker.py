"""A real Mosquitto on a free loopback port, and a client that records all that it hears.

with Broker(tmp_path / "broker") as broker, broker.client() as client:
    client.say("Hello.", id="a")
    assert client.outcome("a")["state"] == "finished"
"""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

SITE = "hall"
PATIENCE_S = float(os.environ.get("TEST_PATIENCE_S", 60))
T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], T | None], what: str, timeout: float = PATIENCE_S) -> T:
    """The condition's first true value."""
    give_up_at = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"waited {timeout} s for {what}"
        time.sleep(0.01)
    return value


class Broker:
    def __init__(self, folder: Path, settings: str = "allow_anonymous true") -> None:
        """`settings` are lines of mosquitto.conf. Sessions survive a restart, and queues have no limit."""
        self.port = free_port()
        self.folder = folder
        self.settings = settings
        self._process: subprocess.Popen[bytes] | None = None
        folder.mkdir(parents=True, exist_ok=True)

    def start(self) -> None:
        config = self.folder / "mosquitto.conf"
        config.write_text(
            f"user {getpass.getuser()}\npersistence true\npersistence_location {self.folder}/\n"
            f"max_queued_messages 0\nlistener {self.port} 127.0.0.1\n{self.settings}\n"
        )
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen([program, "-c", config], stdout=log, stderr=log)
        wait_for(self._listens, "Mosquitto")

    def stop(self, *, forget: bool = False) -> None:
        if self._process is not None:
            self._process.terminate()
            self._process.wait()
            self._process = None
        if forget:
            (self.folder / "mosquitto.db").unlink(missing_ok=True)

    def reload(self) -> None:
        assert self._process is not None
        self._process.send_signal(signal.SIGHUP)

    def client(self, *topics: str, login: tuple[str, str] | None = None) -> "Client":
        return Client(self.port, topics or ("#",), login)

    def _listens(self) -> bool:
        assert self._process is not None
        assert self._process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Client:
    """Its session persists, so it misses nothing when the broker restarts."""

    def __init__(self, port: int, topics: tuple[str, ...], login: tuple[str, str] | None = None) -> None:
        self.messages: list[paho.MQTTMessage] = []  # `timestamp` is the monotonic time of arrival
        self._events: dict[str, list[dict[str, Any]]] = {}
        self._client = paho.Client(CallbackAPIVersion.VERSION2, os.urandom(8).hex(), protocol=paho.MQTTv5)
        self.subscribed = threading.Event()
        self._client.on_socket_open = lambda _, __, connection: connection.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )
        self._client.on_connect = lambda client, *_: client.subscribe([(topic, 1) for topic in topics])
        self._client.on_subscribe = lambda *_: self.subscribed.set()
        self._client.on_disconnect = lambda *_: self.subscribed.clear()
        self._client.on_message = lambda _, __, message: self._heard(message)
        self._client.reconnect_delay_set(1, 1)
        if login is not None:
            self._client.username_pw_set(*login)
        properties = Properties(PacketTypes.CONNECT)
        properties.SessionExpiryInterval = 3600
        self._client.connect("127.0.0.1", port, clean_start=False, properties=properties)
        self._client.loop_start()
        assert self.subscribed.wait(PATIENCE_S)

    def _heard(self, message: paho.MQTTMessage) -> None:
        if message.topic == f"edgetts/{SITE}/event":
            event = json.loads(message.payload) | {"at": message.timestamp}
            self._events.setdefault(event["id"], []).append(event)
        self.messages.append(message)

    def publish(
        self, topic: str, payload: object, *, qos: int = 1, retain: bool = False, **mqtt5: object
    ) -> paho.MQTTMessageInfo:
        """A topic that starts with / is under the site's. Anything but text or bytes is sent as JSON."""
        properties = Properties(PacketTypes.PUBLISH)
        for name, value in mqtt5.items():
            setattr(properties, name, value)
        data = payload if isinstance(payload, str | bytes) else json.dumps(payload)
        return self._client.publish(_whole(topic), data, qos, retain, properties)

    def say(self, text: str, **fields: object) -> paho.MQTTMessageInfo:
        return self.publish("/say", {"text": text, **fields})

    def on(self, topic: str, since: float = 0.0) -> list[paho.MQTTMessage]:
        topic = _whole(topic)
        return [each for each in self.messages.copy() if each.timestamp >= since and each.topic == topic]

    def wait_until(self, topic: str, payload: str, since: float = 0.0) -> None:
        """Waits until this is the latest message on the topic."""
        wait_for(lambda: [each.payload for each in self.on(topic, since)[-1:]] == [payload.encode()], payload)

    def health(self, payload: str = "now") -> dict[str, Any]:
        answers = f"answers/{os.urandom(4).hex()}"
        self.publish("/health/get", payload, ResponseTopic=answers)
        return json.loads(wait_for(lambda: self.on(answers), "health")[0].payload)

    def published_health(self) -> dict[str, Any]:
        """For a service on MQTT 3.1.1, which has no response topics."""
        asked = time.monotonic()
        self.publish("/health/get", "now")
        return json.loads(wait_for(lambda: self.on("/health", asked), "health")[-1].payload)

    def events(self, request_id: str | None = None) -> list[dict[str, Any]]:
        """In order of arrival, which `at` gives."""
        if request_id is not None:
            return self._events.get(request_id, []).copy()
        return sorted(
            (each for some in list(self._events.values()) for each in some), key=lambda each: each["at"]
        )

    def states(self, request_id: str) -> list[str]:
        return [event["state"] for event in self.events(request_id)]

    def event(self, request_id: str, *states: str, timeout: float = PATIENCE_S) -> dict[str, Any]:
        """Waits for the request to reach one of these states."""

        def reached() -> dict[str, Any] | None:
            return next((event for event in self.events(request_id) if event["state"] in states), None)

        return wait_for(reached, f"{request_id} to be {' or '.join(states)}", timeout)

    def outcome(self, request_id: str, timeout: float = PATIENCE_S) -> dict[str, Any]:
        return self.event(request_id, "finished", "stopped", "expired", "failed", "rejected", timeout=timeout)

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _whole(topic: str) -> str:
    return f"edgetts/{SITE}{topic}" if topic.startswith("/") else topic
