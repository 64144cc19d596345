"""Checks of the other programs: the broker, upstream servers and the running service."""

import asyncio
import contextlib
import os
import secrets
import socket
from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_tts.cli.doctor.report import Finding
from edge_tts.config import Config
from edge_tts.config.listeners import Address
from edge_tts.daemon.site_lock import ask_health
from edge_tts.errors import Error
from edge_tts.frontends import LISTENERS

if TYPE_CHECKING:
    from edge_tts.frontends.mqtt.login import Login

_ANSWER_LIMIT_S = 5


def check_broker(config: Config) -> Iterator[Finding]:
    from edge_tts.frontends.mqtt.access import blocked, probed_topics
    from edge_tts.frontends.mqtt.link import trial
    from edge_tts.frontends.mqtt.login import Login

    if not config.mqtt.host:
        yield Finding("broker", "ok", "MQTT is off.")
        return
    login, root = Login.read(config.mqtt), f"edgetts/{config.site}"
    if failure := asyncio.run(trial(login, _client_id())):
        yield Finding("broker", "problem", f'{failure} To do without MQTT, set mqtt.host = "".')
    elif silent := asyncio.run(_silent_topics(login, root, probed_topics(config))):
        yield Finding("broker", "problem", blocked(login.address, silent))
    else:
        yield Finding("broker", "ok", f"{login.address} accepts the login, and passes messages on {root}/#.")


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


def check_listeners(config: Config) -> Iterator[Finding]:
    """A running service reports a busy port itself."""
    if _is_running(config):
        return
    with contextlib.ExitStack() as held:  # all at once, since two may have been given the same port
        for name in (name for name in LISTENERS if getattr(config, name).listen):
            address = getattr(config, name).address
            family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
            try:
                held.enter_context(socket.create_server(address, family=family))
            except OSError as error:
                cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
                cure = f"Change {name}.listen, or free that address."
                yield Finding(name, "problem", f"Cannot listen on {address} ({cause}). {cure}")
            else:
                yield Finding(name, "ok", f"{address} is free.")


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


def _is_running(config: Config) -> bool:
    try:
        ask_health(config, deep=False, timeout_s=_ANSWER_LIMIT_S)
    except Error as error:
        return error.reason != "not_running"
    return True


async def _silent_topics(login: "Login", root: str, shared: list[str]) -> list[str]:
    """Sends itself empty messages, since Mosquitto grants even a subscription that its rules forbid."""
    from edge_tts.frontends.mqtt.link import Message, MqttLink

    # The retained status proves as much, under rules that list only the service's own topics.
    own, status = f"{root}/doctor", f"{root}/status"
    silent, all_heard = dict.fromkeys([own, *shared]), asyncio.Event()

    class Echo:
        def connected(self, session_kept: bool) -> None:
            link.subscribe(dict.fromkeys([*silent, status], 0), self.probe)

        def probe(self, _: bool) -> None:
            for topic in silent:
                link.publish(topic, "", qos=0)

        def disconnected(self, why: str) -> None:
            if silent:  # it hung up on the first, which must not hide the others next time
                first = next(iter(silent))
                silent[first] = silent.pop(first)

        async def received(self, message: Message) -> None:
            silent.pop(own if message.topic == status else message.topic, None)
            if not silent:
                all_heard.set()

    link = MqttLink(login, _client_id(), Echo(), is_trial=True)
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(all_heard.wait(), _ANSWER_LIMIT_S)
    await link.stop()
    return list(silent)


def _client_id() -> str:
    return f"edgetts-doctor-{secrets.token_hex(4)}"  # not the service's, or the broker would disconnect that
