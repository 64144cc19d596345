"""Runs the slimmed prosody model and decoder on a whole piece, and then the head in windows."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.engine import Utterance
from edge_tts.families.kokoro.build.light.filters import HOP
from edge_tts.families.kokoro.light.inputs import LOWEST_HZ, condition, curves, decoder_inputs, pitch_track
from edge_tts.families.kokoro.light.vocoder import FRAMES_AFTER, FRAMES_BEFORE, vocode
from edge_tts.families.kokoro.prosody import Prosody, ProsodyModel
from edge_tts.families.kokoro.silence import FRAME
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.families.windows import window_spans
from edge_tts.profile.types import Profile

_FIRST_WINDOW = 24
_WINDOWS_SHARE = 0.3  # of all the work, at most
_HOPS = FRAME // HOP


class LightEngine:
    def __init__(self, folder: Path, profile: Profile) -> None:
        self._pace = dataclasses.replace(profile, real_time_factor=profile.real_time_factor * _WINDOWS_SHARE)
        self._prosody = ProsodyModel(folder, profile)
        self._decoder, self._head = (
            Session(folder / f"{name}.onnx", profile) for name in ("decoder", "head")
        )
        self._context: int = json.loads((folder / "head.json").read_bytes())["context"]

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        prosody = self._prosody.run(symbols, voice, speed, abort)
        if not prosody.speech:
            return Utterance(iter(()), 0, prosody.symbol_edges)
        audible = prosody.audible
        inputs, rows = decoder_inputs(prosody.tensors, audible)
        frames = {
            "features": self._decoder.run_by_name(inputs, abort)["features"][rows],
            "curves": curves(prosody.tensors)[audible.start : audible.stop],
        }
        return Utterance(
            self._windows(prosody, frames, abort), len(prosody.speech) * FRAME, prosody.symbol_edges
        )

    def _windows(
        self, prosody: Prosody, frames: dict[str, NDArray[Any]], abort: Abort
    ) -> Iterator[NDArray[np.float32]]:
        """Each is made from scratch, with all the frames that reach into it, so they have no seams."""
        audible, whole = prosody.audible, condition(prosody.tensors)[None]

        def widened(span: range, before: int, after: int) -> range:
            return range(max(span.start - before, audible.start), min(span.stop + after, audible.stop))

        for start, stop in window_spans(len(prosody.speech), _FIRST_WINDOW, self._pace):
            window = prosody.speech[start:stop]
            made = widened(window, FRAMES_BEFORE, FRAMES_AFTER)
            read = widened(made, self._context, self._context)
            hertz, turns = pitch_track(prosody.pitch, range(made.start * _HOPS, made.stop * _HOPS))
            inputs = {name: x[read.start - audible.start :][: len(read)] for name, x in frames.items()} | {
                "condition": whole,
                "hertz": np.maximum(hertz[HOP // 2 :: HOP, None], LOWEST_HZ),
                "start": np.array([made.start - read.start]),
                "stop": np.array([made.stop - read.start]),
            }
            samples = vocode(self._head.run_by_name(inputs, abort), hertz, turns, made.start * _HOPS)
            yield samples[(window.start - made.start) * FRAME :][: len(window) * FRAME]
