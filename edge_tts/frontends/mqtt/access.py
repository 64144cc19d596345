"""Tests the broker's access rules. Mosquitto grants a subscription that they forbid, and delivers nothing."""

import asyncio
import collections
from collections.abc import Callable, Sequence

from edge_tts.config import Config
from edge_tts.frontends.mqtt.link import MqttLink
from edge_tts.frontends.shared.problems import Problems

_PATIENCE_S = 2.0
_AGAIN_S = 60.0
_MAX_HANG_UPS = 2
_REQUESTS = ("say", "alarm")
_CONTROLS = ("stop", "replay", "quiet/set", "volume/set", "mute/set", "voice/set")


def discovery_probe(config: Config) -> str:
    return f"{config.homeassistant.prefix}/edgetts/probe"


def probed_topics(config: Config, commands: Sequence[str] = _REQUESTS) -> list[str]:
    """An empty message on these is ignored by every board, and by Home Assistant."""
    names = dict.fromkeys((config.site, "all", *config.groups))
    topics = [f"edgetts/{name}/{command}" for name in names for command in commands]
    return [*topics, discovery_probe(config)] if config.homeassistant.discovery else topics


def _place_of(topic: str) -> str:
    """Its site, group or `all`, with the root."""
    return "/".join(topic.split("/")[:2])


def blocked(address: str, topics: Sequence[str]) -> str:
    """The problem and its cure."""

    def widened(topic: str) -> str:
        if topic.endswith("/edgetts/probe"):
            return f"{topic.removesuffix('/edgetts/probe')}/#"
        place = _place_of(topic)
        return f"{place}/#" if all(f"{place}/{command}" in topics for command in _REQUESTS) else topic

    filters = dict.fromkeys(map(widened, topics))
    roots = dict.fromkeys("edgetts/#" if each.startswith("edgetts/") else each for each in filters)
    rules = " and ".join(f"`topic readwrite {root}`" for root in roots)
    return (
        f"The MQTT broker at {address} passes none of our messages on {', '.join(filters)}. "
        f"Let this user read and write there: in Mosquitto's acl_file, add {rules}, "
        "remove any `topic deny` that covers it, and reload it."
    )


class AccessCheck:
    """Sends itself an empty message on each topic. Any message that arrives there settles the doubt.

    A broker may hang up on a message that it forbids. So they go one at a time, and a topic that
    keeps costing the connection is left alone.
    """

    def __init__(
        self, link: MqttLink, problems: Problems, own_topic: str, announce: Callable[[], None]
    ) -> None:
        self.has_begun = False  # on this connection
        self._link = link
        self._problems = problems
        self._own_topic = own_topic  # the status, which is sent anyway
        self._announce = announce  # sends the discovery message
        self._discovery = ""
        self._unheard: list[str] = []
        self._timer: asyncio.TimerHandle | None = None
        self._sending: asyncio.Task[None] | None = None
        self._is_waiting = False  # for the messages to come back
        self._on_trial: str | None = None
        self._hang_ups: collections.Counter[str] = collections.Counter()  # in a row, by topic

    @property
    def may_announce(self) -> bool:
        return not self._costs_the_connection(self._discovery)

    def begin(self, config: Config, then: Callable[[], None], *, with_alarms: bool) -> None:
        """`then` is called when all is sent."""
        self.stop()
        self.has_begun, self._discovery = True, discovery_probe(config)
        topics = probed_topics(config, [*(_REQUESTS if with_alarms else ["say"]), *_CONTROLS])
        self._unheard = [self._own_topic, *topics]
        self._sending = asyncio.create_task(self._send(topics, then))

    def heard(self, topic: str, qos: int = 0) -> None:
        if topic in self._unheard and (topic != self._discovery or self.may_announce):
            self._unheard.remove(topic)
            if self._sending is None and not (self._is_waiting and self._unheard):
                self._judge()
        elif self._is_waiting and qos > 0:  # the answers may be in the broker's queue, behind a burst
            self._schedule(_PATIENCE_S, self._judge)

    def connection_lost(self) -> None:
        if self._on_trial is not None:
            self._hang_ups[self._on_trial] += 1
        self.has_begun = False
        self.stop()

    def forget_hang_ups(self) -> None:
        self._hang_ups.clear()

    def stop(self) -> None:
        for pending in (self._timer, self._sending):
            if pending is not None:
                pending.cancel()
        self._is_waiting, self._sending, self._on_trial = False, None, None

    def _costs_the_connection(self, topic: str) -> bool:
        """So would the rest of a place that takes no requests."""
        at_its_place = min(self._hang_ups[f"{_place_of(topic)}/{command}"] for command in _REQUESTS)
        return max(self._hang_ups[topic], at_its_place) >= _MAX_HANG_UPS

    async def _send(self, topics: list[str], then: Callable[[], None] | None = None) -> None:
        await self._link.round_trip()  # no topic is blamed for what was sent before
        for topic in topics:
            if self._costs_the_connection(topic):
                continue
            self._on_trial = topic
            self._link.publish(topic, "", qos=0)
            await self._link.round_trip()
            if topic == self._discovery and then is not None:
                self._announce()  # only now: paho would send it again at each return
                await self._link.round_trip()
            del self._hang_ups[topic]
        self._is_waiting, self._sending, self._on_trial = True, None, None
        self._schedule(_PATIENCE_S if self._unheard else 0, self._judge)
        if then is not None:
            then()

    def _send_again(self) -> None:
        self._sending = asyncio.create_task(
            self._send([topic for topic in self._unheard if topic != self._own_topic])
        )

    def _schedule(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, action)

    def _judge(self) -> None:
        self.stop()
        if not self._unheard:
            self._problems.clear("access")
            return
        problem = blocked(self._link.login.address, self._unheard)
        if any(map(self._costs_the_connection, self._unheard)):
            problem += " Then reload this service, which stopped trying because the broker hangs up."
        self._problems.set("access", problem)
        self._schedule(_AGAIN_S, self._send_again)
