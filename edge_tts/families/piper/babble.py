"""Made-up speech in a voice's own symbols, to check and calibrate it whatever its language."""

import random

from edge_tts.families.piper.alphabets import is_pinyin
from edge_tts.families.piper.inputs import symbol_ids
from edge_tts.families.voice import Model

# What may open, carry and close a syllable. Sounds that most languages have come up most often.
_IPA = (
    "p t k b d ɡ m n s z f v l r ɹ j w h ʃ ʒ ð x t s n k m l",
    "a e i o u ə ɪ ɛ ɑ ɔ æ ʊ aɪ iː uː",
    "n s t l m ŋ k",
)
_PINYIN = (
    "Ø b p m f d t n l g k h j q x zh ch sh r z c s y w",
    "a o e ai ei ao ou an en ang eng ong i ie ian in ing u uo uan v",
    "1 2 3 4 5",
)
_WORDS = (2, 1, 6, 5, 7, 4, 6, 8, 3, 6)  # in each text
_ENDS = ".?!."


def babble(model: Model) -> list[list[int]]:
    """The ids of a few texts, always the same ones; the first is short."""
    chance = random.Random(0)
    pinyin = is_pinyin(model.settings)
    texts = []
    for number, words in enumerate(_WORDS):
        symbols = _word(chance, pinyin)
        for _ in range(words - 1):
            symbols += [","] * (chance.random() < 0.15) + [" "] * (not pinyin) + _word(chance, pinyin)
        texts.append(symbol_ids([*symbols, _ENDS[number % len(_ENDS)]], model)[0].tolist())
    return texts


def _word(chance: random.Random, pinyin: bool) -> list[str]:
    symbols: list[str] = []
    for syllable in range(1 + (chance.random() < 0.5)):
        # Of the generator's methods, only random() is promised to stay the same in every Python.
        choices = (each.split() for each in (_PINYIN if pinyin else _IPA))
        onset, nucleus, close = (each[int(chance.random() * len(each))] for each in choices)
        if pinyin:
            symbols += [onset, nucleus, close]
        else:
            symbols += [onset, *["ˈ"] * (syllable == 0), *nucleus, *[close] * (chance.random() < 0.4)]
    return symbols
