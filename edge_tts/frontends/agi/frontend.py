"""Starts and stops the FastAGI listener."""

import asyncio
import logging
from typing import cast

from edge_tts.errors import Error
from edge_tts.frontends.agi.call import SPOOL_PROBLEM, Call
from edge_tts.frontends.agi.capacity import Capacity
from edge_tts.frontends.agi.channel import MAX_GREETING_BYTES, PATIENCE_S, Channel
from edge_tts.frontends.agi.spool import Spool
from edge_tts.frontends.base import Host
from edge_tts.frontends.shared.listener import Listener

log = logging.getLogger(__name__)


class AgiFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._listener = Listener("AGI", self._new_protocol, PATIENCE_S)
        self._spool = Spool(host.config.agi, host.board_id)
        self._capacity = Capacity(host.runtime)
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        try:
            await asyncio.to_thread(self._spool.sweep)
        except Error as error:  # it listens all the same, so that a dialplan learns the reason
            self._host.health.problems.set(SPOOL_PROBLEM, str(error))
        if await self._listener.start(address := self._host.config.agi.address):
            log.info("FastAGI: agi://%s/say", address)

    async def stop(self) -> None:
        self._listener.stop()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._host.health.problems.clear(SPOOL_PROBLEM)

    def _new_protocol(self) -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(MAX_GREETING_BYTES), self._connected)

    def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tasks.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        channel, transport = Channel(reader, writer), cast(asyncio.Transport, writer.transport)
        try:
            greeting = await channel.greeting()
            with self._listener.serving(transport):
                await Call(self._host, channel, self._spool, self._capacity, transport.abort).serve(greeting)
        except (ConnectionError, TimeoutError) as error:
            log.debug("An AGI connection ended early: %r", error)
        except Exception:
            log.exception("Unexpected error in a call")
        finally:
            writer.close()
