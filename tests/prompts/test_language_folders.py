import json

import pytest

from edge_tts.cli.main import main
from edge_tts.errors import InputError
from edge_tts.prompts.language_folders import in_style, with_numbers
from edge_tts.prompts.source import read_script
from tests.support.tiny_piper import write_tiny_piper


def script_of(tmp_path, text):
    (path := tmp_path / "menu.csv").write_text(text)
    return read_script(path)


def test_the_numbers_take_the_menus_voices_and_folders_and_give_way_to_its_rows(tmp_path):
    menu = script_of(tmp_path, "name,en-GB,zh,voice (zh)\ndollars,pounds,块,a\nb,B,乙,b\nc,C,丙,b\n")
    prompts = {each.name: (each.text, each.voice, each.lang) for each in with_numbers(menu).prompts}
    assert prompts["en_GB/dollars"] == ("pounds", None, "en-GB")
    assert prompts["en_GB/digits/mon-0"] == ("January", None, "en-GB")
    assert prompts["zh/digits/mon-11"] == ("12月", "b", "zh")


def test_a_language_without_ready_numbers_is_named(tmp_path, capsys):
    menu = with_numbers(script_of(tmp_path, "name,en,de\na,Hello.,Hallo.\n"))
    assert [(each.level, each.name) for each in menu.findings] == [("warning", "de")]
    assert main(["prompts", "--numbers", "--lang", "de", "-o", str(tmp_path / "out")]) == 2
    assert "en and zh only" in capsys.readouterr().err


@pytest.mark.parametrize("change", [with_numbers, lambda script: in_style(script, "shop")])
def test_a_script_without_language_columns_has_no_such_folders(tmp_path, change):
    with pytest.raises(InputError, match="column for each"):
        change(script_of(tmp_path, "name,text\na,Hello.\n"))


def test_the_command(tmp_path, tiny_models, monkeypatch, capsys):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    command = ["prompts", "-o", str(tmp_path / "out"), "--dry-run", "--json"]
    assert main([*command, "--numbers", "--lang", "en", "--style", "shop"]) == 0
    report = json.loads(capsys.readouterr().out)
    readings = {each["name"]: each["reading"] for each in report["rendered"]}
    assert ({name.partition("/")[0] for name in readings}, report["findings"]) == ({"en_shop"}, [])
    assert (readings["en_shop/digits/40"], readings["en_shop/digits/h-12"]) == ("forty", "twelfth")
    for wrong in ([], ["--numbers", "--style", "../x"], ["--numbers", "--lang", "de"]):
        assert main([*command, *wrong]) == 2


def test_a_missing_voice_is_named_once_and_the_other_language_goes_on(
    tmp_path, tiny_models, monkeypatch, capsys
):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    assert main(["prompts", "--numbers", "-o", str(tmp_path), "--dry-run", "--json"]) == 1
    printed = capsys.readouterr()
    (line,), report = printed.err.splitlines(), json.loads(printed.out)
    assert f"zh/digits/0 and {len(report['findings']) - 1} more: No installed voice" in line
    assert "edgetts voices pull z" in line
    assert {each["name"][:3] for each in report["rendered"]} == {"en/"}


def test_the_numbers_are_refused_for_freeswitch(tmp_path, capsys):
    assert main(["prompts", "--numbers", "--layout", "freeswitch", "-o", str(tmp_path / "out")]) == 2
    assert "FreeSWITCH's say looks for others" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_review_page_shows_a_warning_beside_its_own_prompt(tmp_path, tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    (tmp_path / "menu.txt").write_text("call-{a|b}: Call {Anna|Дмитрий} now.\n")
    main(["prompts", str(tmp_path / "menu.txt"), "-o", str(tmp_path / "out")])
    rows = (tmp_path / "out/index.html").read_text().split('<th scope="row">')[1:]
    assert [(row[:6], "could not be pronounced" in row) for row in rows] == [
        ("call-a", False),
        ("call-b", True),
    ]


def test_a_column_is_recorded_under_the_voice_that_speaks_it(tmp_path, monkeypatch, capsys):
    write_tiny_piper(models := tmp_path / "models")
    write_tiny_piper(models, "zh_CN-tiny-low", phoneme_type="pinyin")
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(models))
    (menu := tmp_path / "menu.csv").write_text("name,en,zh\na,Hello.,你好。\n")
    assert (
        main(["prompts", str(menu), "--voice", "en_US-tiny-low", "-o", str(tmp_path / "out"), "--json"]) == 0
    )
    rendered = json.loads(capsys.readouterr().out)["rendered"]
    assert [each["voice"] for each in rendered] == ["en_US-tiny-low", "zh_CN-tiny-low"]
