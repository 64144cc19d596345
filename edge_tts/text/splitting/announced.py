"""A code that a pause, a change of rate or a line break has parted from the words that announce it."""

import re

from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language, reader_for
from edge_tts.text.types import Mark, Sentence

_DIGITS_ALONE = re.compile(r"[*`]{0,3}(\d{3,}(?:[ -]\d+)*)[*`]{0,3}(?:[.!。！]?\Z|[,;，；](?!\d))")


def announced_code(previous: Sentence, text: str) -> tuple[Mark, ...]:
    """A mark for the digits that open `text`, if `previous` left off with "Your code is" or the like."""
    digits = _DIGITS_ALONE.match(text)
    if digits is None:
        return ()
    lead = readable(previous.text)
    is_unfinished = previous.boundary != "sentence" or lead.endswith((":", "："))
    if is_unfinished and reader_for(detect_language(lead) or "en").announces_a_code(lead):
        return (Mark(*digits.span(1), "say-as", "digits"),)
    return ()
