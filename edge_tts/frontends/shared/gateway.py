"""Where a network client's request becomes a job. All front ends share one gateway."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, NamedTuple

from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import Error
from edge_tts.frontends.shared.admission import Admission, Slot, slots_for
from edge_tts.frontends.shared.stats import RequestStats
from edge_tts.frontends.shared.voice_list import VoiceList
from edge_tts.request import Request
from edge_tts.synthesis.omissions import log_omissions, loggable
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency

log = logging.getLogger(__name__)

_PIECE_S = 0.5  # a cached sentence comes whole; in pieces it holds up neither the loop nor a line reader
_SILENCE_S, _SILENCE_RATE = 0.1, 22_050


class Gateway:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.admission = Admission(slots_for(runtime.hardware.memory_mb))
        self.voices = VoiceList(runtime)
        self.stats = RequestStats()
        self._turnstile = asyncio.Lock()

    async def wait_for_turn(self) -> None:
        """Spreads a burst of requests over turns of the loop, so that questions are answered in between."""
        async with self._turnstile:
            await asyncio.sleep(0)

    @contextlib.contextmanager
    def admitted(self, frontend: str, urgency: Urgency, drop: Callable[[], None]) -> Iterator[Slot]:
        """Holds a slot, or raises an `overloaded` error; counts how the request ends."""
        slot = Slot(urgency, drop)
        try:
            self.admission.admit(slot)
            yield slot
        except BaseException as error:
            self.stats.note_end(frontend, error)
            raise
        else:
            self.stats.note_end(frontend, None)
        finally:
            self.admission.release(slot)

    @contextlib.contextmanager
    def speaking(
        self, frontend: str, request: Request, drop: Callable[[], None], streamed: bool = False, **more: Any
    ) -> Iterator["Reply"]:
        """Leaving the block cancels what is left of the work. A `streamed` text is fed to the reply."""
        options = SynthesisOptions.of(request, **more)
        with self.admitted(frontend, options.urgency, drop) as slot:
            reply = Reply(self, slot, options, None if streamed else request.text)
            try:
                yield reply
            finally:
                reply.job.cancel()
                log_omissions(
                    f"A request over {frontend}: ", reply.job.unpronounced, reply.job.warnings, quote=False
                )
                self.stats.audio_s += reply.duration_s
                self.stats.fallbacks += reply.job.fell_back


class Pace(NamedTuple):
    """What a client needs to play a clause without gaps."""

    clause_remaining_s: float
    window_s: float  # of the window of synthesis that the piece ends; 0 if more of it follows at once
    real_time_factor: float


class Reply:
    """One request's speech."""

    def __init__(self, gateway: Gateway, slot: Slot, options: SynthesisOptions, text: str | None) -> None:
        self.slot = slot
        self.job = gateway.runtime.start(options, text)
        self.sample_rate = 0  # known with the first audio
        self.duration_s = 0.0
        self.first_audio_ms: float | None = None
        self.cached = True  # all of it so far
        self.pace = Pace(0.0, 0.0, 0.0)  # as of the latest piece of audio
        self._gateway = gateway
        self._asked_at = None if text is None else time.monotonic()

    def feed(self, fragment: str) -> None:
        self._asked_at = self._asked_at or time.monotonic()
        self.job.feed(fragment)

    async def audio(self) -> AsyncIterator[Samples]:
        async for chunk in self.chunks():
            step = round(_PIECE_S * chunk.sample_rate)
            for start in range(0, len(chunk.samples), step):
                self.pace = self._pace_at(chunk, start + step)
                yield chunk.samples[start : start + step]
                await asyncio.sleep(0)

    async def chunks(self) -> AsyncIterator[Chunk]:
        """In place of `audio`, for a client that must know where clauses end."""
        async for chunk in self.job:
            self._note(chunk)
            yield chunk
        if self.job.cancelled:
            raise Error("The service is stopping. Try again in a moment.", reason="closed")
        if (fault := self.job.fault) is not None:
            log.warning("A sentence is missing from a reply %s", loggable(fault))

    def silence(self) -> Samples:
        """Stands in for text with nothing to pronounce: players take audio of no length for a failure."""
        self.sample_rate = _SILENCE_RATE
        return silence(_SILENCE_S, _SILENCE_RATE)

    def _pace_at(self, chunk: Chunk, end: int) -> Pace:
        unsent = max(len(chunk.samples) - end, 0)
        return Pace(
            clause_remaining_s=chunk.clause_remaining_s + unsent / chunk.sample_rate,
            window_s=0.0 if unsent else len(chunk.samples) / chunk.sample_rate,
            real_time_factor=0.0 if chunk.cached else self.job.real_time_factor,
        )

    def _note(self, chunk: Chunk) -> None:
        self.sample_rate = chunk.sample_rate
        self.duration_s += len(chunk.samples) / chunk.sample_rate
        self.cached &= chunk.cached or chunk.is_pause
        if self.first_audio_ms is None and self._asked_at is not None:
            waited_s = time.monotonic() - self._asked_at
            self.first_audio_ms = round(waited_s * 1000, 1)
            self._gateway.stats.note_first_audio(waited_s)
