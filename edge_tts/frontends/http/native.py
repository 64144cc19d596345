"""The native routes that return audio. They take the same request as MQTT's `say`."""

import asyncio
import base64
import dataclasses
import json
import math
from typing import Any

from aiohttp import web

from edge_tts.audio.formats import MIN_RATE
from edge_tts.errors import Error
from edge_tts.frontends.base import Host
from edge_tts.frontends.http import bodies, failures
from edge_tts.frontends.http.streams import EVENT_STREAM, Stream, as_base64, encoded, event
from edge_tts.frontends.http.whole_wav import whole_wav
from edge_tts.frontends.shared.gateway import Reply
from edge_tts.request import FIELDS, Request, check_number, unknown_fields
from edge_tts.synthesis.types import Urgency

_MAX_RATE = 48_000
_BLOCK_BYTES = 3 << 15  # a multiple of three, so that blocks of Base64 join up


class NativeApi:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._gateway = host.gateway

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/tts", self._tts),
            web.post("/tts/stream", self._tts_stream),
            web.get("/voices", self._voices),
            web.get("/health", self._health),
        ]

    async def _tts(self, request: web.Request) -> web.StreamResponse:
        asked, rate, ignored = await speech_request(request)
        async with Stream(request, "application/json") as stream:
            with self._gateway.speaking("http", asked, stream.abort, urgency=Urgency.FILE) as reply:
                reply.job.warnings += ignored
                async with whole_wav(reply, rate, self._host.config.cache.dir) as wav:
                    fields = {"format": "wav", "sample_rate": wav.sample_rate, **_summary(reply), "audio": ""}
                    opening, closing = json.dumps(fields).encode()[:-2], b'"}'
                    stream.response.content_length = len(opening + closing) + 4 * math.ceil(wav.size / 3)
                    await stream.write(reply, opening)
                    while block := await asyncio.to_thread(wav.file.read, _BLOCK_BYTES):
                        await stream.write(reply, base64.b64encode(block))
                    await stream.write(reply, closing)
        return stream.response

    async def _tts_stream(self, request: web.Request) -> web.StreamResponse:
        asked, rate, ignored = await speech_request(request)
        async with Stream(request, EVENT_STREAM, _error_event) as stream:
            with self._gateway.speaking("http", asked, stream.abort) as reply:
                reply.job.warnings += ignored
                async for pcm in encoded(reply, reply.audio(), "pcm", rate):
                    fields = {
                        "type": "audio",
                        "sample_rate": rate or reply.sample_rate,
                        **{name: round(value, 4) for name, value in reply.pace._asdict().items()},
                        "audio": as_base64(pcm),
                    }
                    await stream.write(reply, event(fields, named=True))
                await stream.write(reply, event({"type": "done", **_summary(reply)}, named=True))
        return stream.response

    async def _voices(self, _: web.Request) -> web.Response:
        offer = await self._gateway.voices.get()
        voices = [dataclasses.asdict(voice) for voice in offer.voices]
        return web.json_response(
            {"default": offer.default, "by_language": offer.by_language, "voices": voices}
        )

    async def _health(self, _: web.Request) -> web.Response:
        health = self._host.health.report() | {
            "requests": len(self._gateway.admission),
            "first_audio_ms": self._gateway.stats.recent_first_audio_ms,
        }
        return web.json_response(health, status=200 if health["alive"] and health["ready"] else 503)


async def speech_request(request: web.Request) -> tuple[Request, int | None, list[str]]:
    """What to say, the sample rate if one is asked for, and warnings."""
    fields = await bodies.text_or_json_fields(request)
    asked = Request.from_mapping(fields)
    return asked, sample_rate_of(fields), unknown_fields(fields, (*FIELDS, "sample_rate"))


def sample_rate_of(fields: dict[str, Any]) -> int | None:
    if (rate := fields.get("sample_rate")) is None:
        return None
    check_number("sample_rate", rate, MIN_RATE, _MAX_RATE)
    return round(float(rate))


def _summary(reply: Reply) -> dict[str, Any]:
    return {
        "duration_s": round(reply.duration_s, 3),
        "first_audio_ms": reply.first_audio_ms,
        "cached": reply.cached,
        "fell_back": reply.job.fell_back,
        "unpronounced": reply.job.unpronounced,
        "warnings": reply.job.warnings,
    }


def _error_event(error: Error) -> bytes:
    return event({"type": "error", **failures.native_body(error)}, named=True)
