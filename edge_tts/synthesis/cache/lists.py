"""Lists of phrases to render ahead: one a line, with `{0..40}` and `{kitchen|hall}` expanded."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from edge_tts.config.synthesis import CacheConfig
from edge_tts.errors import InputError
from edge_tts.files import read_text, shipped

MAX_PHRASES = 5000
_MAX_FILE_BYTES = 1 << 20
_MAX_LINE_CHARS = 1000
GROUP = re.compile(r"[{｛]([^{}｛｝]*)[}｝]")
_RANGE = re.compile(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*")


def configured_phrases(config: CacheConfig, languages: Iterable[str]) -> tuple[list[str], list[str]]:
    """The user's own lists first, then the built-in ones of `languages`; and why a list was left out."""
    builtin = [shipped(f"phrases/{language}.txt") for language in languages if config.builtin_phrases]
    phrases, problems = [], []
    for path in [*config.phrases, *(path for path in builtin if path.exists())]:
        try:
            phrases += read_phrases(path)
        except InputError as error:
            problems.append(f"A list in cache.phrases is not rendered: {error}")
    return list(dict.fromkeys(phrases)), problems


def read_phrases(path: Path) -> list[str]:
    phrases: list[str] = []
    for number, line in enumerate(read_text(path, limit=_MAX_FILE_BYTES).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        where = f"{path}, line {number}"
        choices = _choices(line.strip(), where)
        if len(phrases) + math.prod(map(len, choices)) > MAX_PHRASES:
            raise InputError(f"{where}: the list grows past {MAX_PHRASES:,} phrases. Use smaller ranges.")
        phrases += (" ".join("".join(map(str, words)).split()) for words in itertools.product(*choices))
    return [phrase for phrase in phrases if phrase]


def group_choices(inside: str) -> Sequence[object]:
    """What stands between two braces expands to; nothing if it is neither a range nor choices."""
    if ends := _RANGE.fullmatch(inside):
        first, last = map(int, ends.groups())
        return range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return [word.strip() for word in re.split("[|｜]", inside)] if re.search("[|｜]", inside) else []


def _choices(line: str, where: str) -> list[Sequence[object]]:
    if len(line) > _MAX_LINE_CHARS:
        raise InputError(f"{where} is longer than {_MAX_LINE_CHARS:,} characters. Put one phrase on a line.")
    choices: list[Sequence[object]] = []
    for position, text in enumerate(GROUP.split(line)):
        is_group = position % 2 == 1
        if not is_group and not re.search("[{}｛｝]", text):
            choices.append([text])
        elif is_group and (values := group_choices(text)):
            choices.append(values)
        else:
            raise InputError(
                f"{where}: braces must hold a range, as in {{0..40}}, or choices, as in {{on|off}}."
            )
    return choices
