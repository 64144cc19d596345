import pytest

from edge_tts.cli.main import main
from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families import family_named
from edge_tts.families.piper.family import Piper
from edge_tts.profile.choose import choose_profile
from edge_tts.profile.measurements import Measurements
from edge_tts.tuning import search
from edge_tts.tuning.trial import Trial
from edge_tts.voices.store import VoiceStore
from hwprobe import probe
from tests.support.boards import write_board


def test_finds_what_the_estimates_would_miss(tiny_models, tmp_path, monkeypatch):
    """On this made-up board only int8 keeps up, and it is fastest on two of the four cores."""
    monkeypatch.setattr(Piper, "prepare", lambda _, model, profile: None)
    hardware, voice = probe(write_board("pi5", tmp_path)), VoiceStore(tiny_models).voice("en_US-tiny-low")
    variants = family_named("piper").profile_data.variants

    def trial(config, voice_name, seconds):
        way = config.profile
        factor = (0.6 if variants[way.variant].precision == "int8" else 1.2) * (
            0.8 if way.threads == 2 else 1
        )
        return Trial(None, 0, factor / 4, factor, 1)

    monkeypatch.setattr(search, "run_trial", trial)
    measured = search.Search(load_config(), hardware, voice, 60).run()
    best = choose_profile(hardware, voice.model, ProfileConfig(), measured)
    assert {row.variant for row in measured} == set(variants)
    assert (best.variant.precision, best.threads) == ("int8", 2)
    assert len(search.Search(load_config(), hardware, voice, 0).run()) == 1


def test_fp16_is_not_tried_on_a_core_without_it(tiny_models, tmp_path, monkeypatch):
    monkeypatch.setattr(Piper, "prepare", lambda _, model, profile: None)
    hardware, voice = probe(write_board("pi4", tmp_path)), VoiceStore(tiny_models).voice("en_US-tiny-low")
    monkeypatch.setattr(search, "run_trial", lambda *_: Trial(None, 0, 0.1, 0.4, 1))
    measured = search.Search(load_config(), hardware, voice, 60).run()
    assert {row.variant for row in measured} == {"exact", "int8"}


def test_tune_refuses_an_unwritable_state_folder_before_it_measures(
    tiny_models, tmp_path, monkeypatch, capsys
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    monkeypatch.setenv("EDGETTS_STATE_DIR", str(tmp_path / "file/state"))
    monkeypatch.setattr(search.Search, "run", lambda self: pytest.fail("it measured"))
    assert main(["tune"]) == 1
    assert capsys.readouterr().err.startswith(
        f"edgetts: Cannot save {tmp_path}/file/state/tuning.json: Not a dir"
    )


def test_the_check_of_the_state_folder_leaves_nothing_in_it(tmp_path):
    Measurements(tmp_path / "state", probe(), "1").check_writable()
    assert list((tmp_path / "state").iterdir()) == []
