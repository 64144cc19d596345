"""Plays one text on the configured sound device."""

import concurrent.futures
import dataclasses
import time
from typing import Self

from edge_tts.audio.playback.buffer import MAX_BUFFERED_S, Ending, PlaybackBuffer
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.holdback import MARGIN
from edge_tts.audio.playback.player import Player
from edge_tts.config.announcer import AudioConfig
from edge_tts.errors import AudioError
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.types import Chunk

_BUFFER_MS = 200  # nothing has to stop this quickly, so it can be safer than the service's


class Playback:
    def __init__(self, config: AudioConfig, job: Job, rate: int) -> None:
        self._job = job
        self._ended: concurrent.futures.Future[Ending | AudioError] = concurrent.futures.Future()
        self._buffer = PlaybackBuffer(rate, self._ended.set_result)
        self._player = Player(
            Device(dataclasses.replace(config, buffer_ms=max(config.buffer_ms, _BUFFER_MS)))
        )
        if error := self._player.start(rate):
            self._player.close()
            raise AudioError(f"{error} To write a file, add -o FILE.", reason=error.reason) from error
        self._player.play(self._buffer)

    def add(self, chunk: Chunk) -> None:
        self._buffer.offer(chunk, 0 if chunk.cached else self._job.own_real_time_factor * MARGIN)
        while self._buffer.buffered_s > MAX_BUFFERED_S and not self._ended.done():
            time.sleep(0.1)
        if self._ended.done():
            self._await_end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is not KeyboardInterrupt:
                self._buffer.complete()
                self._await_end()
        finally:
            self._buffer.cut()
            self._player.close()

    def _await_end(self) -> None:
        if isinstance(ending := self._ended.result(), AudioError):
            raise ending
