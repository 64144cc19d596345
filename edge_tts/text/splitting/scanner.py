"""Walks through the sentence in progress, once, until it finds the end."""

from collections.abc import Sequence

from edge_tts.text.splitting.cuts import CLAUSE_PUNCTUATION, best_cut, weight
from edge_tts.text.splitting.ends import STOPS, Lookahead, UndecidedError, end_after_stop, ends_at_line_break
from edge_tts.text.types import Boundary, Mark

# Lengths are weights (see `cuts.weight`).
_LONGEST_SENTENCE = 360
_LONGEST_CLAUSE = 200
_FIRST_CUT = 70  # somebody is waiting in silence for the start of an endless text
_LONGEST_ASIDE = 80  # a bracket or a quote that stays open longer no longer holds sentences together

_CLOSER_OF = dict(zip('([（【《「『“«"', ')]）】》」』”»"', strict=True))


class Scanner:
    def __init__(self, *, first: bool) -> None:
        self._first = first
        self._index = 0
        self._weight = 0
        self._clause_start = 0
        self._line_start = 0
        self._open: list[tuple[str, int]] = []  # the closer that is due, and the weight at its opener

    def find_end(self, text: str, marks: Sequence[Mark], *, complete: bool) -> tuple[int, Boundary] | None:
        """Where the sentence at the start of `text` ends; call again with a longer text after None."""
        ahead = Lookahead(text, complete)
        while self._index < len(text):
            if self._weight >= _LONGEST_SENTENCE:
                return best_cut(text[: self._index + 1], _LONGEST_SENTENCE, marks)
            if self._weight - self._clause_start >= _LONGEST_CLAUSE:
                budget = max(_FIRST_CUT, self._clause_start) if self._first else self._weight
                return best_cut(text[: self._index + 1], budget, marks)
            character = text[self._index]
            if character in STOPS or character == "\n":
                try:
                    end = self._end_here(ahead, marks)
                except UndecidedError:
                    return None
                if end is not None:
                    return end, "sentence"
            self._pass(text, character)
        return None

    def _end_here(self, ahead: Lookahead, marks: Sequence[Mark]) -> int | None:
        index = self._index
        if ahead.text[index] == "\n":
            end = index if ends_at_line_break(ahead, index, self._weight - self._line_start) else None
        else:
            end = end_after_stop(ahead, index, enclosed=bool(self._open))
            if end is not None and self._is_in_aside(ahead.text[index:end]):
                return None
        if end is None or any(mark.start < end and index < mark.end for mark in marks):
            return None
        return end

    def _is_in_aside(self, ending: str) -> bool:
        if not self._open:
            return False
        closer, opened = self._open[0]
        if closer not in ending:
            return self._weight - opened < _LONGEST_ASIDE
        # Take the bins out (today!) at six.
        return closer in ")]）】》" and opened > 0 and ending[0] not in ".。"

    def _pass(self, text: str, character: str) -> None:
        if self._open and character == self._open[-1][0]:
            self._open.pop()
        elif character in _CLOSER_OF:
            previous = text[self._index - 1 : self._index]
            if character != '"' or not (previous.isascii() and previous.isalnum()):  # not 55" of inches
                self._open.append((_CLOSER_OF[character], self._weight))
        self._index += 1
        self._weight += weight(character)
        if character == "\n":
            self._line_start = self._weight
        elif character in CLAUSE_PUNCTUATION:
            self._clause_start = self._weight
