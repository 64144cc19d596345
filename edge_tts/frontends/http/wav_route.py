"""`GET /tts`, and the answer that it shares with other engines' routes: a WAV file that states its length."""

import asyncio
from collections.abc import Sequence
from typing import Any

from aiohttp import web

from edge_tts.errors import InputError
from edge_tts.frontends.base import Host
from edge_tts.frontends.http.forms import form_fields, stray_fields, voice_in_form
from edge_tts.frontends.http.native import sample_rate_of
from edge_tts.frontends.http.streams import Stream
from edge_tts.frontends.http.whole_wav import whole_wav
from edge_tts.request import FIELDS, Request
from edge_tts.synthesis.types import Selection, Urgency

_BLOCK_BYTES = 1 << 16


class WavRoute:
    def __init__(self, host: Host) -> None:
        self._host = host

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/tts", self._tts)]

    async def _tts(self, request: web.Request) -> web.StreamResponse:
        fields: dict[str, Any] = await form_fields(request)
        if "text" not in fields:
            raise InputError("The request has no text. Ask for /tts?text=Hello.")
        fields["voice"] = voice_in_form(fields.get("voice", ""), self._host.gateway.voices.known)
        if (rate := fields.get("sample_rate", "")).isdecimal():
            rate = float(rate)
        asked, ignored = Request.from_mapping(fields), stray_fields(fields, (*FIELDS, "sample_rate"))
        rate = sample_rate_of({"sample_rate": None if rate == "" else rate})
        return await send_wav(self._host, request, "http", asked, ignored, rate=rate)


async def send_wav(
    host: Host,
    request: web.Request,
    frontend: str,
    asked: Request,
    warnings: Sequence[str],
    *,
    rate: int | None = None,
    selection: Selection | None = None,
) -> web.StreamResponse:
    async with Stream(request, "audio/wav") as stream:
        with host.gateway.speaking(
            frontend, asked, stream.abort, urgency=Urgency.FILE, selection=selection
        ) as reply:
            reply.job.warnings += warnings
            async with whole_wav(reply, rate, host.config.cache.dir) as wav:
                stream.response.content_length = wav.size
                while request.method != "HEAD" and (
                    block := await asyncio.to_thread(wav.file.read, _BLOCK_BYTES)
                ):
                    await stream.write(reply, block)
    return stream.response
