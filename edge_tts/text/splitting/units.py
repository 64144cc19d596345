"""Keeps a number and its unit in one piece, since neither is read correctly alone: 1 kg, 20%, 2个."""

import re
from collections.abc import Iterable, Iterator

from edge_tts.text.normalization.amounts import symbol_after_number
from edge_tts.text.splitting.cuts import CLAUSE_PUNCTUATION
from edge_tts.text.splitting.ends import STOPS
from edge_tts.text.ssml import Event, Pause, Rate, Text

_REACH = 24
_FIRST_WORD = re.compile(r" *+\S*?[\s，。！？]")


class UnitKeeper:
    """Moves a break or a change of rate that stands between the two behind the unit."""

    def __init__(self) -> None:
        self._after_number = False
        self._tags: list[Pause | Rate] = []
        self._text = ""  # after the tags, until there is enough of it to tell

    def reorder(self, events: Iterable[Event], *, last: bool = False) -> Iterator[Event]:
        for event in events:
            if self._tags and isinstance(event, Text) and event.reading is None:
                self._text += event.text
                if len(self._text) >= _REACH or _FIRST_WORD.match(self._text):
                    yield from self._release()
                continue
            if not isinstance(event, Pause | Rate) or self._text.strip(" "):
                yield from self._release()
            if isinstance(event, Pause | Rate) and self._after_number:
                self._tags.append(event)
            else:
                yield self._noted(event)
        if last:
            yield from self._release()

    def _release(self) -> Iterator[Event]:
        if not self._tags:
            return
        tags, text, self._tags, self._text = self._tags, self._text, [], ""
        # Only as much as is always waited for, so that fragments give what the whole text does.
        word = found[0] if (found := _FIRST_WORD.match(text, 0, _REACH)) else text[:_REACH]
        if unit := _unit(word, has_break=any(isinstance(tag, Pause) for tag in tags)):
            unit = word.removesuffix(word[len(unit) :].lstrip(STOPS + CLAUSE_PUNCTUATION))
        for event in (Text(unit), *tags, Text(text[len(unit) :])):
            if event != Text(""):
                yield self._noted(event)

    def _noted(self, event: Event) -> Event:
        if not isinstance(event, Text):
            self._after_number = False
        elif written := event.text.rstrip(" "):
            self._after_number = written[-1].isdigit()
        return event


def _unit(word: str, *, has_break: bool) -> str:
    """After a break, a capital or a Chinese character more likely starts the next item of a menu."""
    if symbol := symbol_after_number(word):
        return "" if has_break and symbol.strip().isalpha() and symbol.istitle() else symbol
    if has_break or word.isascii():
        return ""
    from edge_tts.text.languages.zh.rules.cues import measure_word  # importing a language compiles its rules

    return measure_word(word)
