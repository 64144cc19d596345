"""Removing what is written for the eye, in any language. Each change is noted, with its reason."""

from edge_tts.text.cleanup import emoji, figures, markup, states
from edge_tts.text.cleanup.characters import fold
from edge_tts.text.cleanup.steps import apply_all
from edge_tts.text.types import Stretch

MARKS = emoji.ANSWERS + "".join(states.STATES)  # what clean-up leaves for the rules to read
_WITHOUT_MARKS = str.maketrans("", "", MARKS)
# States come after emoji are dropped, so that a mark in the result is one of ours.
_DECORATION = (*figures.STEPS, *markup.STEPS, *emoji.STEPS, *states.STEPS)


def readable(text: str) -> str:
    """`text` as one line, without Markdown, HTML, emoji and invisible characters."""
    return without_decoration(fold(text), []).translate(_WITHOUT_MARKS).strip()


def without_decoration(folded: str, edits: list[Stretch]) -> str:
    return " ".join(apply_all(_DECORATION, folded, edits).split())
