"""Streams the generator in windows, with the statistics of the whole utterance predicted beforehand."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.engine import Utterance
from edge_tts.families.kokoro.measured import MeasuredPath
from edge_tts.families.kokoro.prosody import Prosody, ProsodyModel
from edge_tts.families.kokoro.silence import FRAME, thinned
from edge_tts.families.kokoro.source import Source, SourceWeights
from edge_tts.families.kokoro.summary import summarize
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.families.windows import window_spans
from edge_tts.profile.types import Profile

_log = logging.getLogger(__name__)

_GRAPHS = ("decoder", "predictor", "generator", "measuring")
_FIRST_WINDOW = 12
_SHORT_FRAMES = 100
_SHORT_DOUBT = 0.5  # measuring so few frames costs little, so it is chosen more readily
_CONTEXT = 2  # frames of padding silence rendered on each side and dropped; more change less than 0.01 dB


class StreamedEngine:
    def __init__(self, common: Path, variant: Path, profile: Profile) -> None:
        """A graph in the `variant` folder takes the place of the one in `common`."""
        own = {name for name in _GRAPHS if (variant / f"{name}.onnx").exists()}
        sessions = {
            name: Session((variant if name in own else common) / f"{name}.onnx", profile) for name in _GRAPHS
        }

        def float_session(name: str) -> Session:
            return Session(common / f"{name}.onnx", profile) if name in own else sessions[name]

        self._profile = profile
        self._prosody = ProsodyModel(common, profile)
        self._decoder, self._predictor, self._generator, self._measuring = sessions.values()
        layout = json.loads((variant / "generator.json").read_bytes())
        self._lookahead: int = layout["lookahead"]
        self._first_states = {name: np.zeros(shape, np.float32) for name, shape in layout["states"].items()}
        with np.load(common / "source.npz") as arrays:
            self._source = SourceWeights(**arrays)
        self._measured = MeasuredPath(self._prosody, self._source, float_session)

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        prosody = self._prosody.run(symbols, voice, speed, abort)
        if not prosody.speech:
            return Utterance(iter(()), 0, prosody.symbol_edges)
        known = prosody.tensors | self._decoder.run_by_name(prosody.tensors, abort)
        known["summary"] = np.concatenate([*summarize(known).values()], dtype=np.float32)[None]
        known["frames"] = np.array([[prosody.frames]], np.float32)
        affines = self._predictor.run_by_name(known, abort)
        doubt = affines.pop("doubt").item()
        if len(prosody.audible) <= _SHORT_FRAMES and not doubt <= _SHORT_DOUBT:
            windows = self._at_once(prosody, known, abort)
        elif doubt <= 1:
            windows = self._windows(prosody, known["features"], affines, abort)
        else:
            _log.debug("Taking the exact path: the predictor's doubt is %.1f times its limit.", doubt)
            return self.begin_exact(symbols, voice, speed, abort)
        return Utterance(windows, len(prosody.speech) * FRAME, prosody.symbol_edges)

    def begin_exact(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        """As `begin`, with nothing predicted or quantised."""
        return self._measured.begin(symbols, voice, speed, abort)

    def _windows(
        self, prosody: Prosody, features: NDArray[np.float32], affines: dict[str, NDArray[Any]], abort: Abort
    ) -> Iterator[NDArray[np.float32]]:
        speech, source, states = prosody.speech, Source(self._source, prosody.pitch), self._first_states
        start, stop = max(speech.start - _CONTEXT, 0), min(speech.stop + _CONTEXT, prosody.frames)
        fed, made = start, start * FRAME
        for _, wanted in window_spans(len(speech), _FIRST_WINDOW, self._profile):
            end = min(speech.start + wanted + self._lookahead, stop)
            inputs: dict[str, NDArray[Any]] = {
                "features": features[fed:end],
                "source": source.frames(fed, end),
                "first": np.array([fed == start], np.int64),
                "last": np.array([end == stop], np.int64),
            }
            samples, *carried = self._generator.run(inputs | affines | states, abort)
            yield samples.ravel()[max(speech.start * FRAME - made, 0) : speech.stop * FRAME - made]
            if end == stop:
                return
            fed, made, states = end, made + samples.size, dict(zip(states, carried, strict=True))

    def _at_once(
        self, prosody: Prosody, known: dict[str, NDArray[Any]], abort: Abort
    ) -> Iterator[NDArray[np.float32]]:
        """A word or two, whose statistics are the hardest to predict and the cheapest to measure."""
        frames, shares = thinned(prosody.audible, prosody.frames)
        source = Source(self._source, prosody.pitch).frames(0, prosody.frames)
        inputs = {"features": known["features"][frames], "source": source[frames], "shares": shares[None]}
        samples = self._measuring.run_by_name(known | inputs, abort)["samples"].reshape(-1, FRAME)
        yield samples[np.isin(frames, prosody.speech)].ravel()
