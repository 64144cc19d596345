"""Takes a chat model's reasoning and tool calls out of a stream, before it is split into sentences."""

import re
from collections.abc import Iterator

from edge_tts.text.types import Stretch

_TAGS = "think|thinking|thought|reasoning|reflection|scratchpad|tool_call|function_calls"
_OPENERS = tuple(f"<{tag}>" for tag in _TAGS.split("|"))
# "the <think> tag" and `<think>` mention it.
_OPENING = re.compile(rf"(?<![a-z] )(?<!`)<({_TAGS})>", re.IGNORECASE)
_WHOLE_BLOCK = re.compile(rf"{_OPENING.pattern}.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_LONGEST_TAG = max(map(len, _OPENERS)) + 1
_SHOWN = 200  # characters of a block that are kept for `explain`


def blank_reasoning(text: str) -> str:
    """With spaces in its place, so that all else keeps its position."""
    return _WHOLE_BLOCK.sub(lambda block: " " * len(block[0]), text)


class ReasoningFilter:
    """A block that is never closed was cut off while the model was still reasoning, and stays silent."""

    def __init__(self) -> None:
        self._before = ""  # the last characters that were passed on
        self._pending = ""
        self._closing: re.Pattern[str] | None = None
        self._block = ""

    def feed(self, fragment: str, *, last: bool = False) -> Iterator[str | Stretch]:
        self._pending += fragment
        while found := (self._closing or _OPENING).search(self._before + self._pending, len(self._before)):
            start, end = (index - len(self._before) for index in found.span())
            yield from self._take(end if self._closing else start)
            if self._closing:
                yield from self._close()
            else:
                self._closing = re.compile(f"</{found[1]}>", re.IGNORECASE)
        yield from self._take(len(self._pending) if last else self._safe_length())
        if last and self._closing:
            yield from self._close()

    def _safe_length(self) -> int:
        """Up to what may become a tag."""
        start = self._pending.rfind("<", -_LONGEST_TAG)
        tail = self._pending[start:].lower()
        may_be_a_tag = start >= 0 and (self._closing or any(each.startswith(tail) for each in _OPENERS))
        return start if may_be_a_tag else len(self._pending)

    def _take(self, count: int) -> Iterator[str]:
        text, self._pending = self._pending[:count], self._pending[count:]
        if self._closing:
            self._block = (self._block + text)[: _SHOWN + 1]
        elif text:
            self._before = (self._before + text)[-2:]
            yield text

    def _close(self) -> Iterator[Stretch]:
        shown = self._block if len(self._block) <= _SHOWN else self._block[:_SHOWN] + "…"
        self._closing, self._block, self._before = None, "", ""
        yield Stretch(shown, "", "reasoning")
