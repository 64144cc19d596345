"""Runs a graph that has Piper's inputs and an unfamiliar inside: as published, a whole piece at a time."""

from collections.abc import Sequence

from edge_tts.families.engine import Utterance
from edge_tts.families.piper.build.rendering import voice_inputs
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.families.piper.padding import trimmed
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Model, Voice
from edge_tts.profile.types import Profile


class UncutEngine:
    def __init__(self, model: Model, profile: Profile) -> None:
        self._session = Session(model.files["model"], profile, keep_memory=False)

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        ids, edges = symbol_ids(symbols, voice.model)
        inputs = voice_inputs(ids, scales(voice.model, speed), voice.data or 0)
        samples = self._session.run(inputs, abort)[0].ravel()
        evenly = edges * len(samples) // len(ids)  # it does not tell its durations
        return trimmed(iter([samples]), len(samples), symbols, evenly, voice.model.sample_rate)
