"""A listening socket whose connections are limited in number and in how long they may do nothing."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterator
from typing import cast

from edge_tts.config.listeners import Address
from edge_tts.frontends.shared.admission import CLIENT_PATIENCE_S

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 256


class Listener:
    """When it is full, the connection that has been idle the longest makes room for a new one."""

    def __init__(self, name: str, new_protocol: Callable[[], asyncio.Protocol], idle_limit_s: float) -> None:
        self._name = name
        self._new_protocol = new_protocol
        self._idle_limit_s = idle_limit_s
        self._server: asyncio.Server | None = None
        self._open: set[asyncio.Transport] = set()
        self._idle: dict[asyncio.Transport, asyncio.TimerHandle] = {}  # oldest first

    async def start(self, address: Address) -> bool:
        """False, with a line in the log, if the address cannot be had: the rest of the service carries on."""
        try:
            self._server = await asyncio.get_running_loop().create_server(
                lambda: _Counted(self, self._new_protocol()), *address, backlog=MAX_CONNECTIONS
            )
        except OSError as error:
            key = f"{self._name.lower()}.listen"
            log.error(
                "%s is off: cannot listen on %s (%s). Change %s.", self._name, address, error.strerror, key
            )
            return False
        return True

    def stop(self) -> None:
        if self._server is not None:
            self._server.close()
        for transport in list(self._open):
            self._drop(transport)

    @contextlib.contextmanager
    def serving(self, transport: asyncio.Transport) -> Iterator[None]:
        """The connection is not idle meanwhile."""
        self._end_idling(transport)
        try:
            yield
        finally:
            if transport in self._open:
                self._begin_idling(transport)

    def note_activity(self, transport: asyncio.Transport) -> None:
        if transport in self._idle:
            self._begin_idling(transport)

    def add(self, transport: asyncio.Transport) -> None:
        self._open.add(transport)
        self._begin_idling(transport)
        if len(self._open) > MAX_CONNECTIONS:
            self._drop(next(iter(self._idle)))

    def remove(self, transport: asyncio.Transport) -> None:
        self._open.discard(transport)
        self._end_idling(transport)

    def _drop(self, transport: asyncio.Transport) -> None:
        self.remove(transport)
        transport.abort()

    def _begin_idling(self, transport: asyncio.Transport) -> None:
        self._end_idling(transport)
        self._idle[transport] = asyncio.get_running_loop().call_later(
            self._idle_limit_s, self._time_out, transport
        )

    def _time_out(self, transport: asyncio.Transport) -> None:
        # The end of an answer may still wait for a listener who has pressed pause.
        rest_s = CLIENT_PATIENCE_S - self._idle_limit_s if transport.get_write_buffer_size() else 0
        self._idle[transport] = asyncio.get_running_loop().call_later(rest_s, self._drop, transport)

    def _end_idling(self, transport: asyncio.Transport) -> None:
        if timer := self._idle.pop(transport, None):
            timer.cancel()


class _Counted(asyncio.Protocol):
    """Passes everything on, and tells the listener when the connection begins and ends."""

    def __init__(self, listener: Listener, inner: asyncio.Protocol) -> None:
        self._listener = listener
        self._inner = inner

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._inner.connection_made(transport)
        self._listener.add(self._transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._listener.remove(self._transport)
        self._inner.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
