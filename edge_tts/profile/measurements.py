"""What `edgetts tune` measured, kept per hardware, model and runtime version."""

import dataclasses
import hashlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_tts import __version__
from edge_tts.errors import Error
from edge_tts.files import read_versioned, write_atomic
from edge_tts.profile.board import usable_threads
from hwprobe import Hardware

TIE = 1.05  # times within this factor of each other differ only by noise
_VERSION = 1


@dataclass(frozen=True)
class Measurement:
    """One way to run a model, and how fast it is on a sentence of about four seconds."""

    variant: str
    threads: int
    window_frames: int
    first_audio_s: float
    real_time_factor: float


class Measurements:
    def __init__(self, state_dir: Path, hardware: Hardware, onnxruntime_version: str) -> None:
        self.path = state_dir / "tuning.json"
        machine = (hardware.arch, hardware.cpu, hardware.board, hardware.features, usable_threads(hardware))
        self._context = f"{machine} {onnxruntime_version} {__version__}"

    def of(self, model_sha256: str) -> list[Measurement]:
        """Empty where there are none, or the file is damaged: the estimates then serve."""
        try:
            return [
                Measurement(
                    str(row["variant"]),
                    max(1, int(row["threads"])),
                    max(1, int(row["window_frames"])),
                    float(row["first_audio_s"]),
                    float(row["real_time_factor"]),
                )
                for row in self._read()[self._key(model_sha256)]
            ]
        except (KeyError, TypeError, ValueError):
            return []

    def check_writable(self) -> None:
        """Raise now what would stop `save`. It leaves no file, which would say that the board is tuned."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=self.path.parent) as trial:
                trial.write(b"\0")  # a full disk still takes an empty file
        except OSError as error:
            raise Error(
                f"Cannot save {self.path}: {error.strerror}. Free some space, run this as the user "
                "who owns that folder, or point state.dir at a writable one."
            ) from error

    def save(self, model_sha256: str, measurements: Sequence[Measurement]) -> None:
        results = self._read() | {
            self._key(model_sha256): [dataclasses.asdict(each) for each in measurements]
        }
        write_atomic(self.path, json.dumps({"version": _VERSION, "results": results}, indent=1).encode())

    def _key(self, model_sha256: str) -> str:
        return hashlib.sha256(f"{self._context} {model_sha256}".encode()).hexdigest()[:24]

    def _read(self) -> dict[str, Any]:
        return read_versioned(self.path, _VERSION, "results")
