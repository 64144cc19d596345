"""Answers one client that has shown the key."""

import asyncio
from typing import Any

from edge_tts.announcer.announcer import Announcer
from edge_tts.frontends.esphome import satellite
from edge_tts.frontends.esphome.channel import Channel
from edge_tts.frontends.esphome.identity import Identity
from edge_tts.frontends.esphome.messages import Kind, ProtocolError, decode
from edge_tts.frontends.esphome.player import PLAYER_INFO, Player
from edge_tts.frontends.esphome.requests import Requests

PING_AFTER_S = 60.0  # Home Assistant itself pings only while it hears nothing
_MAX_ANNOUNCEMENTS = 4  # Home Assistant waits for each, but gives up after five minutes
_EMPTY_ANSWERS: dict[int, Kind] = {
    Kind.AUTHENTICATION: Kind.AUTHENTICATION_RESPONSE,  # the key stands in for a password
    Kind.DISCONNECT: Kind.DISCONNECT_RESPONSE,
    Kind.PING: Kind.PING_RESPONSE,
    Kind.ASSISTANT_CONFIGURATION: Kind.ASSISTANT_CONFIGURATION_RESPONSE,  # no wake words
}


class Session:
    def __init__(
        self, channel: Channel, peer: str, identity: Identity, announcer: Announcer, requests: Requests
    ) -> None:
        self._channel = channel
        self._peer = peer
        self._identity = identity
        self._announcer = announcer
        self._requests = requests
        self._player = Player(announcer, requests)
        self._told: dict[str, Any] | None = None  # the last state, once it has subscribed
        self._announcing: set[asyncio.Task[bool]] = set()

    async def run(self, kind: int, payload: bytes) -> None:
        """From its first message until it leaves."""
        self._announcer.changes.add(self._tell_state)
        try:
            await self._answer(kind, payload)
            while kind != Kind.DISCONNECT:
                kind, payload = await self._receive()
                await self._answer(kind, payload)
        finally:
            self._announcer.changes.remove(self._tell_state)
            for task in self._announcing:
                task.cancel()
            await asyncio.gather(*self._announcing, return_exceptions=True)

    async def _receive(self) -> tuple[int, bytes]:
        ping = asyncio.get_running_loop().call_later(PING_AFTER_S, self._channel.send, Kind.PING)
        try:
            async with asyncio.timeout(1.5 * PING_AFTER_S):
                return await self._channel.receive()
        except TimeoutError:
            raise ProtocolError("It does not answer a ping.") from None
        finally:
            ping.cancel()

    async def _answer(self, kind: int, payload: bytes) -> None:
        """Other kinds are ignored, as ESPHome ignores those of components that a device lacks."""
        send = self._channel.send
        if kind in _EMPTY_ANSWERS:
            send(_EMPTY_ANSWERS[kind])
        elif kind == Kind.HELLO:
            send(Kind.HELLO_RESPONSE, **self._identity.hello())
        elif kind == Kind.DEVICE_INFO:
            send(Kind.DEVICE_INFO_RESPONSE, **self._identity.device_info())
        elif kind == Kind.LIST_ENTITIES:
            send(Kind.PLAYER_INFO, **PLAYER_INFO)
            send(Kind.LIST_ENTITIES_DONE)
        elif kind == Kind.SUBSCRIBE_STATES:
            self._told = {}
            self._tell_state()
        elif kind == Kind.PLAYER_COMMAND:
            await self._player.obey(decode(Kind.PLAYER_COMMAND, payload), self._peer)
        elif kind == Kind.ANNOUNCE:
            self._announce(decode(Kind.ANNOUNCE, payload))

    def _announce(self, order: Any) -> None:
        if len(self._announcing) >= _MAX_ANNOUNCEMENTS:
            self._channel.send(Kind.ANNOUNCE_FINISHED, success=False)
            return
        task = asyncio.create_task(satellite.announce(self._requests, order, self._peer))
        self._announcing.add(task)
        task.add_done_callback(self._announced)

    def _announced(self, task: asyncio.Task[bool]) -> None:
        """However it ended, since an automation waits for this."""
        self._announcing.discard(task)
        success = False
        try:
            success = not task.cancelled() and task.result()
        finally:
            self._channel.send(Kind.ANNOUNCE_FINISHED, success=success)

    def _tell_state(self, _: None = None) -> None:
        if self._told is not None and (state := self._player.state()) != self._told:
            self._told = state
            self._channel.send(Kind.PLAYER_STATE, **state)
