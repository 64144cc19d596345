"""A disk that is full, read-only, slow or damaged."""

import random
import resource
import signal
import time

import pytest

from tests.support.broker import wait_for
from tests.support.home import SHORT, SPOKEN, Home


def test_a_disk_that_takes_nothing_more(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"audio.device": "null"}) as home:
        _, hard = resource.prlimit(home.service.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(home.service.pid, resource.RLIMIT_FSIZE, (0, hard))
        for _ in range(3):  # a sentence that comes again is written to the cache
            assert home.speak()["state"] == "finished"
        home.client.publish("/volume/set", "0.4")
        health = home.client.health()
        assert not health["journal_ok"]
        assert "Cannot save" in health["problems"][0]

        resource.prlimit(home.service.pid, resource.RLIMIT_FSIZE, (hard, hard))
        wait_for(lambda: b'"volume":0.4' in home.journal.read_bytes(), "the journal to catch up")
        wait_for(lambda: home.client.health()["journal_ok"], "health to recover")
        home.service.kill()
        (home.service.folder / "log").write_text("")  # the log could not be written either, and said so


def test_folders_that_cannot_be_written_at_all(tmp_path, tiny_models):
    (tmp_path / "file").touch()  # unlike permissions, this stops root too
    folders = {"state.dir": tmp_path / "file/state", "cache.dir": tmp_path / "file/cache"}
    with Home(tmp_path, tiny_models, folders) as home:
        for _ in range(3):
            assert home.speak()["state"] == "finished"
        assert home.card.audible_s() > 0.5
        assert not home.client.health()["journal_ok"]
        assert "already being served" in home.service.command("serve").stderr


def test_playback_does_not_wait_for_the_disk_but_events_do(tmp_path, tiny_models):
    stall = tmp_path / "stall"
    hanging_disk = f"""
import os, time
from edge_tts.announcer.store import journal
journal._PATIENCE_S = 600
def fdatasync(file):
    while os.path.exists({str(stall)!r}):
        time.sleep(0.01)
os.fdatasync = fdatasync
"""
    with Home(tmp_path, tiny_models, prelude=hanging_disk) as home:
        stall.touch()
        home.client.say(SHORT, id="a")
        home.service.wait_for_log("a: finished")
        assert home.card.audible_s() > 0.1
        assert home.client.states("a") == []
        stall.unlink()
        home.client.outcome("a")
        assert home.client.states("a") == SPOKEN


def test_a_request_is_acknowledged_only_once_it_is_in_the_journal(tmp_path, tiny_models):
    never_written = """
import time
from edge_tts.announcer.store import journal
journal._PATIENCE_S, append = 600, journal._append
journal._append = lambda *args: time.sleep(600) if b"request/" in args[1] else append(*args)
"""
    with Home(tmp_path, tiny_models, prelude=never_written) as home:
        home.client.say(SHORT, id="a")
        home.service.wait_for_log("a: finished")
        home.stop(signal.SIGKILL)
        home.service.prelude = ""
        home.start()
        home.client.outcome("a")
        assert home.client.states("a") == SPOKEN


def test_damaged_state_and_cache(tmp_path, tiny_models):
    noise = random.Random(0)
    with Home(tmp_path, tiny_models) as home:
        for _ in range(3):
            home.speak()
        home.stop()
        files = [
            p for name in ("state", "cache") for p in (home.service.folder / name).rglob("*") if p.is_file()
        ]
        assert {"state", "cache"} == {path.relative_to(home.service.folder).parts[0] for path in files}
        for path in files:
            path.write_bytes(noise.randbytes(path.stat().st_size))
        began = time.monotonic()
        home.start()
        assert home.speak()["state"] == "finished"
        assert home.card.audible_s(began) == pytest.approx(sum(home.sentence_seconds(SHORT)), abs=0.05)
        assert "damaged" in home.service.log
        assert home.client.health()["problems"] == []


def test_the_text_of_an_ended_request_leaves_the_disk_while_the_service_runs(tmp_path, tiny_models):
    prelude = "from edge_tts.announcer.store import requests; requests._PURGE_AFTER_S = 0"
    with Home(tmp_path, tiny_models, prelude=prelude) as home:
        home.speak("Secret.")
        home.client.say("Pending.", repeat=2, repeat_every=3600)
        home.settle()
        wait_for(lambda: b"Secret" not in home.journal.read_bytes(), "the journal to be written afresh")
        assert b"Pending" in home.journal.read_bytes()
