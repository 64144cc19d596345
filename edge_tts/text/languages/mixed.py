"""Mandarin and English, which may share a sentence."""

import re

from edge_tts.text.languages.en.detection import WORD, is_phrase
from edge_tts.text.scripts import HAN, HAN_CHARACTER

MIXED = ("en", "zh")

_STRETCH_WITHOUT_HAN = re.compile(f"[^{HAN}，。；、！？《》「」]+")
_NUMBER_BEFORE_HAN = re.compile(r"(?<!\S)[-$¥€£]?\d\S*\s?\Z")
# After a comma, a number that an English word follows is that word's: ，2 adults 1 child.
_NUMBER_AFTER_HAN = re.compile(r"(?!(?<=[，。；！？])\d+ [a-z]{4})[:：]?\s?[-$¥€£]?\d\S*")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?)"
)
# These are said in English wherever they stand, unless a Chinese word takes the number: May 3点到.
_ENGLISH_FORM = re.compile(
    rf"""(?<![\w.:-])(?:
        (?: {_MONTH}\.?\ \d\d?(?:st|nd|rd|th)?(?:[-–]\d\d?)?
            | (?<![A-Za-z]\ )\d\d?(?:st|nd|rd|th)?\ {_MONTH} ) (?:,?\ (?:19|20)\d\d)?
        | (?:Dr|Mrs?|Ms|Prof)\.?\ [A-Z][a-z]+
        | (?:(?:Op|Vol|Ep)\.\ ?\d+,?\ |[A-Z][a-z]+\ )No\.\ ?\d\d? | No\.\ ?\d\d?\ (?:Road|Street)
        | (?:Op|Vol|Ep)\.\ ?\d+
        | (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\.?\ (?:[\d:]+[-–])?[\d:]+\ ?[ap]m | \d\d?[-–]\d\d?\ ?[ap]m
    )(?![\w%]|[-.:/]\d|\ ?(?:[点點岁歲个個号號日月年位次分元块塊天张張件万楼樓]|小[时時]))""",
    re.ASCII | re.VERBOSE,
)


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
            continue
        for form in _ENGLISH_FORM.finditer(text, stretch.start(), stretch.end() + 3):
            if position <= form.start() < stretch.end():
                runs += [(text[position : form.start()], "zh"), (form[0], "en")]
                position = form.end()
    return [run for run in (*runs, (text[position:], "zh")) if run[0]]


def _is_chinese(next_to_han: str, lang: str) -> bool:
    return lang == "zh" or not next_to_han.isspace()
