"""The audio that the Python API returns."""

import os
import weakref
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edge_tts.errors import Error, InputError
from edge_tts.request import check_text
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.omissions import log_omissions
from edge_tts.synthesis.types import Chunk


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono speech: `samples` is one-dimensional float32 between -1 and 1."""

    samples: NDArray[np.float32]
    sample_rate: int

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the file's extension names."""
        from edge_tts.audio.formats import open_audio_file

        with open_audio_file(Path(path), self.sample_rate) as file:
            file.write(self.samples)


class AudioStream:
    """An iterator of `Audio`, blocking or with `async for`. Dropping it stops the work."""

    def __init__(self, owner: object, job: Job, parts: AsyncIterable[str] | None) -> None:
        self.is_stopped = False
        self._owner = owner  # a synthesizer that is dropped closes itself
        self._job = job
        self._chunks = iter(job)
        self._parts = parts
        self._is_reported = False
        weakref.finalize(self, job.cancel)

    def stop(self) -> None:
        """From any thread. The iteration then ends at once, without an error."""
        self.is_stopped = True
        self._job.cancel()

    close = stop

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Audio:
        if self._parts is not None:
            raise InputError("This text is asynchronous. Take its audio with `async for`.")
        if (chunk := next(self._chunks, None)) is None:
            self._report()
            raise StopIteration
        return _audio_of(chunk)

    async def __aiter__(self) -> AsyncIterator[Audio]:
        import asyncio

        feeder = None if self._parts is None else asyncio.create_task(self._feed(self._parts))
        try:
            async for chunk in self._job:
                yield _audio_of(chunk)
            self._report()
        finally:
            self._job.cancel()
            if feeder is not None:
                feeder.cancel()

    async def _feed(self, parts: AsyncIterable[str]) -> None:
        try:
            async for part in parts:
                self._job.feed(checked_part(part))
        except Exception as error:
            self._job.end(error)
        else:
            self._job.end()

    def _report(self) -> None:
        if not (self.is_stopped or self._is_reported):
            self._is_reported = True
            if self._job.cancelled:
                raise Error("The synthesizer was closed before the text ended.", reason="closed")
            log_omissions("", self._job.unpronounced, self._job.warnings, quote=True)


def _audio_of(chunk: Chunk) -> Audio:
    return Audio(np.clip(chunk.samples, -1.0, 1.0), chunk.sample_rate)


def checked_part(part: str) -> str:
    check_text(part, may_be_blank=True)
    return part
