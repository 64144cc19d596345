import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from edge_tts.errors import ModelError
from edge_tts.synthesis.engine_pool import EnginePool
from tests.support.engines import make_profile
from tests.support.runtimes import loaded_models, wait_until

PROFILE = make_profile()  # needs 100 MB


class Model(NamedTuple):
    name: str
    family = SimpleNamespace(load=None)


SLOW, QUICK, OTHER = Model("slow"), Model("quick"), Model("other")


class Loader:
    """The slow model's graph is built until the test says that it is done."""

    def __init__(self, threads):
        self.begun = []
        self.built = threading.Event()
        self.failures = []
        self._threads = threads

    def __call__(self, model, profile):
        self.begun.append(model.name)
        if model == SLOW:
            self.built.wait()
            if self.failures:
                raise self.failures.pop()
        return SimpleNamespace(begin=model.name)

    def start(self, pool, model):
        """Returns once that load is under way, waiting or over."""
        before = len(self.begun) + len(pool._changed._waiters)
        load = self._threads.submit(pool.load, model, PROFILE)
        wait_until(lambda: len(self.begun) + len(pool._changed._waiters) > before)
        return load


@pytest.fixture
def loader(monkeypatch):
    with ThreadPoolExecutor(4) as threads:
        monkeypatch.setattr(Model.family, "load", loader := Loader(threads))
        yield loader
        loader.built.set()


def test_another_voice_loads_while_a_graph_is_built(loader):
    pool = EnginePool(200)
    slow = loader.start(pool, SLOW)
    assert loader.start(pool, QUICK).result(30) == "quick"
    assert loader.start(pool, OTHER).result(30) == "other"
    assert loaded_models(pool) == ("other (exact)",)  # half of the memory is set aside
    loader.built.set()
    assert slow.result(30) == "slow"
    assert loaded_models(pool) == ("other (exact)", "slow (exact)")


def test_without_memory_for_both_the_second_waits(loader):
    pool = EnginePool(199)
    loads = [loader.start(pool, SLOW), loader.start(pool, QUICK)]
    assert loader.begun == ["slow"]
    loader.built.set()
    assert [load.result(30) for load in loads] == ["slow", "quick"]
    assert loaded_models(pool) == ("quick (exact)",)


def test_requests_for_one_engine_share_its_load(loader):
    pool = EnginePool(1000)
    loads = [loader.start(pool, SLOW) for _ in range(3)]
    loader.built.set()
    assert [load.result(30) for load in loads] == ["slow"] * 3
    assert loader.begun == ["slow"]


def test_a_failed_load_gives_its_place_to_the_next(loader):
    pool = EnginePool(100)
    loader.failures.append(ModelError("cut short"))
    first, second = loader.start(pool, SLOW), loader.start(pool, SLOW)
    loader.built.set()
    assert isinstance(first.exception(30), ModelError)
    assert second.result(30) == "slow"
