"""Chooses each character's reading, before any sandhi.

In order: a rule that always holds, our vocabulary, the general dictionaries, the other rules, the context
model, and the character's commonest reading.
"""

import functools
from collections.abc import Iterator, Mapping

from edge_tts.text.languages.zh.readings.context_model import Floats, context_model
from edge_tts.text.languages.zh.readings.dictionary import dictionary
from edge_tts.text.languages.zh.readings.rules import Context, rules_for
from edge_tts.text.languages.zh.readings.segmenter import segmenter

_RULED_OUT = 0.001  # a probability below which the model overrules a doubtful dictionary match
_RARE = 10  # occurrences in jieba's corpus
_SUFFIXES = "子头么们得的地着了巴"
_CITATION = {"一": "yi1", "不": "bu4"}  # pypinyin's words have some sandhi written in


class PolyphoneReader:
    """Reads one text, which is in Simplified characters."""

    def __init__(self, text: str, known: Mapping[int, str]) -> None:
        self._text = text
        self._known = known  # readings by position, which need no choosing

    def read_run(self, start: int, words: list[str]) -> list[str]:
        """One reading for each character of consecutive words that begin at `start`."""
        tags = ["x", *map(segmenter().tag, words), "x"]
        readings: list[str] = []
        for number, word in enumerate(words):
            for index in range(len(word)):
                readings.append(
                    self._read(word, index, start + len(readings), tags[number], tags[number + 2])
                )
        return readings

    def _read(self, word: str, index: int, position: int, tag_before: str, tag_after: str) -> str:
        character = word[index]
        if known := self._known.get(position) or _CITATION.get(character):
            return known
        fitting = []
        if rules := rules_for(character):
            context = Context.at(self._text, position, tag_before, tag_after)
            fitting = [
                rule for rule in rules if (rule.scope != "alone" or len(word) == 1) and rule.fits(context)
            ]
        if certain := next((rule for rule in fitting if rule.scope == "always"), None):
            return certain.reading
        if listed := self._listed(word, index, position):
            return listed
        if fitting:
            return fitting[0].reading
        if odds := self._odds(position):
            return max(odds, key=odds.__getitem__)
        return dictionary().readings(character)[0]

    def _listed(self, word: str, index: int, position: int) -> str | None:
        for part, offset in _parts_around(word, index):
            if own := dictionary().own_reading(part, offset):
                return own
            if listed := dictionary().general_readings(part, offset):
                trusted = part == word and segmenter().count(word) >= _RARE
                if best := self._likeliest(_settle_neutral(word[index], listed), position, trusted=trusted):
                    return best
        return None

    def _likeliest(self, readings: list[str], position: int, *, trusted: bool) -> str | None:
        if trusted and len(set(readings)) == 1:
            return readings[0]
        odds = self._odds(position)
        best = max(readings, key=lambda reading: odds.get(reading, 0))
        # A rare word, or part of a longer one, may be no word here at all.
        return best if trusted or odds.get(best, 1) >= _RULED_OUT else None

    def _odds(self, position: int) -> dict[str, float]:
        character = self._text[position]
        if not context_model().knows(character):
            return {}
        return context_model().probabilities(character, self._states[position])

    @functools.cached_property
    def _states(self) -> Floats:
        return context_model().states(self._text)


def _parts_around(word: str, index: int) -> Iterator[tuple[str, int]]:
    """The word and its shorter parts that hold `word[index]`, longest first, with the index in each."""
    for length in range(len(word), 1, -1):
        for start in range(max(index - length + 1, 0), min(index, len(word) - length) + 1):
            yield word[start : start + length], index - start


def _settle_neutral(character: str, readings: list[str]) -> list[str]:
    """CC-CEDICT also marks syllables that are only weak in casual speech. Polyphones keep their tone there,
    since it tells the meaning, and so do third tones, which still act on the syllable before them."""
    if readings[0][-1] != "5" or character in _SUFFIXES:
        return readings
    toned = [each for each in dictionary().readings(character) if each[:-1] == readings[0][:-1]]
    if toned and (context_model().knows(character) or toned[0][-1] == "3"):
        return [reading for reading in readings if reading[-1] != "5"] or toned[:1]
    return readings[:1]
