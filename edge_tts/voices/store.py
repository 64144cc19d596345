"""The models folder: turns a voice's name into its checked files."""

import contextlib
import dataclasses
import difflib
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from edge_tts.errors import ModelError, VoiceError
from edge_tts.families import FAMILIES
from edge_tts.families.base import CloningFamily, LocalFamily
from edge_tts.families.voice import Voice, VoiceFiles, VoiceInfo, is_blend
from edge_tts.voices import catalogue
from edge_tts.voices.blend import parse_blend
from edge_tts.voices.checksums import ChecksumCache
from edge_tts.voices.derived import Derived

ADD_VOICE = "edgetts voices add NAME CLIP TRANSCRIPT"

_MAX_DEPTH = 6  # the hub nests some voices four folders deep


class Found(NamedTuple):
    family: LocalFamily[Any]
    files: VoiceFiles


class FoundModel(NamedTuple):
    family: CloningFamily[Any]
    files: VoiceFiles


class VoiceStore:
    def __init__(self, models_dir: Path, spare_dir: Path | None = None) -> None:
        """What is derived from the models lies in their folder, or in `spare_dir` if that is read-only."""
        self.dir = models_dir
        self._derived = Derived(models_dir, spare_dir)
        self.checksums = ChecksumCache(models_dir, self._derived.file("checksums.json"))
        self.catalogue = catalogue.entries()
        self.outside: dict[str, Found] = {}  # voices whose files a command was pointed at, by name

    def folders(self) -> Iterator[tuple[Path, list[str]]]:
        """Each folder in path order, with the names of its files."""
        for name, subfolders, files in os.walk(self.dir, followlinks=True):
            folder = Path(name)
            too_deep = len(folder.parts) - len(self.dir.parts) >= _MAX_DEPTH
            subfolders[:] = [] if too_deep else sorted(each for each in subfolders if each[0] != ".")
            # macOS leaves a hidden twin of each file on FAT cards.
            yield folder, sorted(each for each in files if each[0] != ".")

    def find(self) -> dict[str, Found]:
        """Every voice, sorted by name; of two with one name, the first in path order."""
        found: dict[str, Found] = {}
        for folder, names in self.folders():
            for family in FAMILIES:
                for name, files in family.find(folder, names):
                    found.setdefault(name, Found(family, files))
        return dict(sorted(found.items()))

    def cloning_models(self) -> dict[Path, FoundModel]:
        """The models that take a voice from a recording, by their folders."""
        return {
            place: FoundModel(family, files)
            for folder, names in self.folders()
            for family in FAMILIES
            if isinstance(family, CloningFamily)
            for place, files in family.find_models(folder, names)
        }

    def installed(self) -> list[VoiceInfo]:
        infos = (family.describe(name, files) for name, (family, files) in self.find().items())
        return [
            dataclasses.replace(info, licence=entry.info.licence)
            if (entry := self.catalogue.get(info.name))
            else info
            for info in infos
        ]

    def voice(self, name: str, *, reread: bool = False) -> Voice:
        """`name` is a voice, `VOICE#SPEAKER` or a blend. `reread` hashes even files that look unchanged."""
        found = self.find() | self.outside
        base, _, speaker = (name, "", "") if name in found else name.partition("#")
        shares = parse_blend(name) if is_blend(name) and base not in found else {base: 1.0}
        for part in shares:
            if part not in found:
                raise self._unknown(part, found)
            for path in [*found[part].files.model.values(), *found[part].files.data] if reread else ():
                self.verified(path, part, reread=True)
        if base in found:
            family, files = found[base]
            return family.speaker(base, speaker, files, self) if speaker else family.voice(base, files, self)
        family, *others = dict.fromkeys(found[part].family for part in shares)
        if others:
            raise VoiceError(f"The voices in {name!r} belong to different models. Blend voices of one model.")
        return family.blend(name, {part: (found[part].files, share) for part, share in shares.items()}, self)

    def verified(self, path: Path, voice_name: str, *, reread: bool = False) -> str:
        """The SHA-256 of a file of this voice."""
        with self.reading(path, voice_name):
            sha256, size = self.checksums.sha256(path, reread=reread), path.stat().st_size
        expected = self.checksums.installed_sha256(path)
        # A file that the user brought may be their own; with a published one's name and size it is a copy.
        entry = self.catalogue.get(voice_name)
        for file in entry.files if entry else ():
            algorithm, _, digest = (file.checksum or "").partition(":")
            if self.dir / file.path == path and file.size == size and algorithm == "sha256":
                expected = digest
        if expected not in (None, sha256):
            raise self.damaged(path, voice_name, "its checksum is wrong")
        return sha256

    def damaged(self, path: Path, voice_name: str, cause: str) -> ModelError:
        # A family's index is not at hand offline, and a bundle may have brought somebody's own voice.
        pulled = catalogue.guess(voice_name) and self.checksums.installed_sha256(path)
        published = voice_name if voice_name in self.catalogue or pulled else self._published_model(path)
        cure = f"Mend it with `edgetts voices pull {published}`" if published else "Copy it there again"
        cure += ", or import a bundle that has it."
        return ModelError(f"{path} is damaged ({cause}). {cure}", reason="damaged_voice")

    def derived_folder(self, name: str) -> Path:
        return self._derived.folder(name)

    @contextlib.contextmanager
    def reading(self, path: Path, voice_name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else "it cannot be read"
            raise self.damaged(path, voice_name, cause) from error

    def _published_model(self, path: Path) -> str | None:
        """The smallest one in the catalogue that has this file, and of which no file is missing."""
        models = {
            name: [self.dir / file.path for file in entry.files]
            for name, entry in self.catalogue.items()
            if catalogue.is_model(entry)
        }
        having = [name for name, paths in models.items() if path in paths and all(map(Path.exists, paths))]
        return min(having, key=lambda name: len(models[name]), default=None)

    def _unknown(self, name: str, found: dict[str, Found]) -> VoiceError:
        if name in self.catalogue and catalogue.is_model(self.catalogue[name]):
            return VoiceError(f"{name} is a model, not a voice. Pull it, then make one with `{ADD_VOICE}`.")
        if name in self.catalogue or catalogue.guess(name):
            message = f"The voice {name} is not installed. Get it with `edgetts voices pull {name}`."
            return VoiceError(message, reason="voice_missing")
        if name.endswith(".onnx"):
            return VoiceError(
                "A voice is a name, not a file. Put its files in the folder that models.dir names."
            )
        close = difflib.get_close_matches(name, [*found, *self.catalogue], 1)
        hint = f"Did you mean {close[0]}? " if close else ""
        return VoiceError(f"There is no voice {name!r} here. {hint}`edgetts voices list` shows them all.")
