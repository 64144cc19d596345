"""Chooses the sound of an English homograph, with a linear model that fitting/homographs trains."""

import functools
import re
import zlib
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from edge_tts.text.languages.en.readings import dictionary, roles
from edge_tts.text.package_data import own_rows

WEIGHTS_PATH = Path(__file__).parent / "data/homographs.weights"  # zlib, then one signed byte for each slot
SLOTS = 1 << 19

_NEAR = 12  # words on each side that may show the topic
_NUMBER = re.compile(
    r"[\d,.]+|zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|hundred|thousand"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_ENDING = re.compile(r"(?:ly|ing|ed|'s|tion|sion|ment|ness|ity|al|ive|ous|ic|ful|able|ary|ian|er|est|ss|s)\Z")


class Homograph(NamedTuple):
    kind: str  # its section of data/homographs.txt
    sounds: tuple[str, str]
    usual: int


@functools.cache
def table() -> dict[str, Homograph]:
    found, kind = {}, ""
    for word, *sounds in own_rows(__file__, "homographs.txt"):
        if word.startswith("["):
            kind = word.strip("[]")
        else:
            first, second = sounds
            found[word] = Homograph(kind, (first.lstrip("*"), second.lstrip("*")), int(second[0] == "*"))
    return found


def sound_of(tokens: Sequence[str], index: int) -> str | None:
    """espeak's phoneme names for `tokens[index]`, of a sentence's words and marks, if it is a homograph."""
    homograph = table().get(tokens[index].lower())
    if homograph is None:
        return None
    if homograph.kind == "role":
        is_first = _verdict(tokens, index)
        return homograph.sounds[homograph.usual if is_first is None else not is_first]
    weights = _weights()
    return homograph.sounds[sum(weights[slot] for slot in slots(tokens, index)) < 0]


def slots(tokens: Sequence[str], index: int) -> list[int]:
    return [slot_of(feature) for feature in features(tokens, index)]


def slot_of(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % SLOTS


def features(tokens: Sequence[str], index: int) -> Iterator[str]:
    """Those that start with the word are its own, and the rest are shared by all verbs and nouns."""
    word = tokens[index].lower()
    padded = ["^", "^", "^", *tokens[max(index - 3, 0) : index + 4], "$", "$", "$"]
    middle = min(index, 3) + 3
    around = padded[middle - 3 : middle + 4]
    _, b2, b1, _, a1, a2, _ = ("#" if _NUMBER.fullmatch(each.lower()) else each.lower() for each in around)
    c3, c2, c1, _, d1, d2, _ = map(_word_class, around)
    case = "opening" if c1 in ("^", "“", ".", ":") else "capital" if tokens[index].istitle() else "small"
    skipped = next((each for each in (c1, c2, c3) if each not in ("adverb", "“")), "adverb")
    own = [
        "", f"b1={b1}", f"a1={a1}", f"c1={c1}", f"d1={d1}", f"case={case}", f"role={_verdict(tokens, index)}",
        f"b2={b2} {b1}", f"a2={a1} {a2}", f"c1d1={c1} {d1}", f"skipped={skipped}", f"-b2={b2}", f"-a2={a2}",
    ]  # fmt: skip
    yield from (f"{word} {each}" for each in own)
    topic = {each.lower()[:6] for each in tokens[max(index - _NEAR, 0) : index + _NEAR + 1] if len(each) > 3}
    yield from (f"{word} ~{each}" for each in sorted(topic - {word[:6]}))
    if table()[word].kind == "verb":
        shared = [
            *own[1:], f"c2={c2} {c1}", f"d2={d1} {d2}", f"c3={c3} {c2} {c1}", f"c2d1={c2} {c1} {d1}",
            f"b1d1={b1} {d1}", f"c1a1={c1} {a1}", f"c2b1={c2} {b1}", f"case={case} {d1}",
            f"b1d2={b1} {d1} {d2}",
            f"b1-={b1[-3:]}", f"a1-={a1[-3:]}", f"b1+={_inflections(b1)}", f"a1+={_inflections(a1)}",
            f"s={word.endswith('s') and not word.endswith('ss')} {c1}", f"skippedd1={skipped} {d1}",
        ]  # fmt: skip
        yield from (f"* {each}" for each in shared)


def _verdict(tokens: Sequence[str], index: int) -> bool | None:
    """What the rules make of the word in its clause."""
    start, end = index, index + 1
    while start > max(index - 8, 0) and tokens[start - 1][0].isalnum():
        start -= 1
    while end < min(index + 8, len(tokens)) and tokens[end][0].isalnum():
        end += 1
    return roles.has_first_sound([each.lower() for each in tokens[start:end]], index - start)


def _word_class(token: str) -> str:
    word = token.lower()
    if not word[0].isalnum():
        return word
    if _NUMBER.fullmatch(word):
        return "number"
    if closed := roles.closed_class(word):
        return closed
    if token[0].isupper():
        return "name's" if word.endswith("'s") else "name"
    return f"-{ending[0]}" if (ending := _ENDING.search(word)) else _inflections(word)


@functools.lru_cache(maxsize=512)
def _inflections(word: str) -> str:
    """The endings that a word takes show its part of speech, for which the dictionary has no column."""
    stem = word.removesuffix("e")
    forms = {"ly": word + "ly", "ed": stem + "ed", "ing": stem + "ing", "s": word + "s"}
    return "+" + "".join(ending for ending, form in forms.items() if dictionary.entries(form))


@functools.cache
def _weights() -> "array[int]":
    return array("b", zlib.decompress(WEIGHTS_PATH.read_bytes()))
