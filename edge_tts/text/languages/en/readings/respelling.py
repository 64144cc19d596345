"""Tells espeak what it would get wrong in English: letters, acronyms, names and homographs."""

import functools
import re
from collections.abc import Sequence
from string import ascii_uppercase

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.en.readings import dictionary, pinyin_names
from edge_tts.text.package_data import own_rows

_LETTER_NAMES = (
    "'eI b'i: s'i: d'i: 'i: 'Ef dZ'i: 'eItS 'aI dZ'eI k'eI 'El 'Em 'En 'oU p'i: kj'u: 'A@ 'Es t'i: "
    "j'u: v'i: d'Vb@Lj,u: 'Eks w'aI z'Ed"
)
_LETTERS = dict(zip(ascii_uppercase, _LETTER_NAMES.split(), strict=True))
# Capitals that are spelled although they could be said as a word.
_SPELLED = re.compile(
    "CEO|DIY|FAQ|GUI|HEV|IMEI|LED|OECD|PIR|POE|POS|SOC|SOS|SUV|UCLA|USDA|UUID|VIP|VOC"
    # A vowel and three consonants: USPS, but not ARTS.
    "|[AEIOU](?![CLNRS][KTH]S|[GBDF]{2}S|[NR][DMC]S|PPS|LPS|[LNRT]CH|[CR]TS)[^AEIOUY]{3}"
)
# These are spelled alone, but are plain words among other shouted ones.
_SPELLED_UNLESS_SHOUTED = ("US", "IT", "AM", "LED", "WHO")
# Two capitals, or three that start with a vowel, are spelled unless they are one of these.
_SHORT_WORDS = re.compile(
    "AN|AS|AT|BE|BY|DO|GO|HE|HI|IF|IN|IS|ME|MY|NO|OF|OH|ON|OR|SO|TO|UP|WE|ACT|ADD|AGE|AGO|AID|AIR|ALL|ALT|AND"
    "|ANY|APP|ARE|ARM|ART|ASK|EAT|ECO|EGG|END|EYE|ICE|INK|ITS|ODD|OFF|OIL|OLD|ONE|OUR|OUT|OWN|USE"
)
_ONSET = "(?:[BCFGP][LR]|[DT][RW]|S[CKLMNPTW]|S[CPT]R|SPL|[CPSTW]H|[ST]HR|SCH|CHR|KN|WR|QU|SQU|[^AEIOU])?"
_SAYABLE = re.compile(f"{_ONSET}[AEIOUY].*")
_LEADING_CAPITALS = re.compile("([A-Z]{2,8}(?=[A-Z][a-z]{2}|-)|A(?=-))-?")  # ESPHome, LED-strip, A-twelve
_AMERICAN = (
    ("dj'u:", "d'u:"), ("nj'u:t", "n'u:t"), ("pr'0dju:", "pr'oUdu:"), ("z'Ed", "z'i:"), ("z,Ed", "z,i:"),
)  # fmt: skip
_BRITISH = (("r'Ek3d", "r'EkO:d"), ("z'u:m", "zj'u:m"), ("m'oUb@L", "m'oUbaIl"), ("pr'0grEs", "pr'oUgrEs"))
_VOWELLESS = re.compile("(?!hm|mm|sh|ps+t|br+|gr+|zz|ts?k|nth|mrs?$)[b-df-hj-np-tv-xz]{2,4}")  # mc, tcp


def respell(
    words: Sequence[str], homographs: Sequence[str | None], alphabet: Alphabet, *, among_mandarin: bool
) -> list[str]:
    """The words of one clause, as espeak should be given them. `homographs` has the sounds already chosen."""
    american = alphabet.is_american
    shouted = sum(len(word) > 1 and word.isupper() for word in words) > max(len(words) / 2, 1)
    respelt = []
    for index, word in enumerate(words):
        sounds = _respellings().get(word.lower())
        if sounds is None and not _is_article(words, index, shouted=shouted, among_mandarin=among_mandarin):
            letters = word.upper() if _VOWELLESS.fullmatch(word) else word
            sounds = _spelled(letters, shouted=shouted, among_mandarin=among_mandarin)
        if sounds := sounds or homographs[index] or pinyin_names.sound_of(word):
            respelt.append(f"[[{in_accent(sounds, american=american)}]]")
        elif (compound := _LEADING_CAPITALS.match(word)) and is_spelled(compound[1]):
            letters = _spelled(compound[1], shouted=False, among_mandarin=False) or ""
            respelt.append(f"[[{in_accent(letters, american=american)}]] {word[compound.end() :]}")
        else:
            plain = word.lower() if word.isupper() and word.isalpha() and word != "I" else word
            corrected = american and dictionary.correction(plain, alphabet.espeak_voice)
            respelt.append(f"[[{corrected}]]" if corrected else plain)
    return respelt


def in_accent(sounds: str, *, american: bool) -> str:
    """The few differences that espeak's accents do not make by themselves."""
    for usual, local in _AMERICAN if american else _BRITISH:
        sounds = sounds.replace(usual, local)
    return sounds


@functools.cache
def _respellings() -> dict[str, str]:
    return dict(own_rows(__file__, "respellings.txt"))


def is_spelled(word: str, *, shouted: bool = False, among_mandarin: bool = False) -> bool:
    if among_mandarin and word == "APP":
        return True
    if not (word.isascii() and word.isalpha() and word.isupper()):
        return False
    if word in _SPELLED_UNLESS_SHOUTED:
        return not shouted
    if len(word) <= 2 or (len(word) == 3 and word[0] in "AEIOU"):
        return not _SHORT_WORDS.fullmatch(word)
    return bool(_SPELLED.fullmatch(word)) or (len(word) <= 8 and not _SAYABLE.fullmatch(word))


def _is_article(words: Sequence[str], index: int, *, shouted: bool, among_mandarin: bool) -> bool:
    """Or the pronoun I: a lone capital that is a word."""
    following = words[index + 1] if index + 1 < len(words) else ""
    if words[index] == "I":
        return not any(
            len(other) == 1 and other not in "Ia" for other in words[max(index - 1, 0) : index + 2]
        )
    if words[index] != "A" or len(following) < 2:
        return False
    return shouted or (index == 0 and not (among_mandarin and len(words) == 2))


def _spelled(word: str, *, shouted: bool, among_mandarin: bool) -> str | None:
    """Letter names as one word with its stress on the last, as in TV, TVs and TV's."""
    letters = re.sub("(?<=[A-Z]{2})'?s$", "", word)
    if not is_spelled(letters, shouted=shouted, among_mandarin=among_mandarin):
        return None
    *first, last = (_LETTERS[letter] for letter in letters)
    plural = "" if letters == word else "I#z" if letters[-1] in "HSX" else "s" if letters[-1] == "F" else "z"
    return "|".join([*(name.replace("'", ",") for name in first), last]) + plural
