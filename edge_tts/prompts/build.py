"""Carries out a plan: renders, masters, encodes and writes each prompt."""

import collections
import contextlib
import dataclasses
import errno
import fcntl
import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from edge_tts.audio.formats import encode_whole
from edge_tts.errors import AudioError, Error, InputError
from edge_tts.prompts import layouts, mastering, review
from edge_tts.prompts.manifest import File, Manifest, digest
from edge_tts.prompts.plan import Order
from edge_tts.prompts.recording import Recording, recordings
from edge_tts.synthesis.runtime import Runtime
from edge_tts.tuning.parallel import layout_for

_TEMPORARY_FILES = f".{'[0-9a-f]' * 12}.tmp"  # as `atomic_file` names them


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps a second run out of it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder: {error.strerror}. Choose another.") from error
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(f"Another run is writing to {folder}. Wait for it to end.") from None
        except OSError:
            pass  # some network file systems cannot lock a folder
        yield
    finally:
        os.close(handle)


def build(
    scout: Runtime, manifest: Manifest, orders: Sequence[Order]
) -> Generator[tuple[Order, Error | None], None, None]:
    """Each order once its files are on disk, or with the reason why they are not."""
    if manifest.was_interrupted:
        for leftover in manifest.folder.rglob(_TEMPORARY_FILES):
            leftover.unlink()
    # One model at a time: a small board holds only one, and each has its own best number of workers.
    by_model = collections.defaultdict(list)
    for order in orders:
        voice = scout.selector.named(order.entry.voice, order.speech.offload)
        by_model[voice.model].append((voice, order))
    for group in by_model.values():
        layout = layout_for(scout, group[0][0])
        with layout.runtime(scout) as runtime:
            for order, result in recordings(runtime, [order for _, order in group], layout.workers):
                yield order, result if isinstance(result, Error) else _write(manifest, order, result)


def _write(manifest: Manifest, order: Order, recording: Recording) -> Error | None:
    rates = {path: layouts.rate_of(format) for path, format in order.files.items()}
    masters = {rate: mastering.at_telephone_level(recording.samples, rate) for rate in set(rates.values())}
    contents = {
        path: mastering.as_gsm(recording.samples)
        if format == "gsm"
        else encode_whole(masters[rates[path]], format, rates[path])
        for path, format in order.files.items()
    }
    files = {
        path: File(order.files[path], digest(data), order.entry.sound) for path, data in contents.items()
    }
    entry = dataclasses.replace(
        order.entry,
        seconds=round(len(recording.samples) / mastering.RATE, 3),
        waveform=review.waveform(masters[min(masters)]),
        warnings=tuple(recording.warnings),
        files=order.entry.files | files,
    )
    try:
        # Again, since planning may be long ago, and two names may be one file on this disk.
        for path in contents:
            manifest.check_free(path, order.entry.files.get(path))
        manifest.write(order.prompt.name, entry, contents)
    except InputError as error:
        return error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):  # no later row would fare better
            raise AudioError(
                f"Cannot write to {manifest.folder}: {error.strerror}. Make room and rerun."
            ) from error
        return AudioError(f"Cannot write its files: {error.strerror}. Check the folder and its rights.")
    return None
