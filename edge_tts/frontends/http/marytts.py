"""The routes of MaryTTS's server. Under /marytts/ none of them clashes with ours."""

import re
from collections.abc import Iterable, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

from edge_tts.errors import InputError
from edge_tts.frontends.base import Host
from edge_tts.frontends.http.forms import form_fields, stray_fields, voice_in_form
from edge_tts.frontends.http.wav_route import send_wav
from edge_tts.frontends.shared.voice_list import Offer
from edge_tts.request import MAX_SPEED, MIN_SPEED, Request, check_number, language_of
from edge_tts.text.languages import detect_language

_CHOICES = {
    "INPUT_TYPE": ("TEXT", "SSML"),
    "OUTPUT_TYPE": ("AUDIO",),
    "AUDIO": ("WAVE_FILE", "WAVE", "WAVE_STREAM"),
}
_FIELDS = ("INPUT_TEXT", "LOCALE", "VOICE", "STYLE", "LOG", "OUTPUT_TYPE_PARAMS", *_CHOICES)
# Clients send one of these unless they are told otherwise.
_MARYS_VOICE = re.compile(r"(fe)?male|(cmu|dfki|enst|upmc|istc)-.+|bits\d.*|.+-hsmm")
_DURATION_SCALE = re.compile(r"durScale\s*[:=]\s*([0-9]*\.?[0-9]+)(?![.,]?[0-9])")


class MaryTtsApi:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._voice_list = host.gateway.voices

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/marytts/voices", self._voices),
            *(
                route
                for prefix in ("", "/marytts")
                for route in (
                    web.get(f"{prefix}/process", self._process),
                    web.post(f"{prefix}/process", self._process),
                    web.get(f"{prefix}/locales", self._locales),
                )
            ),
        ]

    def claim(self, request: web.Request) -> Handler | None:
        """`GET /voices` is our JSON, unless plain text is what the client asks for first."""
        wants_text = request.headers.get("Accept", "").startswith("text/plain")
        return self._voices if (request.method, request.path) == ("GET", "/voices") and wants_text else None

    async def _process(self, request: web.Request) -> web.StreamResponse:
        fields = await form_fields(request)
        asked = _request(fields, self._voice_list.known)
        effects = {name for name in fields if name.startswith("effect_")}
        warnings = stray_fields(fields, {*_FIELDS, *effects})
        if any(fields[name] == "on" for name in effects - {"effect_Rate_selected"}):
            warnings.append("An effect was ignored: only Rate is supported.")
        return await send_wav(self._host, request, "marytts", asked, warnings)

    async def _voices(self, _: web.Request) -> web.Response:
        voices = (await self._voice_list.get()).named_voices()
        # The columns are name, locale, gender and kind, so a name cannot hold a space.
        return _lines(f"{each.name} {each.locale} unknown other" for each in voices if " " not in each.name)

    async def _locales(self, _: web.Request) -> web.Response:
        return _lines(dict.fromkeys(voice.locale for voice in (await self._voice_list.get()).voices))


def _request(fields: Mapping[str, str], offer: Offer) -> Request:
    if "INPUT_TEXT" not in fields:
        raise InputError("The request has no INPUT_TEXT. Send it in the query or in a form.")
    for name, choices in _CHOICES.items():
        if (fields.get(name) or choices[0]).upper() not in choices:
            raise InputError(f"{name} must be {' or '.join(choices)}, not {fields[name][:40]!r}.")
    text, voice, lang = fields["INPUT_TEXT"], fields.get("VOICE", ""), fields.get("LOCALE")
    if _MARYS_VOICE.fullmatch(voice) and all(voice != each.name for each in offer.voices):
        voice = ""
    # A locale must be sent, so it is often just the default. Home Assistant has none for Mandarin.
    if voice or (language_of(lang) == "en" and detect_language(text) == "zh"):
        lang = None
    return Request.from_mapping(
        {"text": text, "voice": voice_in_form(voice, offer), "lang": lang, "speed": _speed(fields)}
    )


def _speed(fields: Mapping[str, str]) -> float:
    if fields.get("effect_Rate_selected") != "on":
        return 1.0
    parameters = fields.get("effect_Rate_parameters", "").strip()
    if (match := _DURATION_SCALE.search(parameters)) is None and parameters:
        raise InputError(f"effect_Rate_parameters must be like durScale:1.5, not {parameters[:40]!r}.")
    scale = float(match[1]) if match else 1.0
    check_number("durScale", scale, 1 / MAX_SPEED, 1 / MIN_SPEED)
    return 1 / scale


def _lines(lines: Iterable[str]) -> web.Response:
    return web.Response(text="".join(f"{line}\n" for line in lines))
