"""Reads a clause through espeak and gives each word its own phonemes back.

espeak runs some words together ("of the") and reads others as several ("42"). What it makes of each
word alone tells which happened.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from edge_tts.text.phonemes import espeak
from edge_tts.text.types import Group

_MAX_CLAUSE_BYTES = 500  # espeak cuts a longer clause itself, even inside [[...]]
_OVERLONG = re.compile(r"\[\[.*?\]\]|(\S{40})(?=\S)")  # and it drops the end of a very long word


@dataclass(frozen=True)
class Reading:
    groups: tuple[Group, ...]
    joined: bool = False  # to the word before it, without a space


def read_words(words: Sequence[str], voice: str) -> list[Reading]:
    """One reading for each word."""
    readings: list[Reading] = []
    clause: list[str] = []
    size = 0
    for word in map(_in_parts, words):
        length = len(word.encode(errors="ignore")) + 1
        if clause and size + length > _MAX_CLAUSE_BYTES:
            readings += _read_clause(clause, voice)
            clause, size = [], 0
        clause.append(word)
        size += length
    return readings + _read_clause(clause, voice)


def _in_parts(word: str) -> str:
    return _OVERLONG.sub(lambda match: match[0] + " " * bool(match[1]), word)


def _read_clause(words: list[str], voice: str) -> list[Reading]:
    alone = [espeak.read_alone(word, voice) for word in words]
    if len(words) <= 1:
        return [Reading(groups) for groups in alone]
    groups = espeak.read(" ".join(words), voice)
    sizes = [sum(map(len, word)) for word in alone]
    surplus = sum(map(len, alone)) - len(groups)
    readings: list[Reading] = []
    position = 0
    while (index := len(readings)) < len(words):
        count = len(alone[index]) if index < len(words) - 1 else len(groups) - position
        taken = tuple(groups[position : position + count])
        position += count
        sharing = _words_sharing(taken[0], sizes[index : index + surplus + 1]) if len(taken) == 1 else 1
        if sharing > 1:
            readings += _shared_out(taken[0], alone[index : index + sharing])
            surplus -= sharing - 1
        elif alone[index] and not taken:
            return [Reading(groups) for groups in alone]  # out of step: better unlinked than lost
        else:
            readings.append(Reading(taken))
    if position < len(groups):
        return [Reading(groups) for groups in alone]
    return readings


def _words_sharing(group: Group, sizes: list[int]) -> int:
    """How many words, whose lengths alone are `sizes`, best account for the group's length."""
    counts = range(1, min(len(sizes), len(group), 4) + 1)
    return min(counts, key=lambda count: abs(sum(sizes[:count]) - len(group)), default=1)


def _shared_out(group: Group, alone: list[tuple[Group, ...]]) -> list[Reading]:
    """From the end, so that a linking r stays with the word before it: "for an"."""
    readings = []
    end = len(group)
    for index in reversed(range(len(alone))):
        start = max(end - max(sum(map(len, alone[index])), 1), index) if index else 0
        readings.append(Reading((group[start:end],), joined=index > 0))
        end = start
    return readings[::-1]
