"""Prompts of a word or two, which models garble without a full stop."""

import re

from edge_tts.prompts.markup import has_markup
from edge_tts.text.scripts import HAN

_FEW_WORDS = re.compile(rf"[{HAN}]{{1,4}}|[^\s{HAN}]+( [^\s{HAN}]+)?")
_PUNCTUATION = " .,!;:…。，！；：、"


def with_full_stop(text: str, reading: str) -> str:
    """SSML is spoken as its author arranged it."""
    if not has_markup(text) and text[-1].isalnum() and _FEW_WORDS.fullmatch(reading.strip(_PUNCTUATION)):
        return text + ("。" if re.match(f"[{HAN}]", text[-1]) else ".")
    return text
