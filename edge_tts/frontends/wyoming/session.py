"""One client's connection. It keeps reading while it answers, to take more text and to notice a departure."""

import asyncio
import contextlib
import logging
import socket
from typing import cast

from edge_tts.errors import InputError
from edge_tts.frontends.shared.gateway import Gateway
from edge_tts.frontends.shared.listener import Listener
from edge_tts.frontends.wyoming.answer import Answer, encode_error
from edge_tts.frontends.wyoming.info import info
from edge_tts.frontends.wyoming.request import is_forwarded
from edge_tts.request import MAX_PAYLOAD_BYTES
from edge_tts.wyoming_wire import Event, EventReader, encode

log = logging.getLogger(__name__)

_DEPARTURE_POLL_S = 0.05
_LINGER_S = 1.0


class Session:
    def __init__(
        self, gateway: Gateway, listener: Listener, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._gateway = gateway
        self._listener = listener
        self._reader = reader
        self._writer = writer
        self._transport = cast(asyncio.Transport, writer.transport)
        self._answer: Answer | None = None
        self._sending: asyncio.Task[None] | None = None

    async def run(self) -> None:
        try:
            with contextlib.suppress(OSError):
                await self._converse()
        finally:
            self._abandon()
            self._writer.close()

    async def _converse(self) -> None:
        events = EventReader(MAX_PAYLOAD_BYTES)
        try:
            while received := await self._receive():
                for event in events.feed(received):
                    self._listener.note_activity(self._transport)
                    await self._handle(event)
        except InputError as error:
            await self._refuse(error)
        else:
            await self._finish_if_still_heard()

    async def _receive(self) -> bytes:
        with self._answer.waiting_for_text() if self._answer else contextlib.nullcontext():
            return await self._reader.read(MAX_PAYLOAD_BYTES)

    async def _handle(self, event: Event) -> None:
        stream = self._answer if self._answer and self._answer.wants_text else None
        match event.type:
            case "describe":
                offer = await self._gateway.voices.get()
                await self._send(
                    "info",
                    info(offer, self._gateway.runtime.config.site, own_voices_only=is_forwarded(event.data)),
                )
            case "ping":
                await self._send("pong", {"text": event.data.get("text")})
            # Inside a stream it repeats the whole text, for servers that cannot stream.
            case "synthesize" if stream is None:
                await self._begin(Answer(self._gateway, self._writer, event.data, streamed=False))
            case "synthesize-start":
                await self._begin(Answer(self._gateway, self._writer, event.data, streamed=True))
            case "synthesize-chunk" if stream:
                stream.feed(event.data)
            case "synthesize-stop" if stream:
                stream.end_text()

    async def _send(self, kind: str, data: dict[str, object]) -> None:
        self._writer.write(encode(kind, data))
        await self._writer.drain()

    async def _begin(self, answer: Answer) -> None:
        """Requests on one connection are answered in turn."""
        if self._answer is not None and self._sending is not None:
            self._answer.end_text()
            await self._sending
        await self._writer.drain()
        await self._gateway.wait_for_turn()
        self._answer, self._sending = answer, asyncio.create_task(self._send_answer(answer))
        await asyncio.sleep(0)  # lets it start its job, which the next event may have text for

    async def _send_answer(self, answer: Answer) -> None:
        try:
            await answer.send(self._listener.serving(self._transport))
        except OSError:
            self._transport.abort()
        except Exception:
            log.exception("Unexpected error in a Wyoming request")
            self._transport.abort()

    async def _finish_if_still_heard(self) -> None:
        """After its last event. A client that has left, unlike `nc`, resets the connection if written to."""
        if self._answer is None or self._sending is None or self._answer.wants_text:
            return
        if not (self._sending.done() or self._transport.is_closing()):
            self._writer.write(encode("ping"))
        while not (self._sending.done() or self._is_reset()):
            await asyncio.wait([self._sending], timeout=_DEPARTURE_POLL_S)

    def _is_reset(self) -> bool:
        connection = self._transport.get_extra_info("socket")
        return self._transport.is_closing() or bool(connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))

    async def _refuse(self, error: InputError) -> None:
        self._abandon()
        self._writer.write(encode_error(error))
        self._writer.write_eof()
        # Closing on unread bytes resets the connection, and the client may then never see why.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_S):
                while await self._reader.read(MAX_PAYLOAD_BYTES):
                    pass

    def _abandon(self) -> None:
        if self._sending is not None:
            self._sending.cancel()
