"""Finds Piper and Kokoro files in a folder, in the layouts that they are published in."""

import contextlib
import json
import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_tts.models.catalogue import kokoro_v1_symbol_ids

_MAX_DEPTH = 6  # the hub nests Piper voices four folders deep
_VOCABULARIES = ("tokenizer.json", "tokens.txt", "config.json")


@dataclass(frozen=True)
class PiperFiles:
    model: Path
    config: Path

    @property
    def settings(self) -> list[Path]:
        return [self.config]

    @property
    def paths(self) -> list[Path]:
        """The last one makes the voice visible."""
        return [self.model, self.config]


@dataclass(frozen=True)
class KokoroFiles:
    model: Path
    folder: Path
    style: Path  # one voice's .bin, or an .npz archive of many
    in_archive: bool

    @property
    def settings(self) -> list[Path]:
        return [self.folder / name for name in _VOCABULARIES if (self.folder / name).exists()]

    @property
    def paths(self) -> list[Path]:
        """The last one makes the voice visible."""
        return [self.model, *self.settings, self.style]


def walk(models_dir: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder in path order, with the names of its files."""
    for name, subfolders, files in os.walk(models_dir, followlinks=True):
        folder = Path(name)
        too_deep = len(folder.parts) - len(models_dir.parts) >= _MAX_DEPTH
        subfolders[:] = [] if too_deep else sorted(each for each in subfolders if not each.startswith("."))
        # macOS leaves a hidden twin of each file on FAT cards.
        yield folder, sorted(each for each in files if not each.startswith("."))


def discover(models_dir: Path) -> dict[str, PiperFiles | KokoroFiles]:
    """Voice names and their files; of two with one name, the first in path order."""
    found: dict[str, PiperFiles | KokoroFiles] = {}
    for folder, files in walk(models_dir):
        unpaired = []
        for model in (folder / file for file in files if file.endswith(".onnx")):
            configs = [each for each in (f"{model.name}.json", f"{model.stem}.json") if each in files]
            if configs:
                found.setdefault(model.stem, PiperFiles(model, folder / configs[0]))
            else:
                unpaired.append(model)
        for voice, kokoro in _kokoro_voices(folder, unpaired or list(folder.glob("onnx/*.onnx"))):
            found.setdefault(voice, kokoro)
    return found


def _kokoro_voices(folder: Path, models: list[Path]) -> Iterator[tuple[str, KokoroFiles]]:
    models = [model for model in models if model.is_file()]
    if not models:
        return
    model = max(models, key=lambda path: path.stat().st_size)  # fp32, where quantised files lie beside it
    for style in sorted([*folder.glob("voices/[!.]*.bin"), *folder.glob("[a-z][fm]_*.bin")]):
        yield style.stem, KokoroFiles(model, folder, style, in_archive=False)
    for archive in sorted(folder.glob("voices*")):
        with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(archive) as members:
            for member in members.namelist():
                yield member.removesuffix(".npy"), KokoroFiles(model, folder, archive, in_archive=True)


def kokoro_symbol_ids(folder: Path) -> dict[str, tuple[int, ...]]:
    """The vocabulary that lies beside a Kokoro model, or else that of v1.0."""
    vocabulary: Any = None
    if (folder / "tokenizer.json").exists():
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    elif (folder / "tokens.txt").exists():
        lines = (folder / "tokens.txt").read_text("utf-8-sig").splitlines()
        vocabulary = {line.rpartition(" ")[0] or " ": line.rpartition(" ")[2] for line in lines if line}
    elif (folder / "config.json").exists():
        vocabulary = json.loads((folder / "config.json").read_bytes()).get("vocab")
    if not vocabulary:
        return kokoro_v1_symbol_ids()
    return {symbol: (int(index),) for symbol, index in vocabulary.items() if symbol != "$"}
