"""Starts and stops the Wyoming listener and its advertisement."""

import asyncio
import logging

from edge_tts.frontends.base import Host
from edge_tts.frontends.shared.admission import CLIENT_PATIENCE_S
from edge_tts.frontends.shared.listener import StreamListener
from edge_tts.frontends.shared.names import network_name
from edge_tts.frontends.wyoming.session import Session

log = logging.getLogger(__name__)


class WyomingFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._gateway = host.gateway
        self._listener = StreamListener("Wyoming", self._serve, CLIENT_PATIENCE_S)

    async def start(self) -> None:
        config = self._host.config.wyoming
        await self._gateway.voices.get()
        await self._listener.start(config.address)
        log.info("Wyoming: tcp://%s", config.address)
        if config.zeroconf and not config.address.is_loopback:
            from edge_tts.frontends.shared.advert import Advert, advertise

            name = network_name(self._host.config.site, self._host.board_id)
            advert = Advert("Wyoming", "_wyoming._tcp.local.", name, config.address)
            self._listener.keep(advertise(advert))

    async def stop(self) -> None:
        await self._listener.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await Session(self._gateway, self._listener, reader, writer).run()
