"""The retained topics: status, volume, mute, quiet, voice, speaking and health."""

import asyncio
import contextlib
import json
import logging
from typing import Any

from edge_tts.frontends.base import Host
from edge_tts.frontends.mqtt.commands import reply_to
from edge_tts.frontends.mqtt.link import Answered, Handler, Message, MqttLink

_HEALTH_EVERY_S = 30.0
_HEALTH_AFTER_CHANGE_S = 0.2  # so that a burst of requests makes few health messages
_RIVAL_MEMORY_S = 3 * _HEALTH_EVERY_S
_MAX_DEEP_CHECKS = 8


class StatePublisher:
    def __init__(self, host: Host, link: MqttLink, root: str) -> None:
        self.is_online = False
        self._host = host
        self._link = link
        self._root = root
        self._loop = asyncio.get_running_loop()
        self._published: dict[str, str] = {}
        self._health_timer: asyncio.TimerHandle | None = None
        self._deep_checks: set[asyncio.Task[None]] = set()
        host.announcer.changes.add(self._changed)

    def routes(self) -> dict[str, Handler]:
        return {f"{self._root}/health": self._on_health, f"{self._root}/health/get": self._on_health_get}

    def go_online(self) -> None:
        self.is_online = True
        self.publish_all()
        self.assert_online()

    def assert_online(self) -> None:
        if self.is_online:
            self._retain("status", "online")

    async def go_offline(self) -> None:
        self._host.announcer.changes.remove(self._changed)
        self.is_online = False
        for waiting in (self._health_timer, *self._deep_checks):
            if waiting is not None:
                waiting.cancel()
        if self._link.is_connected:
            taken = asyncio.Event()
            self._retain("health", json.dumps({**self._host.health.report(), "alive": False}))
            self._retain("status", "offline", lambda _: taken.set())
            await taken.wait()

    def publish_all(self) -> None:
        self._published.clear()
        self._changed()
        self._publish_health()

    def _changed(self, _: None = None) -> None:
        if not self.is_online:
            return
        host = self._host
        state = {
            "volume": f"{host.announcer.controls.volume:g}",
            "mute": json.dumps(host.announcer.controls.muted),
            "quiet": host.announcer.controls.quiet,
            "voice": host.runtime.default_voice(),
            "speaking": json.dumps(host.announcer.busy),
        }
        for name, value in state.items():
            if self._published.get(name) != value:
                self._retain(name, value)
        self._published = state
        self._health_within(_HEALTH_AFTER_CHANGE_S)

    def _health_within(self, seconds: float) -> None:
        if self._health_timer is not None:
            if self._health_timer.when() <= self._loop.time() + seconds:
                return
            self._health_timer.cancel()
        self._health_timer = self._loop.call_later(seconds, self._publish_health)

    def _publish_health(self, health: dict[str, Any] | None = None) -> None:
        if self._health_timer is not None:
            self._health_timer.cancel()
            self._health_timer = None
        if self.is_online:
            self._retain("health", json.dumps(health or self._host.health.report()))
            self._health_within(_HEALTH_EVERY_S)

    def _retain(self, name: str, payload: str, then: Answered | None = None) -> None:
        self._link.publish(f"{self._root}/{name}", payload, retain=True, then=then)

    def _on_health_get(self, message: Message) -> None:
        if message.payload.strip() != b"deep":
            self._answer(message, self._host.health.report())
        elif len(self._deep_checks) < _MAX_DEEP_CHECKS:
            task = asyncio.create_task(self._answer_deeply(message))
            self._deep_checks.add(task)
            task.add_done_callback(self._deep_checks.discard)

    async def _answer_deeply(self, message: Message) -> None:
        self._answer(message, await self._host.health.deep_report())

    def _answer(self, message: Message, health: dict[str, Any]) -> None:
        self._publish_health(health)
        if topic := reply_to(message).get("topic"):
            self._link.publish(topic, json.dumps(health), correlation=message.correlation)

    def _on_health(self, message: Message) -> None:
        """Health on our topic that is not ours comes from another board with our site's name."""
        health = None
        with contextlib.suppress(ValueError, RecursionError):
            health = json.loads(message.payload)
        ours = self._host.board_id
        if not isinstance(health, dict) or health.get("board_id", ours) == ours or not health.get("alive"):
            return
        problems = self._host.health.problems
        is_news = not problems.has("site")
        problem = (
            f"Another board also uses the site {self._host.config.site!r}, so both speak and "
            "their topics are mixed up. Give each board its own site in the config."
        )
        problems.set("site", problem, logging.WARNING, _RIVAL_MEMORY_S)
        if is_news:
            self._publish_health()  # so that it finds out too
