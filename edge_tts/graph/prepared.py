"""Prepared graphs: built once, in a child process, so that onnx and the build's memory never stay."""

import errno
import fcntl
import hashlib
import json
import logging
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edge_tts.errors import ModelError

_log = logging.getLogger(__name__)

_MANIFEST = "manifest.json"
_MANIFEST_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    builder: str  # the module that has build(source, target, options)
    name: str
    version: int  # raise it when the builder's output changes
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def folder_name(self) -> str:
        digest = hashlib.sha256(json.dumps(dict(self.options), sort_keys=True).encode()).hexdigest()
        return f"{self.name}.{self.version}.{digest[:8]}"


def prepared_folder(source: Path, prepared_dir: Path, recipe: Recipe) -> Path:
    """The folder that `recipe` makes from the model at `source`; a missing or damaged one is built."""
    target = prepared_dir / recipe.folder_name
    if _is_whole(target):
        return target
    try:
        prepared_dir.mkdir(parents=True, exist_ok=True)
        with (prepared_dir / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _is_whole(target):  # another process may have built it meanwhile
                _build(source, target, recipe, lock.fileno())
    except OSError as error:
        raise ModelError(
            f"Cannot write prepared graphs to {prepared_dir}: {error.strerror}. "
            "Free some space, or run `edgetts voices pull` as the user who owns that folder."
        ) from error
    return target


def damaged_folders(prepared_dir: Path) -> list[Path]:
    """Those that will be built again when they are next needed."""
    return [each for each in sorted(prepared_dir.glob("[!.]*")) if each.is_dir() and not _is_whole(each)]


def _is_whole(folder: Path) -> bool:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        checksums = manifest["crc32"].items()
        return manifest["version"] == _MANIFEST_VERSION and all(_crc32(folder / n) == c for n, c in checksums)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def _build(source: Path, target: Path, recipe: Recipe, lock: int) -> None:
    _log.info("Preparing %s (%s); this is done once.", source, recipe.name)
    scratch = target.with_name(".building")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        _run_builder(source, scratch, recipe, lock)
        files = sorted(path for path in scratch.rglob("*") if path.is_file())
        checksums = {str(path.relative_to(scratch)): _crc32(path) for path in files}
        (scratch / _MANIFEST).write_text(json.dumps({"version": _MANIFEST_VERSION, "crc32": checksums}))
        _remove(target)
        scratch.rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    for other in target.parent.iterdir():
        if other.name.rsplit(".", 2)[0] == recipe.name and other.name.split(".")[-2] != str(recipe.version):
            _remove(other)


def _remove(folder: Path) -> None:
    if folder.is_symlink():  # to a read-only models folder
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _run_builder(source: Path, target: Path, recipe: Recipe, lock: int) -> None:
    child = subprocess.run(
        [sys.executable, "-P", "-m", "edge_tts.graph", recipe.builder, str(source), str(target)],
        input=json.dumps(dict(recipe.options)),
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        pass_fds=[lock],  # if this process is killed, the child holds the lock until it has stopped writing
        check=False,
    )
    _log.debug("%s", child.stderr)
    if child.returncode == 0:
        return
    cause = child.stderr.strip().rpartition("\n")[2]
    if child.returncode < 0 or "MemoryError" in cause or "bad_alloc" in cause:
        raise ModelError(
            f"Preparing {source} was cut short, probably for lack of memory. Close other programs, "
            "or prepare it on a larger machine and carry it over with `edgetts voices bundle`.",
            reason="out_of_memory",
        )
    if (full := os.strerror(errno.ENOSPC)) in cause:
        raise OSError(errno.ENOSPC, full)
    raise ModelError(f"Cannot prepare {source}: {cause}")


def _crc32(path: Path) -> int:
    # Cheap enough for every start, and it fills the page cache for the load that follows.
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc
