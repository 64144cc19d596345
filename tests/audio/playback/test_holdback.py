import types

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.audio.playback.holdback import MARGIN, HoldBack
from edge_tts.families.windows import window_spans
from edge_tts.synthesis.types import Chunk
from edge_tts.text.types import Sentence
from tests.support.home import Home

RATE = 100  # one sample a frame


def play(frames, first, largest, speed):
    """When the clause begins, and the earliest that it could without a gap."""
    profile = types.SimpleNamespace(window_frames=largest, real_time_factor=speed)
    holdback, began, earliest = HoldBack(), None, 0.0
    for start, end in window_spans(frames, first, profile):
        made_at = speed * end / RATE
        earliest = max(earliest, made_at - start / RATE)
        chunk = Chunk(np.zeros(end - start, np.float32), RATE, 0, Sentence(""), (frames - end) / RATE)
        if holdback.offer(chunk, 0, speed * MARGIN) and began is None:
            began = made_at
    assert holdback.release() == []
    return began, earliest


@given(st.integers(30, 900), st.integers(8, 24), st.integers(24, 128), st.floats(0.02, 4))
def test_a_clause_never_starts_too_early(frames, first, largest, speed):
    began, earliest = play(frames, first, largest, speed)
    assert began >= earliest - 1e-9


def test_a_fast_board_holds_nothing_and_a_slow_one_not_everything():
    assert play(500, 16, 64, 0.6)[0] == 0.6 * 16 / RATE
    began, earliest = play(500, 16, 32, 1.3)
    assert earliest <= began < 0.6 * 1.3 * 500 / RATE


_SLOW_BOARD = """
import dataclasses, time
from edge_tts.synthesis.job import Job
Job.real_time_factor = 2.0
whole_clauses = Job.__aiter__
async def windows(job):
    import asyncio
    async for chunk in whole_clauses(job):
        step = len(chunk.samples) if chunk.is_pause else chunk.sample_rate // 10
        for at in range(0, len(chunk.samples), step):
            part, left = chunk.samples[at : at + step], max(0, len(chunk.samples) - at - step)
            await asyncio.sleep(0 if chunk.is_pause else 1.6 * len(part) / chunk.sample_rate)
            yield dataclasses.replace(chunk, samples=part, clause_remaining_s=left / chunk.sample_rate)
Job.__aiter__ = windows
"""


def test_slow_synthesis_pauses_only_between_clauses(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"audio.buffer_ms": 200}, prelude=_SLOW_BOARD) as home:
        assert home.speak("One two three. Four five six seven.")["state"] == "finished"
        # By position in the stream, which a loaded machine cannot disturb.
        gaps = np.diff(np.flatnonzero(np.abs(home.card.samples()) > 0.003)) / 16000
        assert len(gaps[gaps > 0.005]) == 1
        assert gaps.max() > 0.32
