"""Reads how to speak from the data of a `synthesize` or `synthesize-start` event."""

from typing import Any

from edge_tts.errors import InputError
from edge_tts.request import Request, check_name, check_speed, locale_of


def is_forwarded(data: dict[str, Any]) -> bool:
    """It comes from another instance's offload engine, and must not be sent on: that could go in a circle."""
    extension = data.get("edgetts")
    return isinstance(extension, dict) and bool(extension.get("forwarded"))


def request_of(data: dict[str, Any], text: str) -> Request:
    voice = _table(data, "voice")
    name, speaker = voice.get("name") or None, voice.get("speaker")
    if name is not None:
        check_name("voice", name)
        if speaker not in (None, ""):
            check_name("voice", name := f"{name}#{speaker}")
    speed = _table(data, "edgetts").get("speed", 1.0)
    check_speed(speed)
    language = None if name else locale_of(voice.get("language"))
    return Request(text, voice=name, lang=language, speed=speed)


def text_of(data: dict[str, Any]) -> str:
    if not isinstance(text := data.get("text"), str):
        raise InputError('The event has no text. Give its data a "text" that is a string.')
    return text


def _table(data: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := data.get(key) or {}, dict):
        raise InputError(f"{key} must be a JSON object, not {type(table).__name__}.")
    return table
