"""Reads a bundle's files from its archive, also after a desktop has unzipped it or zipped it again."""

import contextlib
import io
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MANIFEST = "bundle.json"

_LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Member:
    size: int
    is_link: bool
    open: Callable[[], IO[bytes]]


@contextlib.contextmanager
def members_of(path: Path) -> Iterator[dict[str, Member]]:
    """By their paths from the manifest's folder. The paths are not checked."""
    if path.is_dir():
        yield _tidied(dict(_in_folder(path)))
    else:
        with zipfile.ZipFile(path) as archive:
            yield _tidied(dict(_in_archive(archive)))


def _in_folder(folder: Path) -> Iterator[tuple[str, Member]]:
    if not (folder / MANIFEST).exists() and not any(folder.glob(f"*/{MANIFEST}")):
        return  # it may be a whole disk
    for path in folder.rglob("*"):
        if path.is_symlink() or path.is_file():
            member = Member(path.lstat().st_size, path.is_symlink(), partial(io.FileIO, path))
            yield path.relative_to(folder).as_posix(), member


def _in_archive(archive: zipfile.ZipFile) -> Iterator[tuple[str, Member]]:
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")  # as Windows PowerShell writes them
        if not name.endswith("/"):
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            yield name, Member(entry.file_size, is_link, partial(archive.open, entry))


def _tidied(members: dict[str, Member]) -> dict[str, Member]:
    wanted = {
        name: member
        for name, member in members.items()
        if not any(part in _LITTER or part.startswith("._") for part in name.split("/"))
    }
    manifests = [name for name in wanted if name.rpartition("/")[2] == MANIFEST]
    top = min(manifests, key=len, default="").removesuffix(MANIFEST)
    if top.startswith("/") or ".." in top.split("/"):
        return wanted
    return {name.removeprefix(top): member for name, member in wanted.items()}
