"""File checksums, remembered so that a start does not hash hundreds of megabytes."""

import contextlib
import hashlib
import json
import threading
from pathlib import Path
from typing import Any

from edge_tts.files import read_versioned, write_atomic

_VERSION = 1


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def matches(path: Path, checksum: str) -> bool:
    """Whether the file has a checksum written as `algorithm:digest`."""
    algorithm, _, expected = checksum.partition(":")
    if algorithm == "git":
        content = path.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() == expected
    return file_digest(path, algorithm) == expected


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


class ChecksumCache:
    """For each file of a models folder: its SHA-256 when last seen, and the one it was installed with."""

    def __init__(self, models_dir: Path, path: Path) -> None:
        self._models_dir = models_dir
        self._path = path
        self._lock = threading.Lock()
        self._unsaved: dict[str, dict[str, Any]] = {}

    def sha256(self, path: Path, *, reread: bool = False) -> str:
        stamp, row = _stamp(path), self._row(path)
        if not reread and row.get("stamp") == stamp and "sha256" in row:
            return str(row["sha256"])
        digest = file_digest(path)
        self._update(path, {"stamp": stamp, "sha256": digest})
        return digest

    def installed_sha256(self, path: Path) -> str | None:
        return self._row(path).get("installed")

    def record_install(self, path: Path, sha256: str | None = None) -> None:
        """`sha256` spares reading a file that has just been checked."""
        digest = sha256 or file_digest(path)
        self._update(path, {"stamp": _stamp(path), "sha256": digest, "installed": digest})

    def _row(self, path: Path) -> dict[str, Any]:
        return self._rows().get(self._key(path), {})

    def _key(self, path: Path) -> str:
        return str(path.relative_to(self._models_dir) if path.is_relative_to(self._models_dir) else path)

    def _rows(self) -> dict[str, dict[str, Any]]:
        try:
            saved = {name: dict(row) for name, row in read_versioned(self._path, _VERSION, "files").items()}
        except (ValueError, TypeError):
            saved = {}
        return saved | self._unsaved

    def _update(self, path: Path, fields: dict[str, Any]) -> None:
        with self._lock:
            row = self._row(path)
            if row | fields == row:
                return
            self._unsaved[self._key(path)] = row | fields
            with contextlib.suppress(OSError):  # on a read-only disk it is remembered for this run
                write_atomic(self._path, json.dumps({"version": _VERSION, "files": self._rows()}).encode())
                self._unsaved = {}
