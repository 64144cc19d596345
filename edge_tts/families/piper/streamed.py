"""Speaks with a cut voice: the encoder once, then the trunk and the tiles window by window."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.families.engine import Utterance
from edge_tts.families.piper.build.plan import ENCODER, TILE, TRUNK, Plan
from edge_tts.families.piper.build.rendering import Inputs, Outputs, Prior, Rendering, voice_inputs
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.families.piper.padding import trimmed
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.families.windows import window_spans
from edge_tts.profile.types import Profile

# The first window's speech, after the leading silence. Small windows are dear, so a slow board needs more.
_FIRST_FRAMES_BY_REAL_TIME_FACTOR = ((0.15, 0.5), (8, 24))
_MIN_TILE_FRAMES = 3  # below this a tile is mostly margin
_MAX_TILE_FRAMES = 32  # beyond this it only takes more memory


class StreamedEngine:
    def __init__(self, folder: Path, plan: Plan, profile: Profile) -> None:
        self._plan, self._profile = plan, profile
        self._encoder = Session(folder / ENCODER, profile, keep_memory=False)
        self._trunk = Session(folder / TRUNK, profile)
        # The last stages are too narrow to share out within an operator, so each thread makes whole tiles.
        self._tile = Session(folder / TILE, replace(profile, threads=1))
        self._helpers = ThreadPoolExecutor(max(1, profile.threads - 1), thread_name_prefix="piper-tile")

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        ids, id_edges = symbol_ids(symbols, voice.model)
        noise_scale, *_ = settings = scales(voice.model, speed)
        inputs = voice_inputs(ids, settings, voice.data or 0)
        prior = Prior(self._encoder.run(inputs, abort), noise_scale)
        edges, hop = prior.frame_edges[id_edges], self._plan.samples_per_frame
        first = edges[0] + np.interp(self._profile.real_time_factor, *_FIRST_FRAMES_BY_REAL_TIME_FACTOR)
        windows = self._windows(prior, int(first), abort)
        return trimmed(windows, prior.frames * hop, symbols, edges * hop, voice.model.sample_rate)

    def _windows(self, prior: Prior, first: int, abort: Abort) -> Iterator[Samples]:
        run_trunk, run_tiles = partial(self._trunk.run, abort=abort), partial(self._run_tiles, abort=abort)
        rendering = Rendering(self._plan, prior, run_trunk, run_tiles)
        for start, end in window_spans(prior.frames, first, self._profile):
            sharers = max(1, min(self._profile.threads, (end - start) // _MIN_TILE_FRAMES))
            rounds = -(-(end - start) // (sharers * _MAX_TILE_FRAMES))
            yield rendering.window(start, end, tiles=sharers * rounds)

    def _run_tiles(self, tiles: Sequence[Inputs], abort: Abort) -> list[Outputs]:
        own = -(-len(tiles) // self._profile.threads)
        shared = [self._helpers.submit(self._tile.run, tile, abort) for tile in tiles[own:]]
        try:
            made = [self._tile.run(tile, abort) for tile in tiles[:own]]
            return made + list(map(Future.result, shared))
        finally:
            wait(shared)  # when a step has ended, even by an abort, the cores are free
            shared.clear()  # a future's error leads back to this frame, and that cycle would keep the audio
