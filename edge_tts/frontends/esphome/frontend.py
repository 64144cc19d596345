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
from edge_tts.frontends.shared.listener import StreamListener

log = logging.getLogger(__name__)

HANDSHAKE_S = 10.0
MAX_SESSIONS = 8


class EsphomeFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._config = host.config.esphome
        self._identity = Identity.of(host)
        self._requests = Requests(host.announcer)
        self._listener = StreamListener("ESPHome", self._serve, HANDSHAKE_S)
        self._sessions = 0
        self._last_complaint = ""

    async def start(self) -> None:
        address, identity = self._config.address, self._identity
        await self._listener.start(address)
        log.info("ESPHome: %s", address)
        if self._config.zeroconf and not address.is_loopback:
            from edge_tts.frontends.shared.advert import Advert, advertise

            properties = identity.zeroconf_properties()
            advert = Advert("ESPHome", "_esphomelib._tcp.local.", identity.name, address, properties)
            self._listener.keep(advertise(advert))

    async def stop(self) -> None:
        # The sessions go first, so that each can still say that its announcement has ended.
        await self._listener.end_tasks()
        self._listener.stop()
        self._requests.close()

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
