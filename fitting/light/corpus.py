"""Seeded draws of text, voice and speed from a folder of texts, for the published model to speak."""

import math
import random
import re
from collections.abc import Sequence
from pathlib import Path

from edge_tts.errors import InputError
from edge_tts.families.voice import Voice
from edge_tts.text.scripts import HAN
from edge_tts.voices.store import VoiceStore
from fitting.cases import Case, read, some_words

_LONGEST = 250
_FAVOURED_SHARE, _BLEND_SHARE = 0.4, 0.16


class Corpus:
    def __init__(self, store: VoiceStore, folder: Path, favoured: Sequence[str]) -> None:
        """The voices are the English and Mandarin ones of the model that the `favoured` voices belong to."""
        self._store, self._favoured = store, favoured
        self.model = store.voice(favoured[0]).model
        kokoro = [store.voice(each.name) for each in store.installed() if each.family == "kokoro"]
        voices = [each for each in kokoro if each.model.files["model"] == self.model.files["model"]]
        self.voices = sorted(each.name for each in voices if each.languages[0][:2] in ("en", "zh"))
        files = sorted(folder.glob("*.txt"))
        lines = [line.strip() for path in files for line in path.read_text("utf-8-sig").splitlines()]
        self._mandarin = [line for line in lines if re.search(f"[{HAN}]", line)]
        self._english = [
            line for line in lines if re.search("[a-z]", line) and not re.search(f"[{HAN}]", line)
        ]
        if not self._mandarin or not self._english:
            raise InputError(f"{folder} needs .txt files with English and Mandarin sentences, one a line.")

    def case(self, number: int) -> Case:
        rng = random.Random(number)
        voice = self._store.voice(self._voice_name(rng))
        speed = 1.0 if rng.random() < 0.7 else math.exp(rng.uniform(math.log(0.48), math.log(2.1)))
        return Case(self._symbols(voice, rng), voice, speed)

    def _voice_name(self, rng: random.Random) -> str:
        chance = rng.random()
        if chance < _FAVOURED_SHARE:
            return rng.choice(self._favoured)
        # Mandarin has fewer voices and more users for each.
        weights = [2 if name.startswith("z") else 1 for name in self.voices]
        if chance < 1 - _BLEND_SHARE:
            return rng.choices(self.voices, weights)[0]
        names = dict.fromkeys(rng.choices(self.voices, weights, k=rng.choice((2, 2, 3))))
        return (
            "+".join(f"{name}.{rng.randint(1, 9)}" for name in names) if len(names) > 1 else next(iter(names))
        )

    def _symbols(self, voice: Voice, rng: random.Random) -> tuple[str, ...]:
        mandarin = rng.random() < (0.85 if voice.languages[0] == "zh" else 0.05)
        texts, others = (self._mandarin, self._english) if mandarin else (self._english, self._mandarin)
        kind = rng.choices(["word", "phrase", "sentence", "mixed", "passage"], [13, 24, 56, 5, 2])[0]
        if kind == "passage":
            return read(" ".join(rng.choices(texts, k=rng.randint(2, 5))), voice).symbols[:_LONGEST]
        phonemes = read(rng.choice(texts), voice)
        if kind == "sentence":
            return phonemes.symbols[:_LONGEST]
        words = some_words(phonemes, 1 if kind == "word" else rng.randint(2, 6), rng)
        if kind == "mixed":
            return (*words, " ", *some_words(read(rng.choice(others), voice), rng.randint(1, 3), rng))
        return words
