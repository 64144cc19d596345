"""Lays out words and punctuation in one alphabet, and keeps track of where each word lies."""

import unicodedata
from collections.abc import Sequence

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.phonemes.tokens import OPENERS, PAUSES
from edge_tts.text.types import Phonemes, Word

# Stand-ins for sounds that an alphabet lacks.
_NEAREST = {
    "g": "ɡ", "ɝ": "ɜ", "ɫ": "l", "ɭ": "l", "ɬ": "l", "ʏ": "y", "ʉ": "u", "ɵ": "ə", "ɘ": "ə", "ʀ": "ʁ",
    "ɦ": "h", "ħ": "h", "ʐ": "ʒ", "ʑ": "ʒ", "ɱ": "m", "ʍ": "w", "ᵻ": "ɪ", "ᵊ": "ə", "T": "ɾ", "ꭧ": "ʧ",
    "Q": "O", "ɒ": "ɔ", "ɐ": "ə", "ɚ": "ə", "…": ",", "—": ",", ";": ",", ":": ",",
}  # fmt: skip


class Writer:
    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._symbols: list[str] = []
        self._words: list[Word] = []
        self._unpronounced: list[str] = []
        self._after_mandarin = False

    def word(self, text: str, sounds: Sequence[str], *, mandarin: bool = False, joined: bool = False) -> None:
        symbols = self._known(sounds)
        if not symbols:
            self.skip(text)
            return
        if not joined:
            in_mandarin = mandarin and self._after_mandarin
            self._separate(self._alphabet.mandarin_separator if in_mandarin else self._alphabet.separator)
        self._words.append(Word(text, len(self._symbols), len(self._symbols) + len(symbols)))
        self._symbols += symbols
        self._after_mandarin = mandarin

    def mark(self, mark: str) -> None:
        symbols = self._known(self._alphabet.marks.get(mark, mark))
        if not symbols:
            return
        if mark in OPENERS:
            self._separate(self._alphabet.separator)
        elif not self._words or (mark in PAUSES and self._symbols[-1] in PAUSES):
            return  # one pause is enough, and none is needed before the first word
        self._symbols += symbols
        self._after_mandarin = False

    def skip(self, text: str) -> None:
        if text:
            self._unpronounced.append(text)

    def finish(self) -> Phonemes:
        symbols = tuple(self._symbols) if self._words else ()
        return Phonemes(symbols, tuple(self._words), unpronounced=tuple(self._unpronounced))

    def _separate(self, separator: str) -> None:
        if self._symbols and self._symbols[-1] not in OPENERS:
            self._symbols += self._known(separator)

    def _known(self, sounds: Sequence[str]) -> list[str]:
        known = self._alphabet.symbols
        symbols = []
        for sound in sounds:
            if sound in known:
                symbols.append(sound)
            else:
                parts = unicodedata.normalize("NFD", _NEAREST.get(sound, sound))
                symbols += [part for part in parts if part in known]
        return symbols
