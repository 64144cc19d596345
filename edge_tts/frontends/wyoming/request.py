"""Reads how to speak from the data of a `synthesize` or `synthesize-start` event."""

from typing import Any

from edge_tts.errors import InputError
from edge_tts.request import check_name, check_speed, locale_of
from edge_tts.synthesis.types import Speech


def is_forwarded(data: dict[str, Any]) -> bool:
    """It comes from another instance's offload engine, and must not be sent on: that could go in a circle."""
    extension = data.get("edgetts")
    return isinstance(extension, dict) and bool(extension.get("forwarded"))


def speech_of(data: dict[str, Any]) -> Speech:
    voice = _table(data, "voice")
    name, speaker = voice.get("name") or None, voice.get("speaker")
    if name is not None:
        check_name("voice", name)
        if speaker not in (None, ""):
            check_name("voice", name := f"{name}#{speaker}")
    speed = _table(data, "edgetts").get("speed", 1.0)
    check_speed(speed)
    language = None if name else locale_of(voice.get("language"))
    # After an error Home Assistant discards all of a reply, whereas another instance tries its own voices.
    direct = not is_forwarded(data)
    return Speech(voice=name, lang=language, speed=speed, offload=direct, partial=direct, keep_going=direct)


def text_of(data: dict[str, Any]) -> str:
    if not isinstance(text := data.get("text"), str):
        raise InputError('The event has no text. Give its data a "text" that is a string.')
    return text


def _table(data: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := data.get(key) or {}, dict):
        raise InputError(f"{key} must be a JSON object, not {type(table).__name__}.")
    return table
