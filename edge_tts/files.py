"""Reading files as people save them, and writing files that survive a power cut."""

import contextlib
import functools
import json
import os
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from edge_tts.decoding import decode_text
from edge_tts.errors import InputError


def shipped(name: str) -> Path:
    """A path under configs/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return (package if (package / "configs").is_dir() else package.parent) / "configs" / name


@contextlib.contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Explains why a file that the user named cannot be read."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from error


def read_bytes(path: Path, *, limit: int) -> bytes:
    """A user's file, refused if it is longer than `limit` bytes."""
    with reading(path), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit % (1 << 20) == 0 else f"{limit:,} bytes"
        raise InputError(f"{path} is larger than the limit of {size}. Split or shorten it.")
    return data


def read_text(path: Path, encoding: str | None = None, *, limit: int = 16 << 20) -> str:
    return decode_text(read_bytes(path, limit=limit), str(path), encoding)


def read_versioned(path: Path, version: int, key: str) -> dict[str, Any]:
    """A table in one of our JSON files. One that is missing, damaged or of another version is empty."""
    try:
        document = json.loads(path.read_bytes())
        return dict(document[key]) if document["version"] == version else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def can_write(folder: Path) -> bool:
    """Or create it."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.access(each, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _is_shared(folder: Path) -> bool:
    """The installer's default ACLs name who may use a file. They take effect through its group's bits."""
    try:
        return "system.posix_acl_default" in os.listxattr(folder)
    except OSError:
        return False


def make_private(folder: Path) -> None:
    """Shuts other accounts out of it, if it is there and ours."""
    with contextlib.suppress(OSError):
        mode = stat.S_IMODE(folder.stat().st_mode)
        if unwanted := mode & (0o007 if _is_shared(folder) else 0o077):
            folder.chmod(mode ^ unwanted)


@contextlib.contextmanager
def atomic_file(path: Path, *, durable: bool = True, private: bool = False) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole or not at all; `durable` also waits for the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
    mode = (0o660 if _is_shared(path.parent) else 0o600) if private else 0o666
    try:
        with open(temporary, "w+b", opener=functools.partial(os.open, mode=mode)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_atomic(path: Path, data: bytes, *, durable: bool = True, private: bool = False) -> None:
    with atomic_file(path, durable=durable, private=private) as file:
        file.write(data)
