import json
import shutil

from edge_tts.cli.main import main
from tests.support.tiny_kokoro import write_tiny_kokoro


def test_it_shows_every_stage(tiny_models, monkeypatch, capsys):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    assert main(["explain", "**It** is -3°C, Иван."]) == 0
    stages = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert stages["cleaned"] == "It is -3°C, Иван."
    assert stages["spoken"] == "It is minus three degrees Celsius."
    assert "θ" in stages["phonemes"]
    assert stages["unpronounced"] == "Иван"


def test_it_names_the_rule_or_the_reason_for_each_stretch(capsys):
    assert main(["explain", "--lang", "en-GB", "<think>Hm.</think>Pay $5 by 03/04/2027[1]"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert [line for line in lines if line.startswith(("edit", "read"))] == [
        "edit <think>Hm.</think> → (silent) [reasoning]",
        "edit [1] → (silent) [citation]",
        "read Pay [as written]",
        "read $5 → five dollars [currency first]",
        "read by [as written]",
        "read 03/04/2027 → April third, twenty twenty seven [year last]",
    ]


def test_dates_follow_the_region_of_the_language_or_else_of_the_voice(tmp_path, monkeypatch, capsys):
    write_tiny_kokoro(tmp_path / "kokoro-v1.0")
    style = next(tmp_path.rglob("af_low.bin"))
    shutil.copy(style, style.with_name("bf_low.bin"))
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path))
    for options, month in (
        ("--voice bf_low", "April"),
        ("--voice bf_low --lang en-US", "March"),
        ("--voice af_low", "March"),
    ):
        assert main(["explain", "--json", *options.split(), "It is 03/04/2027."]) == 0
        assert month in json.loads(capsys.readouterr().out)[0]["spoken"]


def test_without_a_voice_it_shows_the_text_stages_with_the_lexicon(tmp_path, monkeypatch, capsys, caplog):
    (tmp_path / "words.txt").write_text("小爱 = 小艾", encoding="utf-8")
    monkeypatch.setenv("EDGETTS_TEXT_LEXICON", str(tmp_path / "words.txt"))
    assert main(["explain", "--json", "小爱有2个。It is 5."]) == 0
    assert [each["spoken"] for each in json.loads(capsys.readouterr().out)] == ["小艾有两个。", "It is five."]
    assert "voices pull" in caplog.text


def test_an_unknown_voice_and_an_empty_text_are_bad_usage(capsys):
    assert main(["explain", "--voice", "nobody", "Hello"]) == 2
    assert main(["explain", " "]) == 2
    assert "empty" in capsys.readouterr().err
