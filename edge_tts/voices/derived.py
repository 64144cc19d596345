"""Where the files go that are derived from the models: beside them, or elsewhere if that is read-only."""

import contextlib
import os
from pathlib import Path

from edge_tts.files import can_write

PREPARED = ".prepared"


class Derived:
    def __init__(self, models_dir: Path, spare_dir: Path | None) -> None:
        self._beside = models_dir / PREPARED
        self._spare = spare_dir / "prepared" if spare_dir else self._beside

    def file(self, name: str) -> Path:
        """One that lies beside the models serves even if it cannot be rewritten."""
        usable = os.access(self._beside / name, os.R_OK) or can_write(self._beside)
        return (self._beside if usable else self._spare) / name

    def folder(self, name: str) -> Path:
        """It takes new entries. A stand-in for a read-only one has links to all that is in that."""
        beside, spare = self._beside / name, self._spare / name
        if can_write(beside):
            return beside
        try:
            spare.mkdir(parents=True, exist_ok=True)
            for entry in beside.glob("[!.]*"):
                with contextlib.suppress(FileExistsError):
                    (spare / entry.name).symlink_to(entry.absolute())
        except OSError:
            return beside
        return spare
