"""Collects a reply as a WAV file. A long one lies on disk, since it could fill a small board's memory."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO, NamedTuple

from edge_tts.audio.formats import Encoder
from edge_tts.errors import AudioError, InputError
from edge_tts.frontends.shared.gateway import Reply

MAX_DURATION_S = 3600
_IN_MEMORY_BYTES = 1 << 20


class WholeWav(NamedTuple):
    file: IO[bytes]  # at its start
    size: int
    sample_rate: int


@contextlib.asynccontextmanager
async def whole_wav(reply: Reply, rate: int | None, folder: Path) -> AsyncIterator[WholeWav]:
    """`folder` is preferred to the temporary one, which on a Pi is in memory."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=_if_usable(folder)) as file:
        try:
            wav = await _collect(reply, rate, file)
        except OSError as error:
            raise AudioError(
                f"Cannot keep the audio on disk: {error.strerror}. Free some space, or use /tts/stream."
            ) from error
        yield wav


async def _collect(reply: Reply, rate: int | None, file: IO[bytes]) -> WholeWav:
    encoder: Encoder | None = None
    async for samples in reply.audio():
        if reply.duration_s > MAX_DURATION_S:
            raise InputError("The speech lasts over an hour. Use /tts/stream.", reason="too_long")
        encoder = encoder or Encoder("wav", reply.sample_rate, rate)
        await asyncio.to_thread(file.write, encoder.encode(samples))
    if encoder is None:
        raise InputError("The text makes no sound. Give some words.", reason="nothing_to_say")
    file.write(encoder.finish())
    size = file.tell()
    for offset, correction in encoder.corrections:
        file.seek(offset)
        file.write(correction)
    file.seek(0)
    return WholeWav(file, size, encoder.rate)


def _if_usable(folder: Path) -> str | None:
    return str(folder) if os.access(folder, os.W_OK) else None
