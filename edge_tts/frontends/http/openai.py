"""OpenAI's speech API, for the many clients that let one change its base URL."""

import contextlib
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from edge_tts.audio.formats import FORMATS, format_named
from edge_tts.audio.samples import Samples
from edge_tts.errors import Error, InputError, VoiceError
from edge_tts.frontends.base import Host
from edge_tts.frontends.http import bodies, failures
from edge_tts.frontends.http.failures import FieldError
from edge_tts.frontends.http.openai_voices import COUNTERPARTS, local_voice
from edge_tts.frontends.http.streams import EVENT_STREAM, Stream, as_base64, encoded, event, is_compressed
from edge_tts.frontends.shared.gateway import Reply
from edge_tts.frontends.shared.voice_list import Offer
from edge_tts.request import MAX_TEXT_CHARS, Request, check_name, check_speed, check_text, unknown_fields
from edge_tts.synthesis.types import Urgency

_PCM_RATE = 24_000  # it has no header, so clients assume OpenAI's
# Any name is accepted; these are the ones that clients look for.
_MODELS = ("tts-1", "tts-1-hd", "gpt-4o-mini-tts")
_FIELDS = ("input", "voice", "speed", "response_format", "stream_format", "model", "instructions")


@dataclass(frozen=True)
class _Order:
    request: Request
    urgency: Urgency
    format: str
    as_events: bool
    warnings: list[str]  # only for the log, since the protocol has no place for them


class OpenAiApi:
    def __init__(self, host: Host) -> None:
        self._gateway = host.gateway

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/audio/speech", self._speech),
            web.get("/v1/audio/voices", self._voices),
            web.get("/v1/audio/models", self._audio_models),
            web.get("/v1/models", self._models),
            web.get("/v1/models/{name}", self._model),
        ]

    async def _speech(self, request: web.Request) -> web.StreamResponse:
        order = _order(await bodies.json_fields(request), self._gateway.voices.known)
        if order.as_events:
            stream = Stream(request, EVENT_STREAM, _error_event)
        else:
            stream = Stream(request, FORMATS[order.format].media_type)
        async with stream:
            with (
                _blaming(),
                self._gateway.speaking("openai", order.request, stream.abort, urgency=order.urgency) as reply,
            ):
                reply.job.warnings += order.warnings
                rate = _PCM_RATE if order.format == "pcm" else None
                async for data in encoded(reply, _audio(reply), order.format, rate):
                    await stream.write(reply, _delta_event(data) if order.as_events else data)
                if order.as_events:
                    await stream.write(reply, _done_event(order.request.text))
        self._gateway.voices.refresh_soon()  # only now, since it would delay the first sound
        return stream.response

    async def _voices(self, _: web.Request) -> web.Response:
        own = [voice.name for voice in (await self._gateway.voices.get()).named_voices()]
        names = dict.fromkeys([*own, *COUNTERPARTS])
        return web.json_response({"voices": [{"id": name, "name": name} for name in names]})

    async def _audio_models(self, _: web.Request) -> web.Response:
        return web.json_response({"models": [{"id": name} for name in _MODELS]})

    async def _models(self, _: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": [_model(name) for name in _MODELS]})

    async def _model(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in _MODELS:
            raise Error(f"There is no such model. Use one of {', '.join(_MODELS)}.", reason="not_found")
        return web.json_response(_model(name))


def _order(fields: dict[str, Any], offer: Offer) -> _Order:
    given = {name: value for name, value in fields.items() if value is not None}
    with _blaming("input"):
        if "input" not in given:
            raise InputError('The request has no "input". Send {"input": "..."}.')
        check_text(
            text := given["input"], MAX_TEXT_CHARS, text != ""
        )  # a blank line is part of a chat reply too
    with _blaming("voice"):
        voice = None
        if asked := given.get("voice"):
            check_name("voice", name := asked.get("id") if isinstance(asked, dict) else asked)
            voice = local_voice(str(name).strip(), text, offer)
    with _blaming("speed"):
        check_speed(speed := given.get("speed", 1.0))
    with _blaming("response_format"):
        format = format_named(str(given.get("response_format", "mp3")))
    with _blaming("stream_format"):
        if (framing := given.get("stream_format", "audio")) not in ("audio", "sse"):
            raise InputError('stream_format must be "audio" or "sse".')
    # Those who play as it comes ask for samples or events; a compressed body is usually saved first.
    urgency = Urgency.FILE if is_compressed(format) and framing == "audio" else Urgency.LIVE
    return _Order(
        Request(text, voice=voice, speed=speed),
        urgency,
        format,
        framing == "sse",
        unknown_fields(given, _FIELDS),
    )


async def _audio(reply: Reply) -> AsyncIterator[Samples]:
    """A chat client sends a reply piece by piece, and an error for a lone emoji would cost it the rest."""
    try:
        async for samples in reply.audio():
            yield samples
    except InputError as error:
        has_words = any(map(str.isalpha, "".join(reply.job.unpronounced)))
        if error.reason != "nothing_to_say" or has_words:
            raise
        yield reply.silence()


@contextlib.contextmanager
def _blaming(field: str | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field or ("voice" if isinstance(error, VoiceError) else "input"), error) from error


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "edgetts"}


def _delta_event(audio: bytes) -> bytes:
    return event({"type": "speech.audio.delta", "audio": as_base64(audio)})


def _done_event(text: str) -> bytes:
    usage = {"input_tokens": len(text), "output_tokens": 0, "total_tokens": len(text)}  # there are no tokens
    return event({"type": "speech.audio.done", "usage": usage})


def _error_event(error: Error) -> bytes:
    return event({"type": "error", **failures.openai_body(error)})
