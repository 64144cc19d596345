"""Tests the broker's access rules. Mosquitto grants a subscription that they forbid, and delivers nothing."""

import asyncio
import logging
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from edge_tts.config import Config
from edge_tts.frontends.mqtt.link import MqttLink

if TYPE_CHECKING:  # the doctor imports this module, and must work without onnxruntime
    from edge_tts.service.health import Health

log = logging.getLogger(__name__)

_PATIENCE_S = 2.0
_AGAIN_S = 60.0
_MAX_HANG_UPS = 2


def discovery_probe(config: Config) -> str:
    return f"{config.homeassistant.prefix}/edgetts/probe"


def probed_topics(config: Config) -> list[str]:
    """An empty message on these is ignored by every board, and by Home Assistant."""
    topics = [f"edgetts/{name}/say" for name in ("all", *config.groups)]
    return [*topics, discovery_probe(config)] if config.homeassistant.discovery else topics


def blocked(address: str, topics: Iterable[str]) -> str:
    """The problem and its cure."""
    filters = [re.sub("/(edgetts/probe|[a-z]+)$", "/#", topic, count=1) for topic in topics]
    roots = dict.fromkeys("edgetts/#" if each.startswith("edgetts/") else each for each in filters)
    rules = " and ".join(f"`topic readwrite {root}`" for root in roots)
    return (
        f"The MQTT broker at {address} passes none of our messages on {', '.join(filters)}. "
        f"Let this user read and write there: in Mosquitto's acl_file, add {rules}, and reload it."
    )


class AccessCheck:
    """Sends itself an empty message on each topic. Any message that arrives there settles the doubt."""

    def __init__(self, link: MqttLink, health: "Health", own_topic: str) -> None:
        self._link = link
        self._health = health
        self._own_topic = own_topic  # the status, which is sent anyway
        self._unheard: list[str] = []
        self._timer: asyncio.TimerHandle | None = None
        self._is_probing = False
        self._hang_ups = 0  # in a row, during a probe

    def begin(self, config: Config) -> None:
        self.stop()
        if self._hang_ups < _MAX_HANG_UPS:
            self._unheard = [self._own_topic, *probed_topics(config)]
            self._probe()

    def heard(self, topic: str) -> None:
        if topic in self._unheard:
            self._unheard.remove(topic)
            if not self._is_probing or not self._unheard:
                self._judge()
        elif self._is_probing:  # the answers may be waiting behind a burst
            self._schedule()

    def connection_lost(self) -> None:
        # Some brokers hang up on a message that they forbid, and would do so at each return.
        self._hang_ups += self._is_probing and self._unheard != [self._own_topic]
        self.stop()

    def stop(self) -> None:
        self._is_probing = False
        if self._timer is not None:
            self._timer.cancel()

    def _probe(self) -> None:
        self._is_probing = True
        for topic in self._unheard:
            if topic != self._own_topic:
                self._link.publish(topic, "", qos=0)
        self._schedule()

    def _schedule(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PATIENCE_S, self._judge)

    def _judge(self) -> None:
        self.stop()
        self._hang_ups = 0
        problem = blocked(self._link.login.address, self._unheard) if self._unheard else None
        if problem is not None:
            if problem != self._health.problems.get("access"):
                log.error("%s", problem)
            self._timer = asyncio.get_running_loop().call_later(_AGAIN_S, self._probe)
        self._health.problems["access"] = problem
