"""The routes of piper's HTTP server, in every release. Under /piper/ none of them clashes with ours."""

import asyncio
import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from edge_tts.errors import Error, InputError
from edge_tts.families.piper.overrides import phonemes_as_ssml, settings_of, speed_for, with_speaker
from edge_tts.frontends.base import Host
from edge_tts.frontends.http import bodies
from edge_tts.frontends.http.forms import form_fields, stray_fields, voice_in_form
from edge_tts.frontends.http.wav_route import send_wav
from edge_tts.request import Request, check_name, unknown_fields
from edge_tts.synthesis.types import SynthesisOptions

_NOISES = ("noise_scale", "noise_w_scale")
_FIELDS = ("text", "voice", "speaker", "speaker_id", "length_scale", *_NOISES)


class PiperApi:
    def __init__(self, host: Host) -> None:
        self._host = host

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.post(path, self._post) for path in ("/", "/piper", "/piper/")),
            *(web.get(path, self._get) for path in ("/piper", "/piper/")),
            web.get("/piper/voices", self._voices),
            *(
                route
                for prefix in ("", "/piper")
                for route in (
                    web.post(f"{prefix}/synthesize", self._post),
                    web.get(f"{prefix}/all-voices", self._never_online),
                    web.post(f"{prefix}/download", self._never_online),
                )
            ),
        ]

    def claim(self, request: web.Request) -> Handler | None:
        """Without a text, `GET /` is the web page."""
        is_ours = request.method in ("GET", "HEAD") and request.path == "/" and "text" in request.query
        return self._get if is_ours else None

    async def _get(self, request: web.Request) -> web.StreamResponse:
        fields = await form_fields(request)
        return await self._speak(request, {"text": "", **self._given(fields)}, stray_fields(fields, _FIELDS))

    async def _post(self, request: web.Request) -> web.StreamResponse:
        fields = await bodies.text_or_json_fields(request)
        warnings = unknown_fields(fields, _FIELDS) + stray_fields(request.query, _FIELDS)
        return await self._speak(request, {**self._given(request.query), **fields}, warnings)

    def _given(self, query: Mapping[str, str]) -> dict[str, str]:
        """A form sends its empty fields too."""
        voice = voice_in_form(query.get("voice", ""), self._host.gateway.voices.known)
        return {name: value for name, value in {**query, "voice": voice}.items() if value}

    async def _speak(
        self, request: web.Request, fields: Mapping[str, Any], warnings: list[str]
    ) -> web.StreamResponse:
        warnings += [f"{name} was ignored: the voice's own applies." for name in _NOISES if name in fields]
        asked = Request.from_mapping({name: fields.get(name) for name in ("text", "voice")})
        asked = dataclasses.replace(asked, text=phonemes_as_ssml(asked.text))
        speaker, length_scale, selection = _speaker(fields), _number(fields.get("length_scale")), None
        if speaker is not None or length_scale is not None:  # what they mean depends on the voice
            select = self._host.runtime.selector.select
            selection = await asyncio.to_thread(select, asked.text, SynthesisOptions.of(asked))
            asked = dataclasses.replace(asked, speed=speed_for(selection.voice, length_scale))
            if (name := with_speaker(selection.voice, speaker)) != selection.voice.name:
                asked, selection = dataclasses.replace(asked, voice=name), None
        return await send_wav(self._host, request, "piper", asked, warnings, selection=selection)

    async def _voices(self, _: web.Request) -> web.Response:
        voices = (await self._host.gateway.voices.get()).voices

        def settings() -> dict[str, Any]:
            files = {name: found.files for name, found in self._host.runtime.selector.store.find().items()}
            return {voice.name: settings_of(voice, files.get(voice.name)) for voice in voices}

        return web.json_response(await asyncio.to_thread(settings))

    async def _never_online(self, _: web.Request) -> web.Response:
        raise Error(
            "The service never downloads. Run `edgetts voices list --all` and `edgetts voices pull NAME`.",
            reason="not_found",
        )


def _speaker(fields: Mapping[str, Any]) -> int | str | None:
    if (number := _number(fields.get("speaker_id"))) is not None:
        if type(number) not in (int, float) or number % 1 != 0:
            raise InputError("speaker_id must be a whole number.")
        return int(number)
    if (name := fields.get("speaker")) in (None, ""):
        return None
    check_name("speaker", name)
    return str(name)


def _number(value: Any) -> Any:
    """Piper takes a number in quotes too."""
    with contextlib.suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value
