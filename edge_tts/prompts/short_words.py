"""One-word prompts, which models garble because they were trained on sentences.

A full stop is enough for English. Kokoro gives a lone Mandarin syllable stray vowels, so it
says the word after a carrier phrase, which is then cut off by the model's own durations.
"""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.models.voice import Voice
from edge_tts.prompts.markup import has_markup
from edge_tts.synthesis.types import Chunk, Speech
from edge_tts.text.language import HAN
from edge_tts.text.types import Sentence

_CARRIER = "下一个"
_PACE = 0.85  # a word on its own is said more slowly than in a sentence
_FEW_SYLLABLES = re.compile(f"[{HAN}]{{1,2}}")
_FEW_WORDS = re.compile(rf"[{HAN}]{{1,4}}|[^\s{HAN}]+( [^\s{HAN}]+)?")
_PUNCTUATION = " .,!;:…。，！；：、"
_RINGS_ON_S = 0.07  # the carrier's last vowel lasts this far into the time of its full stop


@dataclasses.dataclass(frozen=True)
class Cue:
    """What the voice is given for a prompt."""

    speech: Speech
    text: str | list[Sentence]
    has_carrier: bool = False


def cue_for(text: str, reading: str, voice: Voice, speech: Speech) -> Cue:
    if has_markup(text):  # SSML is spoken as its author arranged it
        return Cue(speech, text)
    word = reading.strip(_PUNCTUATION)
    if voice.model.family == "kokoro" and _FEW_SYLLABLES.fullmatch(word):
        carrier = Sentence(f"{_CARRIER}。{text.strip(_PUNCTUATION)}。", rate=_PACE)
        return Cue(dataclasses.replace(speech, lang="zh", timed_words=True), [carrier], has_carrier=True)
    if text[-1].isalnum() and _FEW_WORDS.fullmatch(word):
        return Cue(speech, text + ("。" if re.match(f"[{HAN}]", text[-1]) else "."))
    return Cue(speech, text)


def without_carrier(chunks: Sequence[Chunk]) -> Samples | None:
    """None if the model does not tell where the carrier ends."""
    rate, samples = chunks[0].sample_rate, np.concatenate([chunk.samples for chunk in chunks])
    said = ""
    for word in chunks[0].words:
        if (said := said + word.text) == _CARRIER:
            return samples[round((word.end_s + _RINGS_ON_S) * rate) :]
    return None
