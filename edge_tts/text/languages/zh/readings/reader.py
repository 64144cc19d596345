"""Reads the Chinese characters of a text: segmentation, polyphones, erhua, then sandhi."""

import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from edge_tts.text.languages.zh.readings.dictionary import dictionary
from edge_tts.text.languages.zh.readings.polyphones import PolyphoneReader
from edge_tts.text.languages.zh.readings.sandhi import spoken_tones
from edge_tts.text.languages.zh.readings.segmenter import segmenter
from edge_tts.text.languages.zh.syllables import ERHUA
from edge_tts.text.languages.zh.traditional import simplified
from edge_tts.text.scripts import HAN

_RUN = re.compile(f"[{HAN}]+")
_TAKES_ERHUA = "这那哪点会玩块事味孩边门空劲份头圈盖眼活天伴样片条面把瓶棍弯角尖缝口声个今明昨错法趣馅卷根"

_lock = threading.Lock()  # so that two threads never load the tables twice


@dataclass(frozen=True)
class MandarinWord:
    text: str
    start: int
    syllables: tuple[str, ...]  # one a character, or none at all where it cannot be read


def pinyin(text: str, sandhi: bool = True) -> list[str | None]:
    """One item for each character: a syllable such as `lv4` (neutral tone 5), or None where it has none.

    With `sandhi`, tones are those that are spoken; without, those of the dictionary.
    """
    result: list[str | None] = [None] * len(text)
    if _RUN.search(text):
        for word in read_words(text, {}, sandhi=sandhi):
            for position, syllable in enumerate(word.syllables, word.start):
                result[position] = "er5" if syllable == ERHUA else syllable
    return result


def read_words(text: str, fixed: Mapping[int, str], *, sandhi: bool = True) -> list[MandarinWord]:
    """`fixed` holds the readings that the user gave, by position; they are spoken as given."""
    with _lock:
        plain, telling = simplified(text)
        reader = PolyphoneReader(plain, {**telling, **fixed})
        found = []
        for start, run, readable in _runs(plain, fixed):
            if not readable:
                found.append(MandarinWord(text[start : start + len(run)], start, ()))
                continue
            words = segmenter().cut(run)
            syllables = _with_erhua(words, reader.read_run(start, words))
            if sandhi:
                syllables = spoken_tones(words, syllables)
            syllables = [fixed.get(position, each) for position, each in enumerate(syllables, start)]
            for first, end in pairwise(_word_edges(words, syllables)):
                spoken = tuple(syllables[first:end])
                found.append(MandarinWord(text[start + first : start + end], start + first, spoken))
        return found


def _runs(text: str, fixed: Mapping[int, str]) -> Iterator[tuple[int, str, bool]]:
    """Unbroken runs of Chinese characters, each with its start and whether it has readings."""

    def has_reading(position: int) -> bool:
        return position in fixed or dictionary().knows(text[position])

    for run in _RUN.finditer(text):
        for readable, group in groupby(range(*run.span()), key=has_reading):
            positions = list(group)
            yield positions[0], text[positions[0] : positions[-1] + 1], readable


def _with_erhua(words: list[str], syllables: list[str]) -> list[str]:
    """儿 merges into the syllable before it, unless it means a child: 女儿, 儿童."""
    run = "".join(words)
    starts = accumulate(map(len, words), initial=0)
    opening = {start for start, word in zip(starts, words, strict=False) if len(word) > 1}
    return [
        ERHUA
        if run[index] == "儿" and index and index not in opening and run[index - 1] in _TAKES_ERHUA
        else each
        for index, each in enumerate(syllables)
    ]


def _word_edges(words: list[str], syllables: list[str]) -> list[int]:
    ends = accumulate(map(len, segmenter().with_guesses(words)))
    return [0, *(end for end in ends if syllables[end : end + 1] != [ERHUA])]
