"""Cuts a text of any length into requests, so that neither a book nor an idle pipe keeps the speaker."""

import queue
import re
import threading
from collections.abc import Iterator

from edge_tts.request import MAX_TEXT_CHARS

_PASSAGE_CHARS = 1000  # about a minute
_LINE_IDLE_S, _IDLE_S = 0.5, 10.0  # how long a pipe may rest after a line, and inside one
_PIECE = re.compile(r".{1,500}?(?:\n|[.!?] +|[。！？]|\Z)|.{1,500}\s|.{1,500}", re.DOTALL)
_ENDS_A_PASSAGE = re.compile(r"(?:[a-z]{7}[.!?][\"”]?\s+|[.!?\"”]\s*\n|[。！？]\s*|\n\s*\n)\Z")
_ELEMENT = re.compile(r"<(/?)(?:speak|think\w*|reason\w*)\b")


def parts_of(blocks: Iterator[str], is_live: bool) -> Iterator[tuple[str, bool]]:
    """The parts of one passage after another, each with whether more of its passage follows."""
    arriving: queue.Queue[str | Exception | None] = queue.Queue(1)
    threading.Thread(target=_read, args=(blocks, arriving), daemon=True).start()
    sent = unsent = ""
    has_ended = False
    while not has_ended:
        try:
            block = arriving.get(timeout=_LINE_IDLE_S if sent.endswith("\n") and _is_whole(sent) else _IDLE_S)
        except queue.Empty:
            block = ""
        for piece in _PIECE.findall(block) if isinstance(block, str) else ():
            if _is_long(passage := sent + unsent) or len(passage + piece) > MAX_TEXT_CHARS:
                yield from [(unsent, False)] if passage.strip() else []
                sent = unsent = ""
            unsent += piece
        has_ended = not isinstance(block, str)
        if (sent + unsent).strip() and (is_live or has_ended):
            more = not has_ended and block != ""
            yield unsent, more
            sent, unsent = sent + unsent if more else "", ""
    if isinstance(block, Exception):
        raise block


def _read(blocks: Iterator[str], arriving: queue.Queue[str | Exception | None]) -> None:
    try:
        for block in blocks:
            arriving.put(block)
    except Exception as error:  # raised again in the caller's thread
        arriving.put(error)
    else:
        arriving.put(None)


def _is_long(passage: str) -> bool:
    return (
        len(passage) > _PASSAGE_CHARS and bool(_ENDS_A_PASSAGE.search(passage[-20:])) and _is_whole(passage)
    )


def _is_whole(passage: str) -> bool:
    """It does not end inside SSML or a chat model's reasoning."""
    return sum(-1 if closes else 1 for closes in _ELEMENT.findall(passage)) <= 0
