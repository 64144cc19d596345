"""A closer look at the models folder than a start can afford."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from edge_tts.errors import Error
from edge_tts.models.discovery import KokoroFiles, PiperFiles, discover, walk
from edge_tts.models.store import VoiceStore

_VARINT, _LENGTH_PREFIXED = 0, 2  # protobuf's wire types
_GRAPH_FIELD = 7


def damage(store: VoiceStore, names: list[str] | None = None) -> Iterator[Error]:
    """What stops these voices, or any. Files are hashed anew: a failing SD card changes no size or date."""
    by_model: dict[Path, dict[str, PiperFiles | KokoroFiles]] = {}  # Kokoro's voices share one
    for name, files in sorted(discover(store.dir).items()):
        if names is None or name in names:
            by_model.setdefault(files.model, {})[name] = files
    for model, voices in by_model.items():
        first = next(iter(voices))
        try:
            store.verified(model, first, reread=True)
            if not _is_complete_onnx(model):
                raise store.damaged(model, first, "it is cut short, or is no ONNX model")
        except Error as error:
            yield error
            continue
        seen = set()  # they may also share an archive of styles
        for name, files in voices.items():
            try:
                if isinstance(files, KokoroFiles) and files.style not in seen:
                    seen.add(files.style)
                    store.verified(files.style, name, reread=True)
                store.voice(name)
            except Error as error:
                yield error


def changed_settings(store: VoiceStore) -> Iterator[Error]:
    """Settings and vocabularies that are not as they were installed. People edit them, so they still load."""
    voices = {path: name for name, files in discover(store.dir).items() for path in files.settings}
    for path, name in voices.items():
        if store.ledger.installed_sha256(path) is not None:
            try:
                store.verified(path, name, reread=True)
            except Error as error:
                yield error


def unused_files(models_dir: Path) -> list[Path]:
    """Models, settings and styles that make no voice, because their other half is missing or misnamed."""
    found = discover(models_dir).values()
    used = {path.name for files in found for path in files.paths}  # by name: a second copy is no fault
    kokoro_folders = {files.model.parent for files in found if isinstance(files, KokoroFiles)}
    return [
        folder / name
        for folder, names in walk(models_dir)
        for name in names
        if name.endswith((".onnx", ".onnx.json", ".bin"))
        and name not in used
        and folder not in kokoro_folders  # quantised models are published beside the one in use
    ]


def _is_complete_onnx(path: Path) -> bool:
    """Whether its outermost fields hold a graph and end with the file. Parsing it takes too much memory."""
    size, has_graph = path.stat().st_size, False
    with path.open("rb") as file:
        while file.tell() < size:
            tag, value = _varint(file), _varint(file)
            if tag is None or value is None or tag & 7 not in (_VARINT, _LENGTH_PREFIXED):
                return False
            if tag & 7 == _LENGTH_PREFIXED:
                if value > size - file.tell():
                    return False
                file.seek(value, os.SEEK_CUR)
                has_graph |= tag >> 3 == _GRAPH_FIELD
    return has_graph


def _varint(file: BinaryIO) -> int | None:
    value = 0
    for shift in range(0, 64, 7):
        if not (byte := file.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    return None
