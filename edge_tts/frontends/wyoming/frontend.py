"""Starts and stops the Wyoming listener and its advertisement."""

import asyncio
import logging

from edge_tts.frontends.base import Host
from edge_tts.frontends.shared.admission import CLIENT_PATIENCE_S
from edge_tts.frontends.shared.listener import Listener
from edge_tts.frontends.shared.names import network_name
from edge_tts.frontends.wyoming.session import Session

log = logging.getLogger(__name__)


class WyomingFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._gateway = host.gateway
        self._listener = Listener("Wyoming", self._new_protocol, CLIENT_PATIENCE_S)
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        config = self._host.config.wyoming
        await self._gateway.voices.get()
        if not await self._listener.start(config.address):
            return
        log.info("Wyoming: tcp://%s", config.address)
        if config.zeroconf and not config.address.is_loopback:
            from edge_tts.frontends.shared.advert import Advert, advertise

            name = network_name(self._host.config.site, self._host.board_id)
            advert = Advert("Wyoming", "_wyoming._tcp.local.", name, config.address)
            self._keep(asyncio.create_task(advertise(advert)))

    async def stop(self) -> None:
        self._listener.stop()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _new_protocol(self) -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(), self._connected)

    def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._keep(asyncio.create_task(Session(self._gateway, self._listener, reader, writer).run()))

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
