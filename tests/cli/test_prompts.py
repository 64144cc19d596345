import json
import os
import subprocess
import sys
import wave

import numpy as np
import pytest

from edge_tts.cli.main import main
from edge_tts.config import load_config
from edge_tts.prompts import manifest
from edge_tts.prompts.build import locked
from edge_tts.prompts.layouts import TELEPHONE_FORMATS, rate_of
from tests.support.decoding import decode
from tests.support.runtimes import wait_until
from tests.support.tiny_piper import write_tiny_piper

SCRIPT = "welcome: Welcome to the shop.\ndigits/2: two\n"


@pytest.fixture
def out(tmp_path, tiny_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tiny_models))
    return tmp_path / "set"


@pytest.fixture
def prompts(out, capsys):
    def run(script, *flags):
        (path := out.parent / "script.txt").write_text(script, encoding="utf-8")
        status = main(["prompts", str(path), "-o", str(out), "--json", *flags])
        result = json.loads(capsys.readouterr().out or '{"rendered": [], "findings": []}')
        run.messages = " ".join(finding["message"] for finding in result["findings"])
        return status, {each["name"]: each["files"] for each in result["rendered"]}

    return run


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.real_models
def test_every_format_decodes_at_telephone_level(prompts, out, real_models, monkeypatch):
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(real_models))
    flags = ["--format", ",".join(TELEPHONE_FORMATS), "--voice", "en_US-ljspeech-medium", "--threads", "1"]
    assert prompts("menu: For sales, press two.", *flags)[0] == 0
    assert prompts.messages == ""
    with wave.open(str(out / "menu.wav")) as file:
        assert file.getparams()[:3] == (1, 2, 8000)
        seconds = file.getnframes() / 8000
    for name in TELEPHONE_FORMATS:
        heard = decode(out / f"menu.{name}", rate_of(name))
        assert len(heard) / rate_of(name) == pytest.approx(seconds, abs=0.021), name
        assert 10 * np.log10(np.mean(heard**2)) == pytest.approx(-19, abs=1.5), name
        assert 20 * np.log10(np.abs(heard).max()) < -3, name


def test_the_freeswitch_layout(prompts, out):
    _, rendered = prompts(SCRIPT, "--layout", "freeswitch", "--format", "wav,wav16,ulaw")
    assert rendered["digits/2"] == ["digits/8000/2.wav", "digits/16000/2.wav", "digits/2.PCMU"]
    assert all((out / path).stat().st_size > 1000 for path in rendered["digits/2"])


def test_a_rerun_renders_only_what_changed(prompts, out):
    prompts(SCRIPT)
    before = stamps(out)
    assert prompts(SCRIPT) == (0, {})
    assert stamps(out) == before
    assert prompts(SCRIPT, "--format", "wav,gsm")[1] == {
        "welcome": ["welcome.gsm"],
        "digits/2": ["digits/2.gsm"],
    }
    (out / "welcome.wav").unlink()
    # The format that this run leaves out must not keep the old words.
    changed = prompts(SCRIPT.replace("two", "too many"))[1]
    assert changed == {"welcome": ["welcome.wav"], "digits/2": ["digits/2.wav", "digits/2.gsm"]}
    assert list(prompts("welcome: Welcome to the shop.", "--speed", "1.2")[1]) == ["welcome"]
    assert "left in place: digits/2" in prompts.messages


def test_a_change_of_the_default_voice_is_reported(prompts, out, monkeypatch):
    (models := out.parent / "models").mkdir()
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(models))
    for name, rate in (("en_US-old-low", 16000), ("en_US-new-low", 22050)):
        write_tiny_piper(models, name, sample_rate=rate)
        monkeypatch.setenv("EDGETTS_VOICE_DEFAULT", name)
        prompts(SCRIPT)
    assert prompts.messages.count("from en_US-old-low to en_US-new-low") == 1


def test_a_new_lexicon_entry_renders_only_the_prompts_that_it_touches(prompts):
    prompts(SCRIPT)
    lexicon = load_config().lexicon_path
    lexicon.parent.mkdir(parents=True, exist_ok=True)
    lexicon.write_text("shop = store\n")
    assert list(prompts(SCRIPT)[1]) == ["welcome"]


def test_other_peoples_files_need_force(prompts, out):
    prompts("welcome: Hello.")
    theirs = [out / "welcome.wav", out / "digits" / "2.wav", out / "index.html"]
    for path in [*theirs, out / "ok.gsm"]:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"studio")
    assert prompts(f"{SCRIPT}ok: Fine.") == (1, {"ok": ["ok.wav"]})
    assert "ok.gsm may be played in its place" in prompts.messages
    assert {path.read_bytes() for path in theirs} == {b"studio"}
    assert prompts(SCRIPT, "--force")[0] == 0
    assert b"studio" not in {path.read_bytes() for path in theirs}
    (out / "manifest.json").write_text('{"name": "a web app"}')
    assert prompts(SCRIPT)[0] == 2
    assert "web app" in (out / "manifest.json").read_text()


def test_bad_rows_cost_only_themselves_and_nothing_leaves_the_folder(prompts, out):
    (outside := out.parent / "outside").mkdir()
    out.mkdir()
    (out / "link").symlink_to(outside)
    rows = "name,text,voice\nlink/x,Hi,\n../y,Hi,\nwho,Hi,nobody\nzh,你好,\ndots,...,\nbeep,[beep],\nok,Hi,\n"
    assert prompts(rows, "--force") == (1, {"ok": ["ok.wav"]})
    assert list(out.parent.rglob("*.wav")) == [out / "ok.wav"]
    assert prompts("beep: [beep]\nok: Hi") == (0, {})
    assert prompts("beep: [beep]")[0] == 2


def test_a_dry_run_writes_nothing(prompts, out):
    assert list(prompts(SCRIPT, "--dry-run")[1]) == ["welcome", "digits/2"]
    assert not out.exists()


def test_two_runs_do_not_share_a_folder(prompts, out):
    with locked(out):
        assert prompts(SCRIPT) == (1, {})


def test_the_page_shows_text_as_text_and_has_something_to_play(prompts, out):
    prompts('a"<b>#1: 2 </td> & $5 <3', "--format", "ulaw")
    page = (out / "index.html").read_text()
    assert "2 &amp; $5 &lt;3" in page
    assert "The note &lt;/td&gt; is" in page
    assert "five dollars" in page
    assert "<b>" not in page
    assert 'href=".review/a%22%3Cb%3E%231.flac"' in page
    assert len(decode(out / ".review" / 'a"<b>#1.flac', 8000)) == (out / 'a"<b>#1.ulaw').stat().st_size


def test_an_interruption_between_two_formats_leaves_no_stale_file(prompts, out, monkeypatch):
    prompts("a: Old.", "--format", "wav,ulaw")
    write = manifest.write_atomic

    def until_ulaw(path, data):
        if path.suffix == ".ulaw":
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(manifest, "write_atomic", until_ulaw)
        assert prompts("a: New words.", "--format", "wav,ulaw")[0] == 130
    assert prompts("a: New words.", "--format", "wav,ulaw") == (0, {"a": ["a.ulaw"]})


def test_a_killed_run_resumes(prompts, out):
    script = "".join(f"p{number}: Prompt number {number}.\n" for number in range(60))
    (path := out.parent / "long.txt").write_text(script)
    with subprocess.Popen([sys.executable, "-m", "edge_tts", "prompts", path, "-o", out]) as process:
        wait_until(lambda: (out / "p2.wav").exists(), 120)
        process.kill()
    finished = {path.stem for path in out.glob("*.wav")}
    status, rendered = prompts(script)
    assert (status, set(rendered)) == (0, {f"p{number}" for number in range(60)} - finished)
    assert not list(out.glob(".*"))


def test_a_file_that_appears_during_the_run_is_kept(prompts, out, monkeypatch):
    write = manifest.write_atomic

    def beside_the_studio(path, data):
        if path.name == "a.wav":
            (out / "b.wav").write_bytes(b"studio")
        write(path, data)

    monkeypatch.setattr(manifest, "write_atomic", beside_the_studio)
    assert prompts("a: One.\nb: Two.\nc: Three.") == (1, {"a": ["a.wav"], "c": ["c.wav"]})
    assert (out / "b.wav").read_bytes() == b"studio"


def test_the_old_file_of_a_row_that_became_a_note_is_reported(prompts):
    prompts("a: One.\nbeep: Beep.")
    prompts("a: One.\nbeep: [beep]")
    assert "left in place: beep" in prompts.messages


def test_a_folder_whose_name_is_not_utf8(prompts, out):
    folder = out.parent / os.fsdecode("提示音".encode("gbk"))
    assert prompts("a: One.", "-o", str(folder))[0] == 0
    assert "One." in (folder / "index.html").read_text()
