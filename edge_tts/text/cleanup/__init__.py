"""Removing what is written for the eye, in any language. Each change is noted, with its reason."""

from edge_tts.text.cleanup.characters import fold
from edge_tts.text.cleanup.emoji import ANSWERS, drop_emoji
from edge_tts.text.cleanup.markup import strip_markup
from edge_tts.text.types import Stretch

_WITHOUT_ANSWERS = str.maketrans("", "", ANSWERS)


def readable(text: str) -> str:
    """`text` as one line, without Markdown, HTML, emoji and invisible characters."""
    return without_decoration(fold(text), []).translate(_WITHOUT_ANSWERS).strip()


def without_decoration(folded: str, edits: list[Stretch]) -> str:
    return " ".join(drop_emoji(strip_markup(folded, edits), edits).split())
