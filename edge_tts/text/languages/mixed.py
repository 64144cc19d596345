"""Mandarin and English, which may share a sentence."""

import re

from edge_tts.text.languages.en.detection import WORD, is_phrase
from edge_tts.text.scripts import HAN, HAN_CHARACTER

MIXED = ("en", "zh")

_STRETCH_WITHOUT_HAN = re.compile(f"[^{HAN}，。；、！？《》「」]+")
_NUMBER_BEFORE_HAN = re.compile(r"(?<!\S)[-$¥€£]?\d\S*\s?\Z")
# After a comma, a number that an English word follows is that word's: ，2 adults 1 child.
_NUMBER_AFTER_HAN = re.compile(r"(?!(?<=[，。；！？])\d+ [a-z]{4})[:：]?\s?[-$¥€£]?\d\S*")


def language_runs(text: str, lang: str) -> list[tuple[str, str]]:
    """`text` in (part, language) pairs, by whose rules its numbers and symbols are read.

    In Chinese text a stretch is English only if it is a phrase: "iPhone 15" keeps its Chinese number, and
    "Take 5 by Brubeck" does not.
    """
    if HAN_CHARACTER.search(text) is None:
        return [(text, "en" if lang == "en" or is_phrase(text) else "zh")]
    runs, position = [], 0
    for stretch in _STRETCH_WITHOUT_HAN.finditer(text):
        start, end = stretch.span()
        if (
            start
            and (number := _NUMBER_AFTER_HAN.match(text, start, end))
            and _is_chinese(number[0].removeprefix(":")[0], lang)
        ):
            start = number.end()
        if HAN_CHARACTER.match(text, end):
            number = _NUMBER_BEFORE_HAN.search(text, max(start, end - 40), end)
            if number and _is_chinese(number[0][-1], lang):
                end = number.start()
        is_a_last_value = end == len(text) and any(map(str.isdigit, text[start:]))
        if is_phrase(text[start:end]) or (
            lang == "en" and (is_a_last_value or WORD.search(text, start, end))
        ):
            runs += [(text[position:start], "zh"), (text[start:end], "en")]
            position = end
    return [run for run in (*runs, (text[position:], "zh")) if run[0]]


def _is_chinese(next_to_han: str, lang: str) -> bool:
    return lang == "zh" or not next_to_han.isspace()
