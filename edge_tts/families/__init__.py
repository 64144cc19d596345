"""The model families. Each is one folder and one line here, and nothing else names one."""

from typing import Any

from edge_tts.families.base import LocalFamily
from edge_tts.families.kokoro.family import Kokoro
from edge_tts.families.piper.family import Piper
from edge_tts.families.zipvoice.family import ZipVoice

FAMILIES: list[LocalFamily[Any]] = [
    Piper(),
    Kokoro(),
    ZipVoice(),
]


def family_named(name: str) -> LocalFamily[Any] | None:
    return next((family for family in FAMILIES if family.name == name), None)
