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
from edge_tts.frontends.shared.listener import StreamListener

log = logging.getLogger(__name__)


class AgiFrontend:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._listener = StreamListener("AGI", self._serve, PATIENCE_S, MAX_GREETING_BYTES)
        self._spool = Spool(host.config.agi, host.board_id)
        self._capacity = Capacity(host.runtime)

    async def start(self) -> None:
        try:
            await asyncio.to_thread(self._spool.sweep)
        except Error as error:  # it listens all the same, so that a dialplan learns the reason
            self._host.health.problems.set(SPOOL_PROBLEM, str(error))
        await self._listener.start(address := self._host.config.agi.address)
        log.info("FastAGI: agi://%s/say", address)

    async def stop(self) -> None:
        await self._listener.close()
        self._host.health.problems.clear(SPOOL_PROBLEM)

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
