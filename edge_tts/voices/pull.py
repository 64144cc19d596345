"""Installs published voices. Only commands that a person typed come here."""

import dataclasses
import difflib
import logging
import tarfile
from pathlib import Path

from edge_tts.errors import ModelError, VoiceError
from edge_tts.families import FAMILIES
from edge_tts.families.published import Entry, Published
from edge_tts.families.voice import is_blend
from edge_tts.files import write_atomic
from edge_tts.voices import catalogue
from edge_tts.voices.blend import parse_blend
from edge_tts.voices.checksums import matches
from edge_tts.voices.download import DownloadError, download
from edge_tts.voices.store import VoiceStore

_log = logging.getLogger(__name__)


def pull(store: VoiceStore, name: str) -> list[Entry]:
    """Install a voice, or each voice of a blend; files that are already right are kept."""
    names = list(parse_blend(name)) if is_blend(name) else [name.partition("#")[0]]
    try:
        entries = [_entry(store, each) for each in names]
        for entry in entries:
            _check_before_download(store, entry)
            for file in entry.files:
                _install(store, file)
    except OSError as error:
        raise ModelError(
            f"Cannot install {name} in {store.dir}: {error.strerror or error}. "
            "Check the folder's permissions and free space, or set models.dir."
        ) from error
    return entries


def published_entries(store: VoiceStore) -> dict[str, Entry]:
    """The catalogue with every voice of the families' indexes, which are downloaded once."""
    entries: dict[str, Entry] = {}
    for family in FAMILIES:
        if index := family.index():
            _install(store, index)
            entries |= family.indexed((store.dir / index.path).read_bytes())
    return entries | store.catalogue


def _entry(store: VoiceStore, name: str) -> Entry:
    entries = (
        published_entries(store) if name not in store.catalogue and catalogue.guess(name) else store.catalogue
    )
    if name not in entries:
        close = difflib.get_close_matches(name, entries, 1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise VoiceError(f"No voice {name!r} is published. {hint}`edgetts voices list --all` shows them all.")
    return entries[name]


def _check_before_download(store: VoiceStore, entry: Entry) -> None:
    """The checked file waits aside, since in its place it would announce the voice."""
    if entry.check is not None and not _is_right(store, entry.files[-1]):
        download(aside := _aside(entry.files[-1]), store.dir)
        entry.check((store.dir / aside.path).read_bytes())


def _aside(file: Published) -> Published:
    return dataclasses.replace(file, path=f".downloads/{Path(file.path).name}")


def _install(store: VoiceStore, file: Published) -> None:
    try:
        if file.checksum and _aside(file) != file and _is_right(store, _aside(file)):
            (store.dir / _aside(file).path).replace(store.dir / file.path)
        elif not _is_right(store, file):
            download(file, store.dir)
    except DownloadError:
        if file.archive is None:
            raise
        _log.info("The hub did not have %s; taking it from its makers' package.", Path(file.path).name)
        archive, member = file.archive
        _install(store, archive)
        _extract(store.dir / archive.path, member, store.dir / file.path)
    store.checksums.record_install(store.dir / file.path)


def _is_right(store: VoiceStore, file: Published) -> bool:
    path = store.dir / file.path
    if not path.is_file():
        return False
    if file.checksum is None:
        installed = store.checksums.installed_sha256(path)
        was_brought = file.unchecked and installed is None  # a download would be no better known
        return was_brought or store.checksums.sha256(path, reread=True) == installed
    return matches(path, file.checksum)


def _extract(archive: Path, name: str, target: Path) -> None:
    with tarfile.open(archive) as tarball:
        for member in tarball:
            if member.name == name and (content := tarball.extractfile(member)):
                write_atomic(target, content.read())
                return
    raise DownloadError(f"{archive} does not hold {target.name}. Try again when the hub can be reached.")
