"""The best place to cut a sentence that is too long to wait for."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from edge_tts.text.scripts import HAN
from edge_tts.text.types import Boundary, Mark

CLAUSE_PUNCTUATION = ",;:，；：、—"

# Best first; a cut goes at the end of the match. Spaces beside digits come late, to keep "5 km" whole.
_PLACES: tuple[tuple[re.Pattern[str], Boundary], ...] = (
    (re.compile(r"""[.!?]["”)]?(?=\s+[A-Z])(?<![A-Z][a-z]\.)(?<![A-Z]\.)|[。！？]"""), "sentence"),
    (re.compile(r"[;:](?=\s)|；|：(?!\d)"), "clause"),
    (re.compile(r"(?<!\d),(?=\s)|,(?=\s\D)|，|\s[—–](?=\s\D)|(?<=\D)—+(?=\D)"), "clause"),
    (re.compile(rf"、|,(?=\s|[{HAN}])|[)）]"), "clause"),
    (
        re.compile(
            r"(?<=[a-z])(?=\s(?:and|but|or|so|because|which|that|when|while"
            r"|if|then|unless|until|before|after)\s)"
            rf"|(?<=[{HAN}])(?=但是|可是|然后|然後|所以|因为|因為|如果|而且"
            rf"|并且|並且|或者|同时|同時|\s[{HAN}])"
        ),
        "word",
    ),
    (
        re.compile(
            rf"(?<=[a-z])(?=\s(?:in|on|at|to|for|with|from|the)\s)|(?<=[{HAN}][了的吗呢吧])(?=[{HAN}])"
        ),
        "word",
    ),
    (re.compile(rf"(?<=[^\W\d])(?=\s[^\W\d])|(?<=[{HAN}]{{2}})(?=[{HAN}]{{2}})"), "word"),
    (re.compile(r"(?<=\S)(?=\s)"), "word"),
    (re.compile(r"[/_&?-]"), "word"),
)


def weight(character: str) -> int:
    """Roughly how long a character takes to say, in Latin letters."""
    return 3 if character.isdigit() or "\u2e80" <= character <= "\ud7ff" else 1


def best_cut(text: str, budget: int, marks: Sequence[Mark]) -> tuple[int, Boundary]:
    """The last of the best places within `budget` of weight, never inside a mark and never very early."""
    last, spent = 0, 0
    while last < len(text) and spent < budget:
        spent += weight(text[last])
        last += 1
    for pattern, boundary in _PLACES:
        places = [at for at in _places(pattern, text, last // 4, last) if _mark_around(at, marks) is None]
        if places:
            # Brackets and quotes stay whole where a place outside them is as good.
            return max(places, key=lambda at: (not _is_enclosed(text[:at]), at)), boundary
    if mark := _mark_around(last, marks):
        return mark.start or mark.end, "word"
    while last > budget // 4 and last < len(text) and unicodedata.combining(text[last]):
        last -= 1
    return last, "word"


def _places(pattern: re.Pattern[str], text: str, first: int, last: int) -> Iterator[int]:
    return (match.end() for match in pattern.finditer(text, first) if first < match.end() <= last)


def _mark_around(index: int, marks: Sequence[Mark]) -> Mark | None:
    return next((mark for mark in marks if mark.start < index < mark.end), None)


def _is_enclosed(head: str) -> bool:
    return head.count('"') % 2 == 1 or any(
        head.rfind(a) > head.rfind(b) for a, b in ("()", "（）", "“”", "《》")
    )
