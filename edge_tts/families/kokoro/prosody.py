"""The first step of every cut path: from symbols to timing, pitch and energy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.kokoro.inputs import model_inputs
from edge_tts.families.kokoro.silence import FRAME, after_carrier, speech_by_energy, symbol_edges
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.profile.types import Profile


@dataclass(frozen=True)
class Prosody:
    tensors: dict[str, NDArray[np.float32]]  # the graph's outputs, by name
    frames: int  # with the padding silence
    audible: range
    speech: range  # the same, unless a carrier phrase is cut off
    symbol_edges: NDArray[np.int64]

    @property
    def pitch(self) -> NDArray[np.float32]:
        return self.tensors["pitch"].ravel()


class ProsodyModel:
    def __init__(self, folder: Path, profile: Profile) -> None:
        self._session = Session(folder / "prosody.onnx", profile)

    def run(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Prosody:
        tokens, inputs = model_inputs(symbols, voice, speed)
        if not tokens.count:
            return Prosody({}, 0, range(0), range(0), np.zeros_like(tokens.edges))
        tensors = self._session.run_by_name(inputs, abort)
        energy, durations = tensors["energy"].ravel(), tensors["durations"].ravel()
        audible = speech_by_energy(energy)
        speech = after_carrier(audible, energy, durations, tokens.carrier)
        edges = symbol_edges(tokens.edges, durations, len(energy) * FRAME, speech)
        return Prosody(tensors, len(energy), audible, speech, edges)
