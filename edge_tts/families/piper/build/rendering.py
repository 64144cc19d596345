"""Drives the prepared graphs. The engine speaks with this very code, and the build checks its cut with it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.families.piper.build.plan import FEATURES, LATENT, Plan

Inputs = Mapping[str, NDArray[Any]]
Outputs = Sequence[NDArray[Any]]


def voice_inputs(ids: NDArray[np.int64], scales: Sequence[float], speaker: int) -> Inputs:
    """All that a voice or its encoder may ask for."""
    return {
        "input": ids[None],
        "input_lengths": np.array([len(ids)], np.int64),
        "scales": np.array(scales, np.float32),
        "sid": np.array([speaker], np.int64),
    }


class Prior:
    """The encoder's outputs, from which the latent is drawn frame by frame."""

    def __init__(self, encoded: Outputs, noise_scale: float, seed: int | None = None) -> None:
        durations, mean, log_deviation, *speaker_terms = encoded
        self.speaker_terms = [term.reshape(1, -1) for term in speaker_terms]
        self.frame_edges = np.concatenate([[0], np.cumsum(durations.ravel().astype(np.int64))])  # of each id
        self.frames = int(self.frame_edges[-1])
        self._mean = mean[0]
        self._deviation = np.exp(log_deviation[0]) * np.float32(noise_scale)
        self._random = np.random.default_rng(seed)

    def draw(self, start: int, end: int) -> NDArray[np.float32]:
        ids = np.searchsorted(self.frame_edges, np.arange(start, end), side="right") - 1
        mean = self._mean[ids]
        latent: NDArray[np.float32] = mean + self._deviation[ids] * self._random.standard_normal(
            mean.shape, np.float32
        )
        return latent


class Rendering:
    """One utterance's way through the trunk and the tiles. Ask for its windows in order."""

    def __init__(
        self,
        plan: Plan,
        prior: Prior,
        run_trunk: Callable[[Inputs], Outputs],
        run_tiles: Callable[[Sequence[Inputs]], Sequence[Outputs]],
    ) -> None:
        self._plan, self._prior, self._run_trunk, self._run_tiles = plan, prior, run_trunk, run_tiles
        self._carried = {name: np.zeros(shape, np.float32) for name, shape in plan.states.items()}
        self._carried.update(zip(plan.speaker_terms, prior.speaker_terms, strict=True))
        self._frames_fed = 0
        self._features = np.zeros((0, 0), np.float32)
        self._first_row = 0  # of those in `_features`

    def window(self, start: int, end: int, tiles: int) -> NDArray[np.float32]:
        """The samples of frames `start` to `end`, made as that many tiles."""
        plan = self._plan
        self._feed(min(end + plan.lookahead_frames, self._prior.frames))
        edges = np.linspace(start * plan.rows_per_frame, end * plan.rows_per_frame, tiles + 1).astype(int)
        # A margin stops at the utterance's ends, where the convolutions' own padding is what is wanted.
        spans = [
            (max(0, low - plan.margin_rows), low, high) for low, high in pairwise(edges - self._first_row)
        ]
        made = self._run_tiles(
            [{FEATURES: self._features[at : high + plan.margin_rows]} for at, _, high in spans]
        )
        spent = max(0, spans[-1][2] - plan.margin_rows)
        self._features, self._first_row = self._features[spent:], self._first_row + spent
        return np.concatenate(
            [
                outputs[0].ravel()[(low - at) * plan.samples_per_row : (high - at) * plan.samples_per_row]
                for outputs, (at, low, high) in zip(made, spans, strict=True)
            ]
        )

    def _feed(self, frames: int) -> None:
        if frames == self._frames_fed:
            return
        first = self._frames_fed == 0
        features, *states = self._run_trunk(
            {
                LATENT: self._prior.draw(self._frames_fed, frames),
                "first": np.array([first], np.int64),
                "last": np.array([frames == self._prior.frames], np.int64),
                **self._carried,
            }
        )
        self._carried.update(zip(self._plan.states, states, strict=True))
        self._features = features if first else np.concatenate([self._features, features])
        self._frames_fed = frames
