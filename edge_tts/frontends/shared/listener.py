"""A listening socket whose connections are limited in number and in how long they may do nothing."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, cast

from edge_tts.config.listeners import Address
from edge_tts.errors import Error
from edge_tts.frontends.shared.admission import CLIENT_PATIENCE_S

MAX_CONNECTIONS = 256

_Work = Coroutine[Any, Any, None]


class CannotListenError(Error):
    """The rest of the service carries on."""


class Listener:
    """When it is full, the connection that has been idle the longest makes room for a new one."""

    def __init__(self, name: str, new_protocol: Callable[[], asyncio.Protocol], idle_limit_s: float) -> None:
        self._name = name
        self._new_protocol = new_protocol
        self._idle_limit_s = idle_limit_s
        self._server: asyncio.Server | None = None
        self._open: set[asyncio.Transport] = set()
        self._idle: dict[asyncio.Transport, asyncio.TimerHandle] = {}  # oldest first

    async def start(self, address: Address) -> None:
        try:
            self._server = await asyncio.get_running_loop().create_server(
                lambda: _Counted(self, self._new_protocol()), *address, backlog=MAX_CONNECTIONS
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
            raise CannotListenError(
                f"{self._name} is off: cannot listen on {address} ({cause}). "
                f"Change {self._name.lower()}.listen or free that address, and reload."
            ) from error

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


class StreamListener(Listener):
    """Runs `serve` for each connection."""

    def __init__(
        self,
        name: str,
        serve: Callable[[asyncio.StreamReader, asyncio.StreamWriter], _Work],
        idle_limit_s: float,
        line_limit: int = 1 << 16,
    ) -> None:
        def new_protocol() -> asyncio.Protocol:
            reader = asyncio.StreamReader(line_limit)
            return asyncio.StreamReaderProtocol(reader, lambda *streams: self.keep(serve(*streams)))

        super().__init__(name, new_protocol, idle_limit_s)
        self._tasks: set[asyncio.Task[None]] = set()

    def keep(self, work: _Work) -> None:
        """Runs it until `end_tasks`."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def end_tasks(self) -> None:
        while self._tasks:  # a client may connect meanwhile
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    async def close(self) -> None:
        self.stop()
        await self.end_tasks()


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
