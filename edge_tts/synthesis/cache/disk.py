"""The phrase cache's files. Any of them may be missing, torn or unwritable at any time."""

import contextlib
import os
import struct
import threading
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from edge_tts.audio.samples import Samples, from_pcm16, to_pcm16
from edge_tts.files import make_private, write_atomic

# Format 1: this magic, the CRC-32 of the rest, the fields, then mono 16-bit little-endian samples.
_MAGIC = b"ETC1"
_FIELDS = struct.Struct("<Idf")  # sample rate, distance in dB, scale
_SUFFIX = ".pcm"
_STALE_TEMPORARY_S = 3600


@dataclass(frozen=True)
class Recording:
    pcm: bytes
    sample_rate: int
    distance_db: float  # of the variant that rendered it
    scale: float  # the value of full scale, since a model may peak above 1

    @classmethod
    def of(cls, samples: Samples, sample_rate: int, distance_db: float) -> Self:
        scale = max(1.0, float(np.abs(samples).max()))
        return cls(to_pcm16(samples / scale), sample_rate, distance_db, scale)

    def samples(self) -> Samples:
        return from_pcm16(self.pcm) * np.float32(self.scale)


@dataclass(frozen=True)
class Usage:
    entries: int
    bytes: int


@dataclass
class _File:
    pinned: bool
    size: int
    written_at: float


class DiskCache:
    def __init__(self, cache_dir: Path, limit_bytes: int) -> None:
        self.dir = cache_dir / "phrases"
        self.limit_bytes = limit_bytes
        self._kept = self.dir / "kept"  # keys that were pinned by hand, one a line
        make_private(self.dir)
        self._lock = threading.Lock()
        self._hit_at: dict[str, float] = {}  # in memory only, to spare the SD card
        # Pins come by the thousand, so each leaves its view of the folders to the next.
        self._after_pin: tuple[list[int], dict[str, _File]] | None = None

    def read(self, key: str) -> tuple[Recording, bool] | None:
        """The recording, and whether it is pinned."""
        for pinned in (True, False):
            with contextlib.suppress(OSError):
                if recording := _decode(self._path(key, pinned).read_bytes()):
                    self.note_hit(key)
                    return recording, pinned
        return None

    def has(self, key: str) -> bool:
        return any(os.access(self._path(key, pinned), os.F_OK) for pinned in (True, False))

    def note_hit(self, key: str) -> None:
        self._hit_at[key] = time.time()

    def write(self, recordings: dict[str, Recording], pinned: bool) -> str | None:
        """Store them, or tell why not. Unpinned entries make way, the longest unused first."""
        with self._lock:
            known, self._after_pin = self._after_pin, None
            files = known[1] if pinned and known and known[0] == self._changed_at() else self._scan()
            for key, recording in recordings.items():
                data = _encode(recording)
                before = files.pop(key, None)
                place = pinned or (before is not None and before.pinned)
                try:
                    if not self._make_room(files, len(data)):
                        return "cache.disk_mb leaves no room"
                    # The checksum catches a write that a power cut tore, so nothing waits for the disk.
                    write_atomic(self._path(key, place), data, durable=False, private=True)
                    self._path(key, not place).unlink(missing_ok=True)
                except OSError as error:
                    return str(error.strerror)
                files[key] = _File(place, len(data), time.time())
                self._hit_at.pop(key, None)
            if pinned:
                self._after_pin = self._changed_at(), files
        return None

    def keep(self, keys: set[str]) -> None:
        """These stay pinned until the cache is cleared."""
        write_atomic(self._kept, "\n".join(sorted(keys | self._kept_keys())).encode(), private=True)

    def unpin_all_but(self, keys: set[str]) -> None:
        with self._lock, contextlib.suppress(OSError):
            keys = keys | self._kept_keys()
            for key, file in self._scan().items():
                if file.pinned and key not in keys:
                    self._folder(False).mkdir(exist_ok=True)
                    self._path(key, True).replace(self._path(key, False))

    def usage(self, pinned: bool) -> Usage:
        with self._lock:
            sizes = [file.size for file in self._scan().values() if file.pinned == pinned]
        return Usage(len(sizes), sum(sizes))

    def clear(self) -> None:
        with self._lock:
            for key, file in self._scan().items():
                self._path(key, file.pinned).unlink(missing_ok=True)
            self._kept.unlink(missing_ok=True)

    def _kept_keys(self) -> set[str]:
        try:
            return set(self._kept.read_text("ascii", "replace").split())
        except FileNotFoundError:
            return set()

    def _folder(self, pinned: bool) -> Path:
        return self.dir / ("pinned" if pinned else "recent")

    def _path(self, key: str, pinned: bool) -> Path:
        return self._folder(pinned) / f"{key}{_SUFFIX}"

    def _changed_at(self) -> list[int]:
        """`edgetts say` and the service share the folders, whose times show what the other has done."""
        times = []
        for pinned in (False, True):
            with contextlib.suppress(OSError):
                times.append(self._folder(pinned).stat().st_mtime_ns)
        return times

    def _scan(self) -> dict[str, _File]:
        self._after_pin = None
        files = {}
        for pinned in (False, True):
            with contextlib.suppress(OSError), os.scandir(self._folder(pinned)) as entries:
                for entry in entries:
                    with contextlib.suppress(OSError):
                        status, key = entry.stat(), entry.name.removesuffix(_SUFFIX)
                        if key != entry.name:
                            files[key] = _File(pinned, status.st_size, status.st_mtime)
                        elif key.endswith(".tmp") and time.time() - status.st_mtime > _STALE_TEMPORARY_S:
                            Path(entry.path).unlink()
        self._hit_at = {key: moment for key, moment in self._hit_at.copy().items() if key in files}
        return files

    def _make_room(self, files: dict[str, _File], needed: int) -> bool:
        if sum(file.size for file in files.values() if file.pinned) + needed > self.limit_bytes:
            return False
        excess = sum(file.size for file in files.values()) + needed - self.limit_bytes
        evictable = [key for key, file in files.items() if not file.pinned] if excess > 0 else []
        for key in sorted(evictable, key=lambda key: self._hit_at.get(key, files[key].written_at)):
            if excess <= 0:
                break
            self._path(key, False).unlink(missing_ok=True)
            excess -= files.pop(key).size
        return True


def _encode(recording: Recording) -> bytes:
    body = _FIELDS.pack(recording.sample_rate, recording.distance_db, recording.scale) + recording.pcm
    return _MAGIC + zlib.crc32(body).to_bytes(4, "little") + body


def _decode(data: bytes) -> Recording | None:
    body = memoryview(data)[8:]
    if data[:8] != _MAGIC + zlib.crc32(body).to_bytes(4, "little") or len(body) <= _FIELDS.size:
        return None
    return Recording(bytes(body[_FIELDS.size :]), *_FIELDS.unpack_from(body))
