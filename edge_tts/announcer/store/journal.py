"""The service's saved state: a dictionary, kept on disk as a log of changes.

Each line is `CRC32 JSON`, and holds changes that happen together; null deletes a key. Writing never
blocks and never fails: on a broken disk the state lives on in memory, and `error` says so.
"""

import asyncio
import contextlib
import json
import logging
import os
import time
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from edge_tts.files import write_atomic

log = logging.getLogger(__name__)

_HEADER = b"edgetts-journal 1\n"
_COMPACT_AFTER_BYTES = 256 * 1024
_PATIENCE_S = 2.0  # events wait this long for the disk, then leave without it
_RETRY_S = 3.0


class Journal:
    """Belongs to the event loop. Values are JSON, and are not changed once written."""

    def __init__(self, path: Path) -> None:
        self.error: str | None = None
        self._path = path
        self._records = _load(path)
        self._changes: list[Mapping[str, Any]] = []
        self._must_sync = False
        self._callbacks: list[Callable[[], object]] = []
        self._room = 0  # bytes that may be appended before the file is written afresh
        self._retry_at = 0.0
        self._disk = ThreadPoolExecutor(1, "journal")
        self._on_disk: asyncio.Future[None] | None = None
        self._flusher: asyncio.Task[None] | None = None

    def get(self, key: str) -> Any:
        return self._records.get(key)

    def under(self, prefix: str) -> dict[str, Any]:
        """The records whose keys start with `prefix`, oldest first."""
        return {key: value for key, value in self._records.items() if key.startswith(prefix)}

    def write(self, changes: Mapping[str, Any], *, sync: bool = False) -> None:
        """Changes that survive a crash together or not at all; with `sync`, a power cut too."""
        _apply(self._records, changes)
        self._changes.append(changes)
        self._must_sync |= sync
        self.flush_soon()

    def then(self, callback: Callable[[], object]) -> None:
        """Calls back, in order, once all that is written until the loop's next turn has been saved."""
        self._callbacks.append(callback)
        self.flush_soon()

    async def saved(self) -> None:
        done = asyncio.Event()
        self.then(done.set)
        await done.wait()

    def flush_soon(self) -> None:
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())

    def compact_soon(self) -> None:
        """Writes the file afresh, which leaves no text of a request that has ended."""
        self._retry_at, self._room = 0.0, 0
        self.flush_soon()

    async def close(self) -> None:
        await self.saved()
        self.compact_soon()
        await self.saved()
        self._disk.shutdown(wait=False)

    async def _flush(self) -> None:
        while True:
            changes, sync, callbacks = self._changes, self._must_sync, self._callbacks
            self._changes, self._must_sync, self._callbacks = [], False, []
            if changes or sync or self._room <= 0:
                await self._save(changes, sync)
            for callback in callbacks:
                try:
                    callback()
                except Exception:
                    log.exception("Unexpected error after saving the journal")
            if not self._changes and not self._callbacks:
                return

    async def _save(self, changes: list[Mapping[str, Any]], sync: bool) -> None:
        if time.monotonic() < self._retry_at or (self._on_disk and not self._on_disk.done()):
            return  # the next attempt writes everything afresh
        loop = asyncio.get_running_loop()
        if self._room > 0:
            data = b"".join(map(_line, changes))
            self._room -= len(data)
            self._on_disk = loop.run_in_executor(self._disk, _append, self._path, data, sync)
        else:
            data = _HEADER + b"".join(_line({key: value}) for key, value in self._records.items())
            self._room = _COMPACT_AFTER_BYTES + len(data)
            self._on_disk = loop.run_in_executor(self._disk, _replace, self._path, data)
        try:
            await asyncio.wait_for(asyncio.shield(self._on_disk), _PATIENCE_S)
        except OSError as error:  # TimeoutError is one
            self._failed(error.strerror or "the disk does not answer")
        else:
            if self.error:
                log.info("The journal is being saved again.")
            self.error = None

    def _failed(self, cause: str) -> None:
        message = (
            f"Cannot save {self._path} ({cause}), so a restart would lose what is queued. "
            "Free some space, or point state.dir at a writable folder."
        )
        if message != self.error:
            log.error("%s", message)
        self.error, self._room, self._retry_at = message, 0, time.monotonic() + _RETRY_S


def _apply(records: dict[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if value is None:
            records.pop(key, None)
        else:
            records[key] = value


def _line(changes: Mapping[str, Any]) -> bytes:
    body = json.dumps(changes, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def _append(path: Path, data: bytes, sync: bool) -> None:
    with path.open("r+b") as file:  # fails if the file was deleted, so that it is written afresh
        file.seek(0, os.SEEK_END)
        file.write(data)
        if sync:
            file.flush()
            os.fdatasync(file.fileno())


def _replace(path: Path, data: bytes) -> None:
    write_atomic(path, data, private=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # or a power cut could bring the old file back
    finally:
        os.close(folder)


def _load(path: Path) -> dict[str, Any]:
    try:
        header, *lines = path.read_bytes().splitlines(keepends=True) or [_HEADER]
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        log.warning("Cannot read %s (%s); starting with an empty queue.", path, error.strerror)
        return {}
    name, _, version = header.strip().partition(b" ")
    if header != _HEADER and name == _HEADER.split()[0] and version.isdigit():
        log.warning("%s was written by another version, and is set aside.", path)
        with contextlib.suppress(OSError):
            path.replace(path.with_suffix(f".v{int(version)}"))
        return {}
    records: dict[str, Any] = {}
    damaged = int(header != _HEADER)
    for line in lines:
        checksum, _, body = line.rstrip(b"\n").partition(b" ")
        if checksum == b"%08x" % zlib.crc32(body) and body:
            _apply(records, json.loads(body))
        else:
            damaged += 1
    if damaged:
        log.warning("Skipped %d damaged lines of %s.", damaged, path)
    return records
