"""Telling English text from Chinese, and from text with no words."""

import re

from edge_tts.text.scripts import HAN_CHARACTER, LATIN

# A word of prose: not part of an address, an id or a formula, nor a unit such as "25 kWh".
WORD = re.compile(
    rf"(?<![{LATIN}0-9_./@°μµ&?='’-])(?!(?<=\d )(?:[a-z]?[A-Z][A-Za-z]{{0,2}}|[kcm][mgls]|ppm|lx|min|mbar)\b)"
    rf"(?:[{LATIN}][{LATIN}'’-]++|[Ia](?= [a-z]))(?![0-9_/@=]|\.[a-z]|:/)"
)
_FUNCTION_WORD = re.compile(r"\b(?:the|is|are|was|to|from|at|in|on|for|of|with|your|you|has|and)\b")


def recognizes(text: str) -> bool:
    first_han = HAN_CHARACTER.search(text)
    if first_han is None:
        return bool(WORD.search(text)) and not _is_a_label_and_value(text)
    # An English sentence may quote a Chinese name; a Chinese one may be mostly an English title.
    opens_in_english = WORD.search(text, 0, first_han.start()) and _FUNCTION_WORD.search(text)
    return bool(opens_in_english) and len(WORD.findall(text)) >= len(HAN_CHARACTER.findall(text))


def is_phrase(text: str) -> bool:
    words = WORD.findall(text)
    lower_case = sum(word.islower() for word in words)
    return len(words) >= 2 and (
        lower_case >= 2 or (lower_case == 1 and (len(words) > 2 or words[0].istitle()))
    )


def _is_a_label_and_value(text: str) -> bool:
    """ "AQI: 45" and "Wi-Fi：80%" are as likely in a Chinese list as in an English one."""
    if not any(character.isdigit() for character in text) or is_phrase(text):
        return False
    return "：" in text or all(word.isupper() and len(word) <= 4 for word in WORD.findall(text))
