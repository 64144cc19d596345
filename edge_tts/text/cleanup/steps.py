"""A step of clean-up, which notes what it changes."""

import re
from collections.abc import Callable

from edge_tts.text.types import Stretch


class Step:
    def __init__(
        self, reason: str, pattern: str, replacement: str | Callable[[re.Match[str]], str] = ""
    ) -> None:
        self._reason = reason
        self._pattern = re.compile(pattern, re.MULTILINE)
        self._replacement = replacement

    def apply(self, text: str, edits: list[Stretch]) -> str:
        def replace(match: re.Match[str]) -> str:
            new = (
                match.expand(self._replacement)
                if isinstance(self._replacement, str)
                else self._replacement(match)
            )
            if new != match[0]:
                edits.append(Stretch(match[0], new, self._reason))
            return new

        return self._pattern.sub(replace, text)
