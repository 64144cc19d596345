"""Seeded draws of text, voice and speed, spread over what the product may be asked to say."""

import math
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from edge_tts.families.voice import Voice
from edge_tts.text.phonemes import phonemize
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Phonemes, Sentence
from edge_tts.voices.store import VoiceStore

_LONGEST = 250
_ENDINGS = (".", ".", ".", ".", "?", "!", ",", "")


@dataclass(frozen=True)
class Case:
    symbols: tuple[str, ...]
    voice: Voice
    speed: float


def draw_case(store: VoiceStore, number: int) -> Case:
    rng = random.Random(number)
    voice = store.voice(_voice_name(store, rng))
    mandarin = rng.random() < (0.75 if voice.languages[0] == "zh" else 0.12)
    speed = 1.0 if rng.random() < 0.55 else math.exp(rng.uniform(math.log(0.48), math.log(2.1)))
    return Case(_symbols(_texts("zh" if mandarin else "en"), voice, rng), voice, speed)


def _voice_name(store: VoiceStore, rng: random.Random) -> str:
    names = [each.name for each in store.installed() if each.family == "kokoro"]
    english, mandarin = ([name for name in names if name[0] in initials] for initials in ("ab", "z"))
    family = rng.choices([english, mandarin, english + mandarin], [0.58, 0.3, 0.12])[0]
    count = rng.choices([1, 2, 3], [0.55, 0.36, 0.09])[0]
    if count == 1:
        return rng.choice(family)
    return "+".join(f"{name}.{rng.randint(1, 9)}" for name in rng.sample(family, count))


def _symbols(texts: list[str], voice: Voice, rng: random.Random) -> tuple[str, ...]:
    """Most are short: that is cheap, and the predictor is limited by how many voices it has heard."""
    kind = rng.choices(["word", "phrase", "sentence", "passage"], [0.14, 0.44, 0.40, 0.02])[0]
    if kind == "passage":
        symbols = [
            each
            for text in rng.sample(texts, rng.randint(2, 5))
            for each in (*read(text, voice).symbols, " ")
        ]
        return tuple(symbols[:-1][:_LONGEST])
    phonemes = read(rng.choice(texts), voice)
    if kind == "sentence":
        return phonemes.symbols
    return some_words(phonemes, 1 if kind == "word" else rng.randint(2, 5), rng)


def some_words(phonemes: Phonemes, count: int, rng: random.Random) -> tuple[str, ...]:
    """Up to `count` words in a row, with any ending."""
    count = min(count, len(phonemes.words))
    words = phonemes.words[rng.randint(0, len(phonemes.words) - count) :][:count]
    return (*phonemes.symbols[words[0].start : words[-1].end], *rng.choice(_ENDINGS))


def read(text: str, voice: Voice) -> Phonemes:
    assert voice.alphabet is not None
    return phonemize(spoken_form(Sentence(text), None).spans, voice.alphabet)


@cache
def _texts(language: str) -> list[str]:
    return (Path(__file__).parent / "texts" / f"{language}.txt").read_text("utf-8").splitlines()
