import os

import numpy as np
import pytest

from edge_tts.config.synthesis import CacheConfig
from edge_tts.errors import Error
from edge_tts.synthesis.cache.disk import DiskCache, Recording
from edge_tts.synthesis.cache.phrases import PhraseCache
from tests.support.runtimes import joined, runtime_for, speak, wait_until


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def hits(chunks):
    return list({chunk.sentence_index: chunk.cached for chunk in chunks if not chunk.is_pause}.values())


def recording(seconds=1.0, distance_db=0.0):
    return Recording.of(np.linspace(-1.5, 1.5, int(seconds * 50_000), dtype=np.float32), 50_000, distance_db)


@pytest.fixture
def new_runtime(tiny_models, tmp_path):
    return lambda **keys: runtime_for(tiny_models, cache__dir=tmp_path / "cache", **keys)


def test_a_new_message_reuses_the_sentences_that_it_shares(new_runtime):
    with new_runtime() as runtime:
        first = speak(runtime, "Good morning. It is 5 degrees.")
        assert hits(speak(runtime, "Good morning. It is 6 degrees.")) == [True, False]
        again = speak(runtime, "Good morning. It is five degrees.")
        assert hits(again) == [True, True]
        np.testing.assert_allclose(joined(again), joined(first), atol=1e-4)
        assert hits(speak(runtime, "Good morning.", speed=1.2)) == [False]
        assert hits(speak(runtime, "Good morning.", cache=False)) == [False]


def test_only_repeated_sentences_reach_the_disk_and_hits_write_nothing(new_runtime, tmp_path):
    with new_runtime() as runtime:
        for text in ("Said once.", "Said twice.", "Said twice."):
            speak(runtime, text)
        assert files(tmp_path / "cache") == {}
    stored = files(tmp_path / "cache")
    assert len(stored) == 1
    with new_runtime() as runtime:
        assert hits(speak(runtime, "Said twice.")) == [True]
    assert files(tmp_path / "cache") == stored


def test_a_repeat_is_noticed_across_restarts(new_runtime):
    results = []
    for _ in range(3):
        with new_runtime() as runtime:
            results += hits(speak(runtime, "Once a day."))
    assert results == [False, False, True]


@pytest.mark.parametrize(
    "damage", [lambda d: d[:-9], lambda d: b"", lambda d: d[:99] + b"\x55\xaa" + d[101:]]
)
def test_a_damaged_entry_is_rebuilt(new_runtime, tmp_path, damage):
    with new_runtime() as runtime:
        runtime.pin("Smoke detected.")
    (path,) = files(tmp_path / "cache")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    with new_runtime() as runtime:
        assert hits(speak(runtime, "Smoke detected.")) == [False]
    assert path.read_bytes() == whole


def test_an_unwritable_cache_does_not_stop_speech(new_runtime, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file where the folder should be")
    with new_runtime() as runtime:
        with pytest.raises(Error, match="Cannot keep phrases"):
            runtime.pin("Hello.")
        assert hits(speak(runtime, "Hello. Hello.")) == [False, True]
    assert "Cannot add to the phrase cache" in caplog.text


def test_listed_phrases_are_pinned_when_idle_and_released_when_unlisted(new_runtime, tmp_path):
    listed = tmp_path / "phrases.txt"
    disk = DiskCache(tmp_path / "cache", 1 << 30)
    for lines, pinned, recent in [("It is {1..3} degrees.", 3, 0), ("It is 2 degrees.", 1, 2)]:
        listed.write_text(lines)
        with new_runtime(cache__phrases=[listed], cache__builtin_phrases=False) as runtime:
            runtime.warm_phrases()
            wanted = pinned, recent
            wait_until(lambda w=wanted: (disk.usage(True).entries, disk.usage(False).entries) == w)
            assert hits(speak(runtime, "It is 2 degrees.")) == [True]


def test_only_an_equal_or_better_variant_is_a_hit(tmp_path):
    cache = PhraseCache(CacheConfig(tmp_path), tmp_path)
    cache.put("k", recording(distance_db=0.6))
    assert [cache.get("k", wanted) is not None for wanted in (0.0, 0.6, 1.2)] == [False, True, True]
    assert np.abs(cache.get("k", 0.6).samples()).max() == pytest.approx(1.5, abs=1e-3)
    cache.close()


def test_memory_is_bounded_and_keeps_what_was_used_last(tmp_path):
    cache = PhraseCache(CacheConfig(tmp_path, memory_mb=1, disk_mb=0), tmp_path)
    for number in range(30):
        cache.put(f"k{number}", recording())
        cache.get("k0", 0)
    cache.flush()
    kept = [number for number in range(30) if cache.get(f"k{number}", 0)]
    assert kept == [0, *range(21, 30)]
    cache.close()


def test_the_disk_is_bounded_and_never_evicts_a_pinned_phrase(tmp_path):
    disk = DiskCache(tmp_path, 450_000)
    disk.write({"pinned": recording()}, pinned=True)
    for number in range(8):
        disk.write({f"k{number}": recording()}, pinned=False)
        assert disk.read("k0")
    assert sum(path.stat().st_size for path in files(tmp_path)) <= 450_000
    assert disk.read("pinned")
    assert disk.read("k7")
    assert disk.read("k1") is None


def test_a_run_of_pins_lists_the_folders_once(tmp_path, monkeypatch):
    disk = DiskCache(tmp_path, 650_000)
    disk.write({f"k{number}": recording() for number in range(3)}, pinned=False)
    listed, scandir = [], os.scandir
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda folder: listed.append(folder.name) or scandir(folder))
        for number in range(5):
            assert disk.write({f"p{number}": recording()}, pinned=True) is None
            assert disk.read("k0")
    assert listed == ["recent", "pinned"]
    assert {path.stem for path in files(tmp_path)} == {"k0", "p0", "p1", "p2", "p3", "p4"}


def test_a_run_of_pins_notices_what_another_process_stores(tmp_path):
    disk, other = DiskCache(tmp_path, 350_000), DiskCache(tmp_path, 350_000)
    disk.write({"first": recording()}, pinned=True)
    other.write({"old": recording(), "new": recording()}, pinned=False)
    assert disk.read("new")
    disk.write({"second": recording()}, pinned=True)
    assert {path.stem for path in files(tmp_path)} == {"first", "second", "new"}


def test_format_1_stays_readable(tmp_path):
    (tmp_path / "phrases/pinned").mkdir(parents=True)
    (tmp_path / "phrases/pinned/k.pcm").write_bytes(
        bytes.fromhex("45544331f8e5c175401f0000000000000000e03f00000040ff7f0000")
    )
    stored, pinned = DiskCache(tmp_path, 1).read("k")
    assert (stored.sample_rate, stored.distance_db, stored.samples().tolist(), pinned) == (
        8000,
        0.5,
        [2, 0],
        True,
    )
