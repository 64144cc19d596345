"""How loud each voice is, so that all can be brought to one level."""

import contextlib
import json
import threading
from collections.abc import Sequence
from pathlib import Path

from edge_tts.audio.samples import STANDARD_LEVEL, Samples, speech_level
from edge_tts.families.voice import Voice
from edge_tts.files import read_versioned, write_atomic
from edge_tts.text.languages import phrases_for

_VERSION = 1
_GAINS = (0.2, 8.0)
_REMEMBERED = 256


def level_texts(voice: Voice) -> Sequence[str]:
    return phrases_for(voice.languages[0]).short[: voice.model.family.level_sentences]


class Levels:
    """A voice is measured once and remembered, so that it is as loud after a restart as before."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "levels.json"
        self._lock = threading.Lock()
        saved = read_versioned(self._path, _VERSION, "levels").items()
        self._levels = {name: level for name, level in saved if isinstance(level, float) and level > 0}

    def knows(self, voice: Voice) -> bool:
        return voice.fingerprint in self._levels

    def of(self, voice: Voice) -> float | None:
        return self._levels.get(voice.fingerprint)

    def gain(self, voice: Voice) -> float:
        """What brings the voice to the standard level; 1 until it has been measured."""
        low, high = _GAINS
        return min(max(STANDARD_LEVEL / self._levels.get(voice.fingerprint, STANDARD_LEVEL), low), high)

    def learn(self, voice: Voice, samples: Samples) -> None:
        level = speech_level(samples, voice.model.sample_rate) or STANDARD_LEVEL
        with self._lock, contextlib.suppress(OSError):
            self._levels = dict([*self._levels.items(), (voice.fingerprint, level)][-_REMEMBERED:])
            document = {"version": _VERSION, "levels": self._levels}
            write_atomic(self._path, json.dumps(document).encode(), durable=False)
