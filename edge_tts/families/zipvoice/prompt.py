"""What the model is shown of a voice before each piece of text: the clip's features and its tokens."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_tts.audio.samples import from_pcm16
from edge_tts.errors import VoiceError
from edge_tts.families.voice import Voice
from edge_tts.families.zipvoice.alphabet import token_ids
from edge_tts.families.zipvoice.clip import Clip
from edge_tts.families.zipvoice.spectra import features_of
from edge_tts.text.alphabet import Alphabet
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Phonemes
from edge_tts.text.whole import read_sentences

_LEAST_RMS = 0.1  # a quieter clip is raised to it, and a louder one is left alone
_FRAMES_PER_TOKEN = (2, 47)  # wider than what `voices add` accepts


@dataclass(frozen=True)
class Prompt:
    features: NDArray[np.float32]
    tokens: list[int]

    @property
    def frames_per_token(self) -> float:
        """The model has no durations: any text is spoken at the clip's pace."""
        return len(self.features) / len(self.tokens)


@functools.lru_cache(maxsize=8)
def prompt_of(voice: Voice) -> Prompt:
    clip: Clip = voice.data
    assert voice.alphabet is not None
    samples = from_pcm16(clip.pcm)
    if 0 < (rms := float(np.sqrt(np.mean(samples**2)))) < _LEAST_RMS:
        samples *= np.float32(_LEAST_RMS / rms)
    symbols = read_transcript(clip.transcript, voice.alphabet).symbols
    prompt = Prompt(features_of(samples), token_ids(symbols, voice.model.symbol_ids))
    if not _FRAMES_PER_TOKEN[0] <= prompt.frames_per_token <= _FRAMES_PER_TOKEN[1]:  # it has been edited
        raise VoiceError(
            f"The transcript of {voice.name} does not fit its clip. "
            f"Write exactly what is said in {voice.name}.txt, beside the clip."
        )
    return prompt


def read_transcript(transcript: str, alphabet: Alphabet) -> Phonemes:
    """By the rules that read any other text, so that it may hold digits."""
    symbols: list[str] = []
    missed: list[str] = []
    for _, _, spoken in read_sentences(transcript, None):
        phonemes = phonemize(spoken.spans, alphabet)
        symbols += [" "] * bool(symbols and phonemes.symbols) + list(phonemes.symbols)
        missed += [*spoken.unpronounced, *phonemes.unpronounced]
    return Phonemes(tuple(symbols), unpronounced=tuple(missed))
