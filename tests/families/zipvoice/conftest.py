import pytest

from edge_tts.cli.main import main
from tests.support.tiny_zipvoice import TRANSCRIPT, write_recording


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def add(tmp_path, models):
    """Runs `edgetts voices add`, and returns its exit status."""

    def run(name="mum", clip=None, transcript=TRANSCRIPT, *more):
        clip = clip or write_recording(tmp_path / "clip.wav")
        return main(["voices", "add", *more, "--", name, str(clip), transcript])

    return run
