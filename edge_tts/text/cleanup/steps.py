"""A step of clean-up, which notes what it changes."""

import re
from collections.abc import Callable, Iterable

from edge_tts.text.types import Stretch

_Replacer = Callable[[re.Match[str]], str]


class Step:
    def __init__(self, reason: str, pattern: str, replacement: str | _Replacer = "") -> None:
        self._reason = reason
        self._pattern = re.compile(pattern, re.MULTILINE)
        self._replacement = replacement

    def apply(self, text: str, edits: list[Stretch]) -> str:
        def replace(match: re.Match[str]) -> str:
            replacement = self._replacement
            new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                edits.append(Stretch(match[0], new, self._reason))
            return new

        return self._pattern.sub(replace, text)


def apply_all(steps: Iterable[Step], text: str, edits: list[Stretch]) -> str:
    for step in steps:
        text = step.apply(text, edits)
    return text
