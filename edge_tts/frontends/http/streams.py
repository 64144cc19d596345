"""Responses that leave as the audio is made."""

import asyncio
import base64
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from aiohttp import web

from edge_tts.audio.formats import FORMATS, Encoder
from edge_tts.audio.samples import Samples
from edge_tts.errors import Error
from edge_tts.frontends.http.bodies import transport_of
from edge_tts.frontends.shared.gateway import Reply

log = logging.getLogger(__name__)

EVENT_STREAM = "text/event-stream"

# Compressing on the loop would delay every other client, and on many threads it would slow inference.
_compressor = ThreadPoolExecutor(1, "compress")


class Stream:
    """Its status line waits for the first bytes, so that a failure before them is a plain error response.

    A later failure ends an event stream with `last_words`. Any other stream is broken off, so that the client
    cannot take it for complete.
    """

    def __init__(
        self, request: web.Request, media_type: str, last_words: Callable[[Error], bytes] | None = None
    ) -> None:
        self.response = web.StreamResponse(headers={"Content-Type": media_type, "X-Accel-Buffering": "no"})
        self.abort = transport_of(request).abort
        self._request = request
        self._last_words = last_words

    async def write(self, reply: Reply, data: bytes) -> None:
        with reply.slot.waiting_for_client():
            await self.response.prepare(self._request)
            await self.response.write(data)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not (self.response.prepared and isinstance(error, Exception)):
            return False
        if not isinstance(error, Error):
            self.abort()
            return False
        log.warning("An HTTP stream failed (%s).", error.reason)
        if self._last_words is None:
            transport_of(self._request).close()
        else:
            await self.response.write(self._last_words(error))
        return True


def event(fields: dict[str, Any], named: bool = False) -> bytes:
    """One server-sent event."""
    name = f"event: {fields['type']}\n" if named else ""
    return f"{name}data: {json.dumps(fields)}\n\n".encode()


def as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def is_compressed(format: str) -> bool:
    return FORMATS[format].media_type in ("audio/mpeg", "audio/ogg", "audio/flac", "audio/aac")


async def encoded(
    reply: Reply, audio: AsyncIterator[Samples], format: str, rate: int | None
) -> AsyncIterator[bytes]:
    async def run(work: Callable[..., Any], *arguments: object) -> Any:
        if not is_compressed(format):
            return work(*arguments)
        return await asyncio.get_running_loop().run_in_executor(_compressor, work, *arguments)

    encoder: Encoder | None = None
    async for samples in audio:
        encoder = encoder or await run(Encoder, format, reply.sample_rate, rate)
        if data := await run(encoder.encode, samples):
            yield data
    if encoder is not None and (data := await run(encoder.finish)):
        yield data
