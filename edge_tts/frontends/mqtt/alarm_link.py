"""A second connection, for the `alarm` topics. A broker queues by client, so no flood on `say` delays it."""

import asyncio
import collections
import math
from collections.abc import Callable
from typing import Protocol

from edge_tts.frontends.mqtt.backlog import Backlog
from edge_tts.frontends.mqtt.link import Message, MqttLink
from edge_tts.frontends.mqtt.login import Login

_PATIENCE_S = 3.0
_DOUBT_S = 0.3  # by then the main connection has also noticed a broker that went away
_REFUSALS, _REFUSALS_WITHIN_S = 3, 60.0


class AlarmListener(Protocol):
    def alarm_topics(self) -> list[str]: ...

    async def deliver(self, message: Message, link: MqttLink) -> None: ...

    def session_was_lost(self) -> None: ...

    def alarm_link_is_refused(self) -> None: ...

    def alarm_link_is_back(self) -> None: ...


class AlarmLink:
    def __init__(self, login: Login, client_id: str, main: MqttLink, listener: AlarmListener) -> None:
        self.is_subscribed = False
        self._unanswered = 0  # subscriptions
        self._main = main
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self.backlog = Backlog()
        self._waiting: list[Callable[[], None]] = []
        self._refused_at = collections.deque([-math.inf] * _REFUSALS, _REFUSALS)
        self.link = MqttLink(login, client_id, self)

    @property
    def hears_all(self) -> bool:
        """Those of a reloaded config too."""
        return self.is_subscribed and not self._unanswered

    def subscribe(self) -> None:
        if self.link.is_connected:
            self._unanswered += 1
            self.link.subscribe(dict.fromkeys(self._listener.alarm_topics(), 1), self._subscribed)

    def when_subscribed(self, then: Callable[[], None]) -> None:
        """Or when that has taken too long."""
        self._waiting.append(then)
        self._loop.call_later(0 if self.hears_all else _PATIENCE_S, self._stop_waiting)

    def connected(self, session_kept: bool) -> None:
        if session_kept:
            self.backlog.begin()
        else:
            self._listener.session_was_lost()
        self.subscribe()

    def disconnected(self, why: str) -> None:
        self.is_subscribed, self._unanswered = False, 0
        self._loop.call_later(_DOUBT_S, self._count_refusal)

    async def received(self, message: Message) -> None:
        self.backlog.note_message()
        await self._listener.deliver(message, self.link)

    def _subscribed(self, agreed: bool) -> None:
        self.backlog.end()  # what was kept comes before this answer
        self.is_subscribed, self._unanswered = agreed, self._unanswered - 1
        if not agreed:
            self._listener.alarm_link_is_refused()
        elif not self._waiting:
            self._listener.alarm_link_is_back()
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        while self._waiting:
            self._waiting.pop(0)()

    def _count_refusal(self) -> None:
        """A broker may allow one client id, or one connection, for each user."""
        if self._main.is_connected:
            self._refused_at.append(self._loop.time())
            if self._loop.time() - self._refused_at[0] < _REFUSALS_WITHIN_S:
                self._listener.alarm_link_is_refused()
