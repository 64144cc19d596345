"""ZipVoice's alphabet: espeak's IPA for English, and an initial and a toned final for each syllable."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.languages.zh.sounds import in_full
from edge_tts.text.languages.zh.syllables import split_syllable

_MARKS = frozenset(",.;:!?")
_STAND_IN_TONES = "1423"


class Emilia(Alphabet):
    """Named after its training data. Spaces part Mandarin words too, so that a long sentence can be cut."""

    speaks_mandarin = True

    def write_pinyin(self, syllables: Sequence[str]) -> Sequence[str]:
        written = []
        for initial, final, tone in map(split_syllable, in_full(syllables)):
            # The vocabulary has only the tones that a dictionary gave each final.
            finals = [final + each for each in tone + _STAND_IN_TONES if final + each in self.symbols]
            written += [f"{initial}0"] * bool(initial) + finals[:1]
        return written


def read_vocabulary(path: Path) -> dict[str, tuple[int, ...]]:
    """Each line has a token and its id. The space is a token too."""
    rows = (line.split() for line in path.read_text("utf-8-sig").split("\n") if line.strip())
    vocabulary: dict[str, tuple[int, ...]] = {
        "".join(token) or " ": (int(number),) for *token, number in rows
    }
    for needed in (" ", ".", "ə", "zh0"):
        if needed not in vocabulary:
            raise KeyError(needed)
    return vocabulary


def token_ids(symbols: Sequence[str], vocabulary: Mapping[str, tuple[int, ...]]) -> list[int]:
    """As the model was trained: no space next to Mandarin, and a mark at the end."""
    tokens: list[str] = []
    after_mandarin = False
    for symbol in symbols:
        if _is_mandarin(symbol) and tokens[-1:] == [" "]:
            tokens.pop()
        if symbol != " " and symbol not in _MARKS:
            after_mandarin = _is_mandarin(symbol)
        if symbol in vocabulary and not (symbol == " " and after_mandarin):
            tokens.append(symbol)
    if not _MARKS.intersection(tokens[-1:]):
        tokens.append(".")
    return [number for token in tokens for number in vocabulary[token]]


def _is_mandarin(symbol: str) -> bool:
    return len(symbol) > 1
