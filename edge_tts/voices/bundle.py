"""Bundles: voices and their prepared graphs in one file, for a board without a network or memory to spare.

A bundle is a ZIP archive. Its paths are those under the models folder, and `bundle.json` lists them all.
"""

import contextlib
import errno
import fcntl
import hashlib
import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from edge_tts import __version__
from edge_tts.errors import InputError, ModelError, VoiceError
from edge_tts.files import atomic_file, make_private, reading, write_atomic
from edge_tts.voices.bundle_source import MANIFEST, Member, members_of
from edge_tts.voices.derived import PREPARED
from edge_tts.voices.store import VoiceStore

_VERSION = 1
_MAX_MANIFEST_BYTES = 4 << 20
_BLOCK_BYTES = 1 << 20
_SPARE_BYTES = 32 << 20  # a full disk would stop the journal
_NAME = r"[^./\\\x00-\x1f][^/\\\x00-\x1f]*"  # not hidden, so neither . nor ..
_INSIDE = re.compile(rf"(?:\{PREPARED}/[0-9a-f]{{16}}/)?{_NAME}(?:/{_NAME})*")
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    TypeError,
    OverflowError,
)
# A seek to a damaged offset, or paths that cannot be.
_BAD_CONTENT = (errno.EINVAL, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG)


@dataclass(frozen=True)
class Contents:
    release: str  # that prepared the graphs
    voices: list[str]
    files: dict[str, str]  # the SHA-256 of each path


def voice_files(store: VoiceStore, names: Sequence[str]) -> dict[str, Path]:
    """The published files of these installed voices, by their paths in a bundle."""
    found = store.find()
    return {
        path.relative_to(store.dir).as_posix(): path for name in names for path in found[name].files.paths
    }


def private_voices(store: VoiceStore, names: Sequence[str]) -> list[str]:
    found = store.find()
    return [name for name in names if found[name].files.private]


def write_bundle(
    target: Path, voices: Sequence[str], files: Mapping[str, Path], private: bool = False
) -> None:
    """Files are installed in the order of `files`, so those that make a voice visible come last."""
    checksums = {}
    # Weights do not compress.
    with atomic_file(target, private=private) as output, zipfile.ZipFile(output, "w") as archive:
        for name, path in files.items():
            with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as member:
                checksums[name] = _copy(source, member)
        manifest = {"version": _VERSION, "release": __version__, "voices": list(voices), "files": checksums}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def import_bundle(store: VoiceStore, path: Path) -> Contents:
    """Nothing is installed until every file has been unpacked and found right."""
    with reading(path):
        os.close(os.open(path, os.O_RDONLY))
    try:
        with _staging_folder(store.dir) as staging:
            contents = _unpack(path, staging)
            _check_recordings(store, staging, path)
            _install(store, staging, contents)
    except OSError as error:
        raise ModelError(
            f"Cannot import {path} into {store.dir}: {error.strerror or error}. "
            "Check the folder's permissions and free space, or set models.dir."
        ) from error
    return contents


@contextlib.contextmanager
def _staging_folder(models_dir: Path) -> Iterator[Path]:
    """It has one name, so that the next import removes what a power cut left."""
    staging = models_dir / ".importing"
    models_dir.mkdir(parents=True, exist_ok=True)
    with (models_dir / ".import.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        make_private(staging)  # which files are private shows only once they are unpacked
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _unpack(origin: Path, staging: Path) -> Contents:
    try:
        with members_of(origin) as members:
            contents = _read_manifest(members[MANIFEST], origin)
            _check_members(members, contents, origin)
            _check_space(sum(each.size for each in members.values()), staging)
            for name, checksum in contents.files.items():
                with members[name].open() as member, atomic_file(staging / name) as output:
                    if _copy(member, output) != checksum:
                        raise _refused(origin, f"the checksum of {name} is wrong")
        unpacked = VoiceStore(staging)
        for name, checksum in contents.files.items():
            if not name.startswith(PREPARED):
                unpacked.checksums.record_install(staging / name, checksum)  # or it would hash them again
        for name in contents.voices:
            unpacked.voice(name)
        for path in (path for _, files in unpacked.find().values() for path in files.private):
            write_atomic(path, path.read_bytes(), private=True)
    except (VoiceError, ModelError) as error:
        raise _refused(origin, "a voice in it is incomplete or damaged") from error
    except InputError:
        raise
    except _UNREADABLE as error:
        raise _refused(origin, "it is damaged, or not a bundle") from error
    except OSError as error:
        if error.errno not in _BAD_CONTENT:
            raise
        raise _refused(origin, "it is damaged") from error
    return contents


def _read_manifest(member: Member, origin: Path) -> Contents:
    with member.open() as file:
        manifest = json.loads(file.read(_MAX_MANIFEST_BYTES))
    if manifest["version"] > _VERSION:
        raise InputError(f"{origin} was made by a later release. Upgrade this one, then import it again.")
    return Contents(str(manifest["release"]), list(map(str, manifest["voices"])), dict(manifest["files"]))


def _check_members(members: Mapping[str, Member], contents: Contents, origin: Path) -> None:
    for name, member in members.items():
        if not _INSIDE.fullmatch(name) or member.is_link:
            raise _refused(origin, f"{name!r} is not a plain path inside it")
    if missing := contents.files.keys() - members.keys():
        hint = "; file managers hide that folder" if min(missing).startswith(PREPARED) else ""
        raise _refused(origin, f"it lacks {min(missing)!r}{hint}")
    if unlisted := members.keys() - {*contents.files, MANIFEST}:
        raise _refused(origin, f"it holds {min(unlisted)!r}, which it does not list")


def _check_space(needed: int, staging: Path) -> None:
    free = shutil.disk_usage(staging).free
    if needed + _SPARE_BYTES > free:
        raise OSError(
            errno.ENOSPC, f"it needs {(needed + _SPARE_BYTES) >> 20} MB, and {free >> 20} MB are free"
        )


def _check_recordings(store: VoiceStore, staging: Path, origin: Path) -> None:
    """Unlike a published file, a recording that is replaced cannot be fetched again."""
    arriving = VoiceStore(staging).find()
    for name, (_, files) in store.find().items():
        if files.private and name in arriving:
            theirs = arriving[name].files.private
            if [each.read_bytes() for each in files.private] != [each.read_bytes() for each in theirs]:
                raise InputError(
                    f"Nothing was imported from {origin}: its voice {name} differs from the one here. "
                    f"To replace that, first remove {' and '.join(map(str, files.private))}."
                )


def _install(store: VoiceStore, staging: Path, contents: Contents) -> None:
    for name in contents.files:
        target = store.dir / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            raise OSError(errno.EISDIR, f"{target} is a folder")
    for name, checksum in contents.files.items():
        shutil.move(staging / name, store.dir / name)  # a linked folder may be on another disk
        if not name.startswith(PREPARED):
            store.checksums.record_install(store.dir / name, checksum)


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    """Returns the SHA-256 of what was copied."""
    digest = hashlib.sha256()
    while block := source.read(_BLOCK_BYTES):
        digest.update(block)
        target.write(block)
    return digest.hexdigest()


def _refused(origin: Path, cause: str) -> InputError:
    return InputError(
        f"Nothing was imported from {origin}: {cause}. Copy it again, or make it anew with "
        "`edgetts voices bundle`.",
        reason="damaged_bundle",
    )
