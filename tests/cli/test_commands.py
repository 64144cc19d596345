"""The commands that manage voices, the cache and tuning."""

import json
import threading
from pathlib import Path

import pytest

from edge_tts.cli.main import main
from tests.support.runtimes import runtime_for


@pytest.fixture
def edgetts(tiny_models, monkeypatch, capsys):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))

    def run(*arguments, status=0):
        assert main([str(each) for each in arguments]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def test_voices_lists_what_is_installed_first_with_licences(edgetts):
    voices = edgetts("voices", "list", "--json")
    assert (
        [voice["name"] for voice in voices if voice["installed"]] == [voices[0]["name"]] == ["en_US-tiny-low"]
    )
    assert {voice["name"]: voice["licence"] for voice in voices}["zh_CN-xiao_ya-medium"] == "non-commercial"
    assert "af_heart" in edgetts("voices")


def test_an_option_may_stand_between_an_action_and_its_names(edgetts, tmp_path, capsys):
    edgetts("voices", "bundle", "-o", tmp_path / "voices.zip", "en_US-tiny-low")
    assert (tmp_path / "voices.zip").exists()
    assert "af_hart" in edgetts("voices", "pull", "--config", "/dev/null", "af_hart", status=2)
    with pytest.raises(SystemExit):
        edgetts("voices", "pull", "--absent")
    assert "unrecognized arguments: --absent" in capsys.readouterr().err


def test_bad_input_is_one_line_and_status_2(edgetts, tmp_path):
    assert edgetts("voices", "pull", "af_hart", status=2).startswith(
        "edgetts: No voice 'af_hart' is published. Did"
    )
    assert "Cannot read" in edgetts("cache", "warm", tmp_path / "absent.txt", status=2)
    assert "Cannot read" in edgetts("cache", "--config", tmp_path / "absent.toml", status=2)


def test_cache_warm_stats_and_clear(edgetts, tmp_path, tiny_models):
    (tmp_path / "list.txt").write_text("The {hall|kitchen} light is {on|off}.\n")
    assert edgetts("cache", "warm", tmp_path / "list.txt", "--json")["pinned"]["entries"] == 4
    with runtime_for(tiny_models, cache__builtin_phrases=False) as runtime:  # as the service starts
        runtime._pin_listed(threading.Event())
    stats = edgetts("cache", "stats", "--json")
    assert (stats["pinned"]["entries"], stats["bytes"] > 100_000) == (4, True)
    assert {path.stat().st_mode & 0o777 for path in Path(stats["dir"]).rglob("*.pcm")} == {0o600}
    assert (
        Path(stats["dir"]).stat().st_mode & 0o777 == 0o700
    )  # which also shuts in what an older release left
    assert edgetts("cache", "clear", "--json")["entries"] == 0


def test_tune_is_remembered(edgetts, tiny_models):
    (result,) = edgetts("tune", "--seconds", 1, "--json")
    (chosen,) = [row for row in result["candidates"] if row["chosen"]]
    with runtime_for(tiny_models) as runtime:
        profile = runtime.profile_of()
    assert (profile.threads, profile.real_time_factor) == (chosen["threads"], chosen["real_time_factor"])
    assert "measured" in profile.reasons["real_time_factor"]


def test_bench_prints_a_table_for_a_bug_report(edgetts):
    report = edgetts("bench")
    header, _, row = report.splitlines()[-3:]
    cells = dict(zip(*([cell.strip() for cell in line.split("|")] for line in (header, row)), strict=True))
    assert "onnxruntime" in report
    assert cells["voice"] == "en_US-tiny-low"
    assert int(cells["peak RSS MB"]) > 20
