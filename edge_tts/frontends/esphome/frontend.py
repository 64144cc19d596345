"""Starts and stops the ESPHome listener and its advertisement, and admits those who have the key."""

import asyncio
import base64
import logging
from typing import cast

from edge_tts.frontends.base import Host
from edge_tts.frontends.esphome.channel import Channel
from edge_tts.frontends.esphome.identity import Identity
from edge_tts.frontends.esphome.messages import ProtocolError
from edge_tts.frontends.esphome.requests import Requests
from edge_tts.frontends.esphome.session import Session
from edge_tts.frontends.shared.listener import Listener

log = logging.getLogger(__name__)

HANDSHAKE_S = 10.0
MAX_SESSIONS = 8


class EsphomeFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._config = host.config.esphome
        self._identity = Identity.of(host)
        self._requests = Requests(host.announcer)
        self._listener = Listener("ESPHome", self._new_protocol, HANDSHAKE_S)
        self._tasks: set[asyncio.Task[None]] = set()
        self._sessions = 0
        self._last_complaint = ""

    async def start(self) -> None:
        address, identity = self._config.address, self._identity
        if not await self._listener.start(address):
            problem = f"The media player is off: it cannot listen on {address}. Change esphome.listen."
            self._host.health.problems.set("esphome", problem, logging.DEBUG)  # the listener has logged it
            return
        log.info("ESPHome: %s", address)
        if self._config.zeroconf and not address.is_loopback:
            from edge_tts.frontends.shared.advert import Advert, advertise

            properties = identity.zeroconf_properties()
            advert = Advert("ESPHome", "_esphomelib._tcp.local.", identity.name, address, properties)
            self._keep(asyncio.create_task(advertise(advert)))

    async def stop(self) -> None:
        # The sessions go first, so that each can still say that its announcement has ended.
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._listener.stop()
        self._requests.close()
        self._host.health.problems.clear("esphome")

    def _new_protocol(self) -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(), self._connected)

    def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._keep(asyncio.create_task(self._serve(reader, writer)))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = (writer.get_extra_info("peername") or [""])[0]
        try:
            channel = Channel(reader, writer)
            await channel.accept(base64.b64decode(self._config.key), self._identity)
            first = await channel.receive()  # this proves the key; a handshake could be a recording
            if self._sessions >= MAX_SESSIONS:
                raise ProtocolError(f"{MAX_SESSIONS} clients are connected already.")
            self._sessions += 1
            try:
                with self._listener.serving(cast(asyncio.Transport, writer.transport)):
                    await Session(channel, peer, self._identity, self._host.announcer, self._requests).run(
                        *first
                    )
            finally:
                self._sessions -= 1
        except ProtocolError as error:
            self._complain(f"ESPHome: closed the connection from {peer}. {error}")
        except (EOFError, OSError):
            pass
        except Exception:
            log.exception("Unexpected error in an ESPHome connection")
        finally:
            writer.close()

    def _complain(self, complaint: str) -> None:
        """Once, since a client with an old key tries for ever."""
        if complaint != self._last_complaint:
            self._last_complaint = complaint
            log.info("%s", complaint)

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
