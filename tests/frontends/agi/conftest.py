import functools

import pytest

from edge_tts.families.piper.family import Piper
from tests.support.agi import AgiCall
from tests.support.broker import free_port
from tests.support.listeners import Listeners, write_voices
from tests.support.runtimes import GatedEngine


def with_agi(folder, models, settings=None):
    port, spool = free_port(), folder / "spool"
    agi = {"agi.listen": f"127.0.0.1:{port}", "agi.spool_dir": spool, "voice.default": "en_US-tiny-low"}
    listeners = Listeners(folder, models, agi | (settings or {}))
    listeners.agi_port, listeners.spool, listeners.call = port, spool, functools.partial(AgiCall, port)
    return listeners


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    write_voices(models := tmp_path_factory.mktemp("voices"))
    with with_agi(tmp_path_factory.mktemp("served"), models) as listeners:
        yield listeners


@pytest.fixture
def configured(tmp_path, tiny_models):
    return functools.partial(with_agi, tmp_path, tiny_models)


@pytest.fixture
def gated(configured, monkeypatch):
    """Its `engine` makes a window only when the test allows it."""
    engine = GatedEngine()
    monkeypatch.setattr(Piper, "load", lambda _, model, profile: engine)
    engine.allow(1000)  # for warming
    with configured() as listeners:
        engine.__init__()
        listeners.engine = engine
        yield listeners
