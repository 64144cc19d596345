"""Pinyin syllables, written as in `lv4`: ü is v, and the neutral tone is 5."""

import functools
import re
import unicodedata

from edge_tts.errors import InputError

ERHUA = "r5"  # 儿 where it only colours the syllable before it

_TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_INITIAL = re.compile(r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?=[aeiouv])|")
_OPEN = "a o e ai ei ao ou an en ang eng"
_CLOSED = "ong u ua uo uai ui uan un uang"
_FRONT = "i ia ie iao iu ian in iang ing"
_FINALS_AFTER = {
    ("",): f"{_OPEN} er n ng m hm hng",
    ("b", "p", "m", "f"): f"{_OPEN} {_FRONT} u",
    ("d", "t", "n", "l"): f"{_OPEN} {_FRONT} {_CLOSED} v ve",
    ("g", "k", "h"): f"{_OPEN} {_CLOSED}",
    ("j", "q", "x"): f"{_FRONT} iong u ue uan un",
    ("zh", "ch", "sh", "r", "z", "c", "s"): f"{_OPEN} {_CLOSED} i",
    ("y",): "a o e ao ou an in ang ing ong i u ue uan un",
    ("w",): "a o ai ei an en ang eng u",
}
SYLLABLES = frozenset(
    initial + final
    for initials, finals in _FINALS_AFTER.items()
    for initial in initials
    for final in finals.split()
)
_HUMS = ("n", "ng", "m", "hm", "hng")
_NOT_PINYIN = "{!r} is not pinyin; write syllables such as 'chong2 lian2' or 'chóng lián'."


def split_syllable(syllable: str) -> tuple[str, str, str]:
    """The initial (y and w count), the final as it is spelt, and the tone."""
    initial = match[0] if (match := _INITIAL.match(syllable)) else ""
    return initial, syllable[len(initial) : -1], syllable[-1]


def with_tone(syllable: str, tone: int) -> str:
    return f"{syllable[:-1]}{tone}"


@functools.cache
def numbered(marked: str) -> str:
    """One syllable with a tone mark, such as lǜ, as lv4."""
    letters = unicodedata.normalize("NFD", marked).replace("u\u0308", "v").replace("e\u0302", "ei")
    tone = next((tone for mark, tone in _TONE_MARKS.items() if mark in letters), "5")
    return "".join(letter for letter in letters if letter not in _TONE_MARKS) + tone


def parse_pinyin(written: str) -> list[str]:
    """The syllables of pinyin as people write it: `chóng lián`, `chónglián`, `chong2lian2`, `nu:3`."""
    text = unicodedata.normalize("NFKC", written).lower().replace("u:", "ü")
    syllables: list[str] = []
    for part in re.findall(r"[^\s\d'’,-]+\d*|\d+", text):
        letters = part.rstrip("0123456789")
        tone = part[len(letters) :].replace("0", "5")
        found = _syllables_in(letters) if len(letters) <= 60 else None
        if not found or tone not in ("", "1", "2", "3", "4", "5"):
            raise InputError(_NOT_PINYIN.format(part))
        if tone:
            last = -2 if found[-1] == ERHUA and len(found) > 1 else -1
            found[last] = with_tone(found[last], int(tone))
        syllables += found
    if not syllables or syllables[0] == ERHUA:
        raise InputError(_NOT_PINYIN.format(written))
    return syllables


def _syllables_in(letters: str) -> list[str] | None:
    """Splits joined syllables. As in standard spelling, only the first may start with a vowel."""
    tails: dict[int, list[str]] = {len(letters): []}
    for start in reversed(range(len(letters))):
        for end in range(min(start + 6, len(letters)), start, -1):
            syllable = _standard(numbered.__wrapped__(letters[start:end]))
            sound = syllable[:-1]
            whole = end - start == len(letters)
            inner = sound in SYLLABLES and sound not in _HUMS and (start == 0 or sound[0] not in "aeo")
            if end in tails and (inner or syllable == ERHUA or (whole and sound in SYLLABLES)):
                tails[start] = [syllable, *tails[end]]
                break
    return tails.get(0)


def _standard(syllable: str) -> str:
    return re.sub(r"^([ln])ue", r"\1ve", re.sub(r"^([jqxy])v", r"\1u", syllable))
