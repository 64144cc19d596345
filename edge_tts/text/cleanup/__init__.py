"""Removing what is written for the eye, in any language. Each change is noted, with its reason."""

from edge_tts.text.cleanup.characters import fold
from edge_tts.text.cleanup.emoji import ANSWERS, drop_emoji
from edge_tts.text.cleanup.markup import strip_markup
from edge_tts.text.cleanup.states import STATES, mark_states
from edge_tts.text.types import Stretch

MARKS = ANSWERS + "".join(STATES)  # what clean-up leaves for the rules to read
_WITHOUT_MARKS = str.maketrans("", "", MARKS)


def readable(text: str) -> str:
    """`text` as one line, without Markdown, HTML, emoji and invisible characters."""
    return without_decoration(fold(text), []).translate(_WITHOUT_MARKS).strip()


def without_decoration(folded: str, edits: list[Stretch]) -> str:
    return " ".join(mark_states(drop_emoji(strip_markup(folded, edits), edits), edits).split())
