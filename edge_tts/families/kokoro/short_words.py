"""Lone Mandarin syllables, which Kokoro garbles because it was trained on sentences.

They are said after a carrier phrase. Its last tone is held until it fades, and the audio starts there.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from edge_tts.families.kokoro.alphabets import KokoroAlphabet
from edge_tts.families.voice import Voice

HELD_PAIRS = 20  # the Mandarin voices do not pause at a full stop
_MOST_SYLLABLES = 2
_PACE = 0.85  # a word on its own is said more slowly than in a sentence
_ENDINGS = ".!?"


@dataclass(frozen=True)
class Carried:
    before: str  # ends with the held tone, a full stop and a space
    after: str
    speed: float


def carried(symbols: Sequence[str], voice: Voice, speed: float) -> Carried | None:
    """What to say around `symbols`, if they are one or two syllables of Mandarin."""
    alphabet, text = voice.alphabet, "".join(symbols)
    assert isinstance(alphabet, KokoroAlphabet)
    # A neutral tone has no mark, but neither has it the stress that an English word would.
    mandarin = "zh" in voice.languages and (voice.languages[0] == "zh" or set(text) & set(alphabet.tones))
    if not mandarin or "ˈ" in text or not 0 < len(re.findall(alphabet.syllable, text)) <= _MOST_SYLLABLES:
        return None
    # At twice the speed, too little of a syllable would be left to tell which it is.
    return Carried(
        f"{alphabet.carrier}. ", "" if text[-1] in _ENDINGS else ".", _PACE * min(speed, speed**0.5)
    )
