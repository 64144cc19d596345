"""Telling Chinese text."""

import re

from edge_tts.text.scripts import HAN

_CHINESE = re.compile(f"[{HAN}。，、]")


def recognizes(text: str) -> bool:
    return _CHINESE.search(text) is not None
