import dataclasses

import pytest

from edge_tts.config import load_config
from edge_tts.families import family_named
from edge_tts.profile.measurements import Measurement
from edge_tts.synthesis.runtime import Runtime
from edge_tts.tuning.parallel import Layout, candidates, layout_for, measure, tune_layout
from hwprobe import probe


@pytest.fixture
def board(tiny_models):
    runtimes = []

    def make(cores=4, **keys):
        hardware = dataclasses.replace(probe(), usable_cores=tuple(range(cores)), cpu_quota=None, clusters=())
        overrides = {name.replace("__", "."): value for name, value in keys.items()}
        config = load_config(None, {"models.dir": tiny_models, "models.memory_mb": 4000, **overrides})
        runtimes.append(Runtime(config, hardware=hardware))
        return runtimes[-1], runtimes[-1].selector.named("en_US-tiny-low")

    yield make
    for runtime in runtimes:
        runtime.close()


def test_candidates_fit_the_cores_and_the_memory(board):
    assert candidates(*board()) == [Layout(1, 4), Layout(2, 2), Layout(4, 1)]
    room_for_one = family_named("piper").profile_data.variants["exact"].memory_mb + 1
    assert candidates(*board(models__memory_mb=room_for_one)) == [Layout(1, 4)]
    assert layout_for(*board(profile__threads=3)) == Layout(1, 3)


def test_the_winner_is_remembered_for_this_hardware_only(board, monkeypatch):
    def trial(runtime, voice, layout, seconds):
        return Measurement("exact", layout.threads, 32, 0.1, {1: 0.5, 2: 0.3, 4: 0.295}[layout.workers])

    monkeypatch.setattr("edge_tts.tuning.parallel.measure", trial)
    rows = tune_layout(*board(), seconds=15)
    assert [row["chosen"] for row in rows] == [False, True, False]  # a tie goes to fewer workers
    assert layout_for(*board()) == Layout(2, 2)
    assert layout_for(*board(cores=2)) == Layout(2, 1)


def test_a_real_trial(board):
    result = measure(*board(), Layout(2, 1), seconds=0.05)
    assert (result.variant, result.threads) == ("exact", 1)
    assert result.real_time_factor > 0
