import asyncio
import threading

import pytest

from edge_tts.announcer.events import Event, Subscribers
from edge_tts.announcer.store import journal as journal_module
from edge_tts.announcer.store.journal import Journal
from edge_tts.announcer.store.outbox import Outbox


def written(path, *batches, closed=False):
    async def write():
        journal = Journal(path)
        for changes in batches:
            await journal.saved()
            journal.write(changes)
        await (journal.close() if closed else journal.saved())

    asyncio.run(write())
    return path.read_bytes()


def test_closing_leaves_no_text_of_what_has_ended(tmp_path):
    data = written(tmp_path / "journal", {"a": "private", "b": "pending"}, {"a": None}, closed=True)
    assert (b"private" in data, b"pending" in data) == (False, True)
    assert (tmp_path / "journal").stat().st_mode & 0o777 == 0o600


def test_a_power_cut_at_any_byte_leaves_whole_changes(tmp_path):
    path = tmp_path / "journal"
    data = written(path, {"request": "洗衣机\n"}, {"request": None, "outcome": 1}, {"outcome": None, "x": 2})
    seen = []
    for length in range(len(data) + 1):
        path.write_bytes(data[:length])
        if (state := Journal(path).under("")) not in seen[-1:]:
            seen.append(state)
    assert seen == [{}, {"request": "洗衣机\n"}, {"outcome": 1}, {"x": 2}]


def test_a_damaged_line_costs_only_itself_and_a_torn_end_does_not_spoil_what_follows(tmp_path):
    path = tmp_path / "journal"
    data = written(path, {"a": 1}, {"b": 2}, {"c": 3})
    path.write_bytes(data.replace(b'"b":2', b'"b":7') + b"0123")
    written(path, {"d": 4})
    assert Journal(path).under("") == {"a": 1, "c": 3, "d": 4}


def test_the_file_stays_small(tmp_path):
    path = tmp_path / "journal"
    data = written(path, *({"key": [number] * 4000} for number in range(100)))
    assert len(data) < 400_000
    assert Journal(path).get("key")[0] == 99


def test_another_version_is_set_aside(tmp_path):
    path = tmp_path / "journal"
    path.write_bytes(b"edgetts-journal 2\nunknown\n")
    written(path, {"a": 1})
    assert (tmp_path / "journal.v2").read_bytes().endswith(b"unknown\n")


@pytest.mark.parametrize("fault", ["full", "deleted", "hung"])
def test_a_failing_disk_is_reported_holds_nothing_up_and_is_caught_up_with(tmp_path, monkeypatch, fault):
    path, released = tmp_path / "journal", threading.Event()
    monkeypatch.setattr(journal_module, "_RETRY_S", 0)

    async def scenario():
        journal = Journal(path)
        await journal.saved()
        with monkeypatch.context() as patch:
            path.unlink()
            if fault == "full":
                path.symlink_to("/dev/full")
            elif fault == "hung":
                patch.setattr(journal_module, "_PATIENCE_S", 0.01)
                patch.setattr(journal_module, "_append", lambda *_: released.wait())
            journal.write({"a": 1}, sync=True)
            await journal.saved()
        assert "Cannot save" in journal.error
        released.set()
        while journal.error:
            await journal.saved()

    asyncio.run(scenario())
    assert Journal(path).under("") == {"a": 1}


def test_a_full_outbox_gives_up_outcomes_last_and_survives_a_restart(tmp_path):
    async def scenario():
        journal = Journal(tmp_path / "journal")
        outbox = Outbox(journal, Subscribers(), True, capacity=3)
        for name in "abc":
            for state in ("queued", "started", "finished"):
                outbox.post(Event(name, state), {}, {})
        assert len(outbox) == 0  # nothing leaves before it is saved
        await journal.saved()
        await journal.close()
        return outbox.dropped

    assert asyncio.run(scenario()) == 6
    kept = [pending.event for pending in Outbox(Journal(tmp_path / "journal"), Subscribers(), True)]
    assert kept == [Event(name, "finished") for name in "abc"]
