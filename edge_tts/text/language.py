"""Telling Mandarin from English, in a text and inside a sentence."""

import re

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
HAN_CHARACTER = re.compile(f"[{HAN}]")

# A word of prose: not part of an address, an id or a formula, nor a unit such as "25 kWh".
_WORD = re.compile(
    rf"(?<![{LATIN}0-9_./@°μµ&?='’-])(?!(?<=\d )(?:[a-z]?[A-Z][A-Za-z]{{0,2}}|[kcm][mgls]|ppm|lx|min|mbar)\b)"
    rf"(?:[{LATIN}][{LATIN}'’-]++|[Ia](?= [a-z]))(?![0-9_/@=]|\.[a-z]|:/)"
)
_CHINESE_PUNCTUATION = re.compile("[。，、]")
_TAG = re.compile(r"</?[a-z][^<>]{0,300}+>")
_FUNCTION_WORD = re.compile(r"\b(?:the|is|are|was|to|from|at|in|on|for|of|with|your|you|has|and)\b")
_STRETCH_WITHOUT_HAN = re.compile(f"[^{HAN}，。；、！？《》「」]+")
_NUMBER_BEFORE_HAN = re.compile(r"(?<!\S)[-$¥€£]?\d\S*\s?\Z")
_NUMBER_AFTER_HAN = re.compile(r"[:：]?\s?[-$¥€£]?\d\S*")


def detect_language(text: str) -> str | None:
    """ "zh", "en", or None where there are no words to tell by, as in "21.5 °C"."""
    text = _TAG.sub(" ", text)
    first_han = HAN_CHARACTER.search(text)
    if first_han is None:
        if _WORD.search(text) and not _is_a_label_and_value(text):
            return "en"
        return "zh" if _CHINESE_PUNCTUATION.search(text) else None
    # An English sentence may quote a Chinese name; a Chinese one may be mostly an English title.
    opens_in_english = _WORD.search(text, 0, first_han.start()) and _FUNCTION_WORD.search(text)
    if opens_in_english and len(_WORD.findall(text)) >= len(HAN_CHARACTER.findall(text)):
        return "en"
    return "zh"


def language_runs(text: str, lang: str) -> list[tuple[str, str]]:
    """`text` in (part, language) pairs, by whose rules its numbers and symbols are read.

    In Chinese text a stretch is English only if it is a phrase: "iPhone 15" keeps its Chinese number, and
    "Take 5 by Brubeck" does not.
    """
    if HAN_CHARACTER.search(text) is None:
        return [(text, "en" if lang == "en" or _is_phrase(text) else "zh")]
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
        if _is_phrase(text[start:end]) or (
            lang == "en" and (is_a_last_value or _WORD.search(text, start, end))
        ):
            runs += [(text[position:start], "zh"), (text[start:end], "en")]
            position = end
    return [run for run in (*runs, (text[position:], "zh")) if run[0]]


def _is_a_label_and_value(text: str) -> bool:
    """ "AQI: 45" and "Wi-Fi：80%" are as likely in a Chinese list as in an English one."""
    if not any(character.isdigit() for character in text) or _is_phrase(text):
        return False
    return "：" in text or all(word.isupper() and len(word) <= 4 for word in _WORD.findall(text))


def _is_chinese(next_to_han: str, lang: str) -> bool:
    return lang == "zh" or not next_to_han.isspace()


def _is_phrase(text: str) -> bool:
    words = _WORD.findall(text)
    lower_case = sum(word.islower() for word in words)
    return len(words) >= 2 and (
        lower_case >= 2 or (lower_case == 1 and (len(words) > 2 or words[0].istitle()))
    )
