"""Runs the published graph, a whole clause at a time. It suits any Kokoro export."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edge_tts.errors import ModelError
from edge_tts.families.engine import Utterance
from edge_tts.families.kokoro.inputs import model_inputs
from edge_tts.families.kokoro.silence import (
    FRAME,
    after_carrier,
    speech_by_energy,
    speech_by_level,
    symbol_edges,
)
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Model, Voice
from edge_tts.profile.types import Profile

_SPEED_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}


class ExactEngine:
    def __init__(self, folder: Path, model: Model, profile: Profile) -> None:
        self._session = Session(folder / "whole.onnx", profile)
        inputs = self._session.input_types
        tokens = "input_ids" if "input_ids" in inputs else "tokens"
        if set(inputs) - {"least"} != {tokens, "style", "speed"} or inputs["speed"] not in _SPEED_TYPES:
            raise ModelError(
                f"{model.files['model']} is not a Kokoro model: it takes {', '.join(inputs)}, "
                "where Kokoro takes input_ids (or tokens), style and speed."
            )

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        types = self._session.input_types
        tokens, inputs = model_inputs(symbols, voice, speed, may_carry="least" in types)
        if not tokens.count:
            return Utterance(iter(()), 0, np.zeros_like(tokens.edges))
        inputs["tokens"] = inputs["input_ids"]
        inputs["speed"] = inputs["speed"].astype(_SPEED_TYPES[types["speed"]])
        shown = {name: each.ravel() for name, each in self._session.run_by_name(inputs, abort).items()}
        whole = shown[self._session.output_names[0]]
        if (energy := shown.get("shown_energy")) is None:
            speech = speech_by_level(whole)
        else:
            speech = speech_by_energy(energy)
            if tokens.carrier:
                speech = after_carrier(speech, energy, shown["shown_durations"], tokens.carrier)
        samples = whole[speech.start * FRAME : speech.stop * FRAME].copy()
        edges = None
        if "shown_durations" in shown:
            edges = symbol_edges(tokens.edges, shown["shown_durations"], len(whole), speech)
        return Utterance(iter([samples] if len(samples) else []), len(samples), edges)
