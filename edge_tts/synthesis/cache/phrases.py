"""The phrase cache: which sentences are kept in memory, and which have earned a place on disk."""

import collections
import contextlib
import hashlib
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_tts.config.synthesis import CacheConfig
from edge_tts.errors import Error
from edge_tts.families.voice import Voice
from edge_tts.files import write_atomic
from edge_tts.synthesis.cache.disk import DiskCache, Recording

_log = logging.getLogger(__name__)

_WRITE_DELAY_S = 20.0  # repeated sentences are written together, away from the request that repeated them
_MAX_UNWRITTEN_BYTES = 8 << 20
_REMEMBERED = 4096
_SEEN_HEADER = "seen 1"


def phrase_key(voice: Voice, symbols: Sequence[str], speed: float) -> str:
    around = voice.model.family.cache_context(symbols, voice, speed)
    parts = (voice.fingerprint, f"{speed:.3f}", *around, *symbols)
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


@dataclass
class _Held:
    recording: Recording
    on_disk: bool


class PhraseCache:
    def __init__(self, config: CacheConfig, state_dir: Path) -> None:
        self.disk = DiskCache(config.dir, config.disk_mb << 20)
        self.hits = self.misses = 0
        self._limit = config.memory_mb << 20
        self._lock = threading.Lock()
        self._held: collections.OrderedDict[str, _Held] = collections.OrderedDict()
        self._held_bytes = 0
        self._unwritten: dict[str, Recording] = {}
        self._timer: threading.Timer | None = None
        self._warned = False
        self._pinned_now: set[str] = set()
        # Sentences heard once: saved at exit, so that a repeat is known as one after a restart too.
        self._seen_path = state_dir / "seen-phrases"
        self._seen_before = self._read_seen()
        self._seen = dict.fromkeys(self._seen_before)

    def get(self, key: str, distance_db: float) -> Recording | None:
        """A rendering at least as faithful as `distance_db`."""
        held = self._find(key)
        with self._lock:
            if held is None or held.recording.distance_db > distance_db:
                self.misses += 1
                return None
            self.hits += 1
            self._hold(key, held)
            if held.on_disk:
                self.disk.note_hit(key)
            else:
                self._write_later(key, held)
            return held.recording

    def put(self, key: str, recording: Recording) -> None:
        with self._lock:
            held = _Held(recording, on_disk=False)
            self._hold(key, held)
            # A file that is there and missed is damaged, or worse than this.
            if key[:16] in self._seen or self.disk.has(key):
                self._write_later(key, held)
            self._seen[key[:16]] = None
            if len(self._seen) > _REMEMBERED:
                del self._seen[next(iter(self._seen))]

    def pin(self, key: str, distance_db: float, recording: Recording | None = None) -> bool:
        """Pin `recording`, or without it a cached one that is good enough; False if there is none."""
        self._pinned_now.add(key)
        if recording is None:
            recording, pinned = self.disk.read(key) or (None, False)
            if recording is None or recording.distance_db > distance_db:
                return False
            if pinned:
                return True
        if cause := self.disk.write({key: recording}, pinned=True):
            raise Error(
                f"Cannot keep phrases in {self.disk.dir}: {cause}. Check that folder.", reason="cache_full"
            )
        with self._lock:
            self._unwritten.pop(key, None)
            if key in self._held:
                self._hold(key, _Held(recording, on_disk=True))
        return True

    def begin_pinning(self) -> None:
        self._pinned_now = set()

    def keep_pins(self) -> None:
        self.disk.keep(self._pinned_now)

    def release_stale_pins(self) -> None:
        """What was not pinned since `begin_pinning` becomes an ordinary entry."""
        self.disk.unpin_all_but(self._pinned_now)

    def flush(self) -> None:
        with self._lock:
            unwritten, self._unwritten = self._unwritten, {}
            if self._timer is not None:
                self._timer.cancel()
            self._timer = None
        if unwritten and (cause := self.disk.write(unwritten, pinned=False)) and not self._warned:
            self._warned = True
            _log.warning("Cannot add to the phrase cache in %s: %s. Speech goes on.", self.disk.dir, cause)

    def close(self) -> None:
        self.flush()
        with self._lock:
            seen = list(self._seen)
        if seen != self._seen_before:
            self._seen_before = seen
            with contextlib.suppress(OSError):
                write_atomic(
                    self._seen_path, "\n".join((_SEEN_HEADER, *seen)).encode(), durable=False, private=True
                )

    def _find(self, key: str) -> _Held | None:
        with self._lock:
            if key in self._held:
                return self._held[key]
            if key in self._unwritten:
                return _Held(self._unwritten[key], on_disk=True)
        stored = self.disk.read(key)
        return _Held(stored[0], on_disk=True) if stored else None

    def _hold(self, key: str, held: _Held) -> None:
        if before := self._held.pop(key, None):
            self._held_bytes -= len(before.recording.pcm)
        self._held[key] = held
        self._held_bytes += len(held.recording.pcm)
        while self._held_bytes > self._limit:
            self._held_bytes -= len(self._held.popitem(last=False)[1].recording.pcm)

    def _write_later(self, key: str, held: _Held) -> None:
        waiting = sum(len(each.pcm) for each in (*self._unwritten.values(), held.recording))
        if waiting > min(_MAX_UNWRITTEN_BYTES, self.disk.limit_bytes):
            return  # it gets another chance at its next repeat
        held.on_disk = True
        self._unwritten[key] = held.recording
        if self._timer is None:
            self._timer = threading.Timer(_WRITE_DELAY_S, self.flush)
            self._timer.daemon = True
            self._timer.start()

    def _read_seen(self) -> list[str]:
        try:
            header, *seen = self._seen_path.read_text("ascii").split("\n")
        except (OSError, ValueError):
            return []
        return seen[-_REMEMBERED:] if header == _SEEN_HEADER else []
