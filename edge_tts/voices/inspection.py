"""A closer look at the models folder than a start can afford."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from edge_tts.errors import Error
from edge_tts.voices.store import VoiceStore

_VARINT, _LENGTH_PREFIXED = 0, 2  # protobuf's wire types
_GRAPH_FIELD = 7


def damage(store: VoiceStore, names: list[str] | None = None) -> Iterator[Error]:
    """What stops these voices, or any. Files are hashed anew: a failing SD card changes no size or date."""
    is_whole: dict[Path, bool] = {}  # voices may share files
    for name, (_, files) in store.find().items():
        if names is not None and name not in names:
            continue
        try:
            for path in [*files.model.values(), *files.data]:
                if path not in is_whole:
                    is_whole[path] = False
                    store.verified(path, name, reread=True)
                    if path not in files.data and not _is_complete_onnx(path):
                        raise store.damaged(path, name, "it is cut short, or is no ONNX model")
                    is_whole[path] = True
                if not is_whole[path]:
                    break
            else:
                store.voice(name)
        except Error as error:
            yield error


def changed_settings(store: VoiceStore) -> Iterator[Error]:
    """Settings and vocabularies that are not as they were installed. People edit them, so they still load."""
    voices = {path: name for name, (_, files) in store.find().items() for path in files.settings}
    for path, name in voices.items():
        if store.checksums.installed_sha256(path) is not None:
            try:
                store.verified(path, name, reread=True)
            except Error as error:
                yield error


def unused_files(store: VoiceStore) -> list[Path]:
    """Models, settings and styles that make no voice, because their other half is missing or misnamed."""
    found = store.find().values()
    used = {path.name for _, files in found for path in files.paths}  # by name: a second copy is no fault
    used |= {path.name for _, files in store.cloning_models().values() for path in files.paths}
    # Quantised models are published beside the one in use.
    shared = {
        path.parent for each, files in found if each.voices_share_a_model for path in files.model.values()
    }
    return [
        folder / name
        for folder, names in store.folders()
        for name in names
        if name.endswith((".onnx", ".onnx.json", ".bin")) and name not in used and folder not in shared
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
