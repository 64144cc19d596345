"""What a folder of prompts holds, and which of its files are this tool's.

A prompt is noted in a journal before its files appear, so a killed run leaves none that looks foreign.
"""

import contextlib
import dataclasses
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_tts.audio.formats import format_named
from edge_tts.errors import InputError
from edge_tts.files import write_atomic

GENERATOR = "edgetts prompts"
_VERSION = 1
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


@dataclass(frozen=True)
class File:
    format: str
    sha256: str
    sound: str  # the `Entry.sound` that it was rendered from


@dataclass(frozen=True)
class Entry:
    text: str
    reading: str
    voice: str
    recipe: str  # a digest of the row and the settings: while it holds, the text need not even be read
    sound: str  # a digest of what reaches the model: while it holds, nothing need be rendered
    seconds: float = 0.0
    waveform: str = ""  # a hexadecimal digit per column
    warnings: tuple[str, ...] = ()
    files: dict[str, File] = dataclasses.field(default_factory=dict)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Manifest:
    def __init__(self, folder: Path, force: bool = False) -> None:
        self.folder = folder
        self._path = folder / "manifest.json"
        self._journal = folder / ".manifest.journal"
        self._saved = b""
        self._force = force
        self.entries = self._read()
        self.was_interrupted = self._journal.exists()
        if self.was_interrupted:
            self._replay()

    def is_ours(self, path: str, file: File | None) -> bool:
        """Whether the file is there, just as this tool wrote it."""
        try:
            return file is not None and digest((self.folder / path).read_bytes()) == file.sha256
        except OSError:
            return False

    def check_free(self, path: str, file: File | None) -> None:
        target = self.folder / path
        if not self._force and os.path.lexists(target) and not self.is_ours(path, file):
            raise InputError(
                f"{target} was not written by this tool, or has changed since. --force replaces it."
            )

    def write(self, name: str, entry: Entry, contents: dict[str, bytes]) -> None:
        line = json.dumps({"version": _VERSION, "name": name, "entry": dataclasses.asdict(entry)})
        with self._journal.open("ab") as journal:
            journal.write(f"\n{line}".encode())  # on a line of its own even after a torn one
            journal.flush()
            os.fsync(journal.fileno())
        try:
            for path, data in contents.items():
                write_atomic(self.folder / path, data)
        except BaseException:
            self._merge(name, entry)
            raise
        self.entries[name] = entry

    def save(self) -> None:
        prompts = {name: dataclasses.asdict(entry) for name, entry in sorted(self.entries.items())}
        document = {"generator": GENERATOR, "version": _VERSION, "prompts": prompts}
        if (data := json.dumps(document, ensure_ascii=False, indent=1).encode()) != self._saved:
            write_atomic(self._path, data)
        self._journal.unlink(missing_ok=True)

    def _read(self) -> dict[str, Entry]:
        try:
            self._saved = self._path.read_bytes()
            document = json.loads(self._saved)
            if document["generator"] == GENERATOR and document["version"] == _VERSION:
                return {name: _entry(fields) for name, fields in document["prompts"].items()}
        except FileNotFoundError:
            return {}
        except _DAMAGE:
            pass
        if self._force:
            return {}
        raise InputError(
            f"{self._path} is damaged, from a newer version, or another program's. "
            "Choose another folder, or add --force to replace it and render everything."
        )

    def _replay(self) -> None:
        for line in self._journal.read_bytes().splitlines():
            with contextlib.suppress(*_DAMAGE):
                record = json.loads(line)
                if record["version"] == _VERSION:
                    self._merge(record["name"], _entry(record["entry"]))

    def _merge(self, name: str, entry: Entry) -> None:
        """Take over those files of `entry` that reached the disk."""
        before = self.entries[name].files if name in self.entries else {}
        arrived = {path: file for path, file in entry.files.items() if self.is_ours(path, file)}
        self.entries[name] = dataclasses.replace(entry, files=before | arrived)


def _entry(fields: dict[str, Any]) -> Entry:
    files = {
        path: File(format_named(file["format"]), file["sha256"], file["sound"])
        for path, file in fields["files"].items()
    }
    texts = {key: str(fields[key]) for key in ("text", "reading", "voice", "recipe", "sound", "waveform")}
    warnings = tuple(map(str, fields["warnings"]))
    return Entry(**texts, seconds=float(fields["seconds"]), warnings=warnings, files=files)
