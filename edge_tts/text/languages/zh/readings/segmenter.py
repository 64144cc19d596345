"""Cuts Simplified Chinese into words with jieba, and gives their parts of speech.

jieba's own start-up parses all 350,000 words, logs to stderr, and unmarshals whatever it finds in the
shared temporary folder. Here it is given a table that looks words up in the text of its file instead.
"""

import functools
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby

from edge_tts.text.languages.zh.readings.dictionary import dictionary
from edge_tts.text.languages.zh.readings.word_table import WordTable
from edge_tts.text.package_data import library_file

# Consecutive lines that start with the same Chinese character.
_BLOCK = re.compile(rb"^([\xe3-\xe9]..).*\n(?:\1.*\n)*+", re.MULTILINE)
_CORPUS_WORDS = 60_101_967  # the sum of the counts in jieba's table
_OWN_COUNT = 150  # enough to hold two common characters together, too little to break a common word
_MAX_GUESS = 32  # characters; jieba's guessing of unknown words is quadratic


class _Counts:
    """Stands in for jieba's dict of counts, which also holds every prefix of a word, with a count of 0."""

    def __init__(self, own_words: Iterable[str]) -> None:
        blocks = _BLOCK.finditer(library_file("jieba", "dict.txt").read_bytes())
        self._table = WordTable(block[0] for block in blocks)
        self._own = frozenset(own_words)
        self._own_prefixes = {word[:end] for word in self._own for end in range(1, len(word) + 1)}
        self.entry = functools.lru_cache(maxsize=4096)(self._entry)

    def __contains__(self, prefix: str) -> bool:
        return prefix in self._own_prefixes or self._table.has_prefix(prefix)

    def __getitem__(self, word: str) -> int:
        return self.entry(word)[0]

    get = __getitem__

    def _entry(self, word: str) -> tuple[int, str]:
        """The count, and the first letter of the part of speech."""
        count, tag = next(iter(self._table.values(word)), "0 x").split()
        return max(int(count), _OWN_COUNT * (word in self._own)), tag[0]


class Segmenter:
    def __init__(self, own_words: Iterable[str]) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # jieba has old escapes and imports pkg_resources
            import jieba

        self._guess = jieba.finalseg.cut
        self._jieba = jieba.Tokenizer()
        self._jieba.FREQ = self._counts = _Counts(own_words)
        self._jieba.total = _CORPUS_WORDS
        self._jieba.initialized = True

    def cut(self, run: str) -> list[str]:
        """Known words, and single characters between them."""
        return list(self._jieba.cut(run, HMM=False))

    def with_guesses(self, words: list[str]) -> Iterator[str]:
        """Groups single characters into likely words, as in the text that the voices were trained on."""
        for single, group in groupby(words, key=lambda word: len(word) == 1 and "一" <= word <= "鿕"):
            members = list(group)
            joined = "".join(members)
            if not single or len(members) == 1 or self.count(joined):
                yield from members
                continue
            for start in range(0, len(joined), _MAX_GUESS):
                yield from self._guess(joined[start : start + _MAX_GUESS])

    def count(self, word: str) -> int:
        return self._counts[word]

    def tag(self, word: str) -> str:
        return self._counts.entry(word)[1]


@functools.cache
def segmenter() -> Segmenter:
    return Segmenter([*dictionary().vocabulary, *dictionary().neutral_words])
