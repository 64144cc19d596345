"""Checks of the other programs: the broker, upstream servers and the running service."""

import asyncio
import secrets
import socket
from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_tts.cli.doctor.findings import Finding
from edge_tts.config import Config
from edge_tts.config.listeners import Address
from edge_tts.errors import Error
from edge_tts.service.instance import ask_health

if TYPE_CHECKING:
    from edge_tts.frontends.mqtt.login import Login

_ANSWER_LIMIT_S = 5


def check_broker(config: Config) -> Iterator[Finding]:
    from edge_tts.frontends.mqtt.link import trial
    from edge_tts.frontends.mqtt.login import Login

    if not config.mqtt.host:
        yield Finding("broker", "ok", "MQTT is off.")
        return
    login, root = Login.read(config.mqtt), f"edgetts/{config.site}"
    if failure := asyncio.run(trial(login, _client_id())):
        yield Finding("broker", "problem", f'{failure} To do without MQTT, set mqtt.host = "".')
    elif asyncio.run(_passes_messages(login, root)):
        yield Finding("broker", "ok", f"{login.address} accepts the login, and passes messages on {root}/#.")
    else:
        yield Finding(
            "broker",
            "problem",
            f"{login.address} accepts the login, but passes no message on {root}/#. Let this user read and "
            "write there: in Mosquitto's acl_file, add `topic readwrite edgetts/#`, and restart it.",
        )


def check_upstreams(config: Config) -> Iterator[Finding]:
    for address in (Address(*each) for each in config.offload.addresses()):
        try:
            socket.create_connection(address, config.offload.timeout_s).close()
        except OSError as error:
            yield Finding(
                "upstream",
                "warning",  # local voices take over, and their lack is a problem of its own
                f"Cannot reach {address} ({error.strerror or error}). Start it with "
                f'wyoming.listen = "0.0.0.0:{address.port}", or check offload.upstreams.',
            )
        else:
            yield Finding("upstream", "ok", f"{address} takes connections.")


def check_service(config: Config) -> Iterator[Finding]:
    try:
        health = ask_health(config, deep=False, timeout_s=_ANSWER_LIMIT_S)
    except Error as error:
        if error.reason != "not_running":
            raise
        cure = "Start it with `sudo systemctl start edgetts`, or by hand with `edgetts serve`."
        yield Finding("service", "warning", f"It is not running. {cure}")
        return
    yield from (Finding("service", "problem", problem) for problem in health["problems"])
    if not health["problems"]:
        yield Finding("service", "ok", "It is running." if health["ready"] else "It is loading its voices.")


async def _passes_messages(login: "Login", root: str) -> bool:
    """Sends itself a message, since Mosquitto grants even a subscription that its rules forbid."""
    from edge_tts.frontends.mqtt.link import Message, MqttLink

    heard, topic = asyncio.Event(), f"{root}/doctor"

    class Echo:
        def connected(self, session_kept: bool) -> None:
            # The retained status proves as much, under rules that list only the service's own topics.
            link.subscribe({topic: 0, f"{root}/status": 0}, lambda _: link.publish(topic, "test", qos=0))

        def disconnected(self, why: str, broker_is_down: bool) -> None: ...

        def received(self, message: Message) -> None:
            heard.set()

    link = MqttLink(login, _client_id(), None, Echo())
    try:
        return await asyncio.wait_for(heard.wait(), _ANSWER_LIMIT_S)
    except TimeoutError:
        return False
    finally:
        await link.stop()


def _client_id() -> str:
    return f"edgetts-doctor-{secrets.token_hex(4)}"  # not the service's, or the broker would disconnect that
