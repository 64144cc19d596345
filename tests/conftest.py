import logging
import os
from pathlib import Path

import pytest
from hypothesis import settings

from edge_tts.voices.pull import pull
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_piper import write_tiny_piper

REAL_MODELS = Path(__file__).parent.parent / ".cache" / "models"
REAL_VOICES = ("en_US-ljspeech-medium", "af_heart", "bf_emma", "zf_xiaoxiao", "zf_xiaobei", "zm_yunyang")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_settings_of_the_developer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("EDGETTS_")]:
            patch.delenv(name)
        _use_folders(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def _own_folders(monkeypatch, tmp_path_factory):
    _use_folders(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def _own_log_level():
    """A command that is run in this process sets it, which would hide a later test's lines."""
    yield
    logging.getLogger("edge_tts").setLevel(logging.NOTSET)


def _use_folders(patch, home):
    for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
        patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(scope="session")
def real_models():
    """The published voices, downloaded once and kept between runs."""
    store = VoiceStore(REAL_MODELS)
    installed = {info.name for info in store.installed()}
    for name in REAL_VOICES:
        if name not in installed:
            pull(store, name)
    return REAL_MODELS


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-models")
    write_tiny_piper(folder)
    return folder
