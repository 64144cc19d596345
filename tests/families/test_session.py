import os
import threading
from pathlib import Path

import numpy as np
import pytest

from edge_tts.errors import AbortedError, ModelError
from edge_tts.families.session import Abort, Session, pinned
from edge_tts.graph.edit import Graph, Port, save_graph
from tests.support.engines import make_profile

ALLOWED = os.sched_getaffinity(0)


@pytest.fixture
def negation(tmp_path):
    graph = Graph({"x": Port(shape=(None,))})
    graph.outputs = [graph.add("Neg", "x")]
    save_graph(graph, tmp_path / "negation.onnx")
    return tmp_path / "negation.onnx"


def test_its_threads_keep_to_the_profiles_cpus_and_the_caller_is_set_free(negation):
    before, cpu = set(Path("/proc/self/task").iterdir()), max(ALLOWED)
    session = Session(negation, make_profile(threads=3, cpus=(cpu,)))
    started = set(Path("/proc/self/task").iterdir()) - before
    assert [os.sched_getaffinity(int(task.name)) for task in started] == [{cpu}, {cpu}]
    assert session.run({"x": np.ones(2, np.float32)}, Abort())[0].tolist() == [-1, -1]
    assert os.sched_getaffinity(threading.get_native_id()) == ALLOWED


def test_cpus_that_are_gone_are_ignored():
    with pinned([100_000]):
        assert os.sched_getaffinity(0) == ALLOWED
    with pinned([100_000, min(ALLOWED)]):
        assert os.sched_getaffinity(0) == {min(ALLOWED)}


def test_an_abort_lasts_until_it_is_cleared(negation):
    session, abort, inputs = Session(negation, make_profile()), Abort(), {"x": np.ones(1, np.float32)}
    abort.set()
    with pytest.raises(AbortedError):
        session.run(inputs, abort)
    abort.clear()
    assert session.run(inputs, abort)[0] == -1


def test_failures_name_the_file(negation):
    with pytest.raises(ModelError, match=r"negation\.onnx failed to run"):
        Session(negation, make_profile()).run({"x": np.ones(1, np.int8)}, Abort())
    negation.write_bytes(b"not a model")
    with pytest.raises(ModelError, match=r"Cannot load .*negation\.onnx"):
        Session(negation, make_profile())
