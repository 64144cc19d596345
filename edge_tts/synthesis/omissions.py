"""What was left out of a text, and why."""

import logging
from collections.abc import Iterable, Sequence

from edge_tts.errors import Error, VoiceError

_log = logging.getLogger(__name__)

_MAX_ITEMS, _MAX_CHARS = 20, 200


def abridged(unpronounced: Iterable[str]) -> list[str]:
    """Short enough for an event or a line of the log."""
    return list(dict.fromkeys(text[:_MAX_CHARS] for text in unpronounced))[:_MAX_ITEMS]


def log_omissions(prefix: str, unpronounced: Sequence[str], warnings: Iterable[str], *, quote: bool) -> None:
    """Without `quote`, no word of the text reaches the log."""
    if unpronounced:
        what = ", ".join(map(repr, abridged(unpronounced))) if quote else "part of the text."
        _log.warning("%sCould not pronounce%s %s", prefix, ":" * quote, what)
    for warning in dict.fromkeys(warnings):
        _log.warning("%s%s", prefix, warning)


def loggable(error: Error) -> str:
    """Its reason; and for a missing voice its cure, which unlike other errors never quotes the text."""
    return f"({error.reason}). {error}" if isinstance(error, VoiceError) else f"({error.reason})."
