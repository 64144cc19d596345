"""Makes a request of a message. What is wrong with an alarm becomes a warning, so that it still sounds."""

import asyncio
import contextlib
import dataclasses
import json
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

from edge_tts.announcer.announcement import Announcement, Origin
from edge_tts.audio.chimes import Chimes
from edge_tts.errors import Error, InputError
from edge_tts.request import (
    FIELDS,
    MAX_PAYLOAD_BYTES,
    MAX_TEXT_CHARS,
    MIN_ALARM_VOLUME,
    Request,
    unknown_fields,
)
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.synthesis.types import SynthesisOptions

# For JSON that a quote inside a value has broken.
_ALARM_PRIORITY = re.compile(rb"""priority["']?\s*:\s*["']?alarm\b""", re.IGNORECASE)
_QUOTED_KEY = re.compile(r"""[{,]\s*["'](\w+)["']\s*:""")
_BARE_KEY = re.compile(rf"[{{,]\s*({'|'.join(FIELDS)})\s*:")  # a shell has eaten the quotes
_ESCAPES = re.compile(r"""(?:\\(?:u[0-9a-fA-F]{4}|["\\/nrt]))+""")
_SALVAGED = ("text", "id", "more", "replace", "repeat", "repeat_every")  # misread, none can silence it
_MIN_ALARM_TTL_S = 1  # a template's 0 would expire it at once


def alarm_in(
    payload: bytes, error: InputError, *, is_alarm: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """The fields and warnings of a message that could not be read. Raises `error` unless it is an alarm."""
    if not (is_alarm or (b"{" in payload[:16] and _ALARM_PRIORITY.search(payload))):
        raise error
    return _legible_fields(payload) | {"priority": "alarm"}, [str(error)]


def is_alarm(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("priority")).strip().lower() == "alarm"


def is_true(fields: Mapping[str, Any], name: str) -> bool:
    return str(fields.get(name)).strip().lower() == "true"


def id_of(fields: Mapping[str, Any]) -> str | None:
    return str(fields["id"]) if type(fields.get("id")) in (str, int, float) else None


def request_of(fields: Mapping[str, Any], may_be_blank: bool = False) -> tuple[Request, list[str]]:
    """The request, and what was ignored. Only one that is no alarm can be refused."""
    warnings = unknown_fields(fields)
    if not is_alarm(fields):
        return Request.from_mapping(fields, may_be_blank), warnings
    usable: dict[str, Any] = {"text": "", "priority": "alarm"}
    if not any(map(fields.get, ("text", "chime", "more"))) and fields.get("text") != 0:
        warnings.append("The alarm has no text, so it only chimes.")
    for name in filter(fields.__contains__, FIELDS):
        value = fields[name]
        if name == "text" and isinstance(value, str) and len(value) > MAX_TEXT_CHARS:
            value = value[:MAX_TEXT_CHARS]
            warnings.append(f"The text is cut at the limit of {MAX_TEXT_CHARS:,} characters.")
        try:
            alarm = Request.from_mapping(usable | {name: value})
            if alarm.volume is not None and alarm.volume < MIN_ALARM_VOLUME:
                raise InputError(f"An alarm cannot have a volume under {MIN_ALARM_VOLUME}.")
            if alarm.ttl is not None and alarm.ttl < _MIN_ALARM_TTL_S:
                raise InputError(f"An alarm cannot have a ttl under {_MIN_ALARM_TTL_S} s.")
        except InputError as error:
            warnings.append(f"{name} was ignored: {error}")
        else:
            usable[name] = value
    return Request.from_mapping(usable), warnings


def announcement_of(fields: Mapping[str, Any], origin: Origin, usual_ttl: float) -> Announcement:
    request, warnings = request_of(fields, may_be_blank=origin.media is not None)
    ttl = request.ttl
    if origin.expires_in_s is not None:  # the broker has counted the time that it waited
        ttl = origin.expires_in_s if ttl is None else min(ttl, origin.expires_in_s)
    elif ttl is None and request.expires_at is None and request.priority != "alarm":
        ttl = usual_ttl
    announcement = Announcement(
        request, ttl, origin.reply, crashes=origin.crashes, on_alarm_topic=origin.on_alarm_topic
    )
    announcement.takes_text, announcement.media = request.more, origin.media
    announcement.is_background = origin.is_background
    announcement.last_part_at = time.monotonic()
    announcement.note([*origin.warnings, *warnings])
    return announcement


async def fit_to_board(announcement: Announcement, runtime: Runtime, chimes: Chimes) -> None:
    """Selects its voice, on a thread if that reads the disk. Raises what is lacking, but for an alarm."""
    request = announcement.request
    # The first part of a streamed text is too little to choose by, so that is left to its job.
    text = "." if request.more else request.text
    if runtime.selector.knows(text, SynthesisOptions.of(request)):
        _fit(announcement, text, runtime.selector, chimes)
    else:
        await asyncio.to_thread(_fit, announcement, text, runtime.selector, chimes)


def _fit(announcement: Announcement, text: str, selector: VoiceSelector, chimes: Chimes) -> None:
    def ignoring(name: str, check: Callable[[Request], object], default: Any = None) -> None:
        try:
            if isinstance(getattr(announcement.request, name), str):
                check(announcement.request)
        except Error as error:
            if not announcement.is_alarm:
                raise
            announcement.note([f"{name} was ignored: {error}"])
            announcement.request = dataclasses.replace(announcement.request, **{name: default})

    if announcement.is_alarm:
        ignoring("voice", lambda alarm: selector.named(str(alarm.voice)))
        ignoring("lang", lambda alarm: selector.select(".", SynthesisOptions.of(alarm)))
    if announcement.media is None:
        with contextlib.suppress(*[Error] * announcement.is_alarm):
            announcement.selection = selector.select(text, SynthesisOptions.of(announcement.request))
    ignoring("chime", lambda request: chimes.check(str(request.chime)), True)


def part_of(fields: Mapping[str, Any]) -> tuple[str, bool]:
    """A later part's text, and whether more follows. Its other fields are those of the first."""
    text = fields.get("text")
    if isinstance(text, str) and len(text) > MAX_TEXT_CHARS:
        return text, is_true(fields, "more")  # the limit on the whole text cuts it
    part = Request.from_mapping({"text": text, "more": fields.get("more")}, may_be_blank=True)
    return part.text, part.more


def _legible_fields(payload: bytes) -> dict[str, Any]:
    message = payload[:MAX_PAYLOAD_BYTES].decode("utf-8-sig", "replace").strip()
    found = {"text": message}
    if message.startswith("{"):
        _, *pieces = (_QUOTED_KEY if _QUOTED_KEY.search(message) else _BARE_KEY).split(message)
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        found = {name: _unquoted(value) for name, value in pairs if name in _SALVAGED}
    text = found.get("text", "")[:MAX_TEXT_CHARS]
    # Another encoding would be spoken as nonsense.
    return found | {"text": "" if "\0" in text or "\ufffd" in text else text}


def _unquoted(value: str) -> str:
    value = value.strip().removesuffix("}").strip().removesuffix(",")
    if value.startswith(('"', "'")):
        return _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), value[1:].removesuffix(value[0]))
    return "" if value in ("null", "None") else value
