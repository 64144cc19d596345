"""Where a network client's request becomes a job. Both front ends of a service use one desk."""

import asyncio
import contextlib
import dataclasses
import logging
import time
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import Error
from edge_tts.frontends.remote.admission import Admission, Place, places_for
from edge_tts.frontends.remote.tally import Tally
from edge_tts.frontends.remote.voice_list import VoiceList
from edge_tts.request import language_of
from edge_tts.service.service import Service
from edge_tts.synthesis.omissions import log_omissions, loggable
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, Speech, Urgency

log = logging.getLogger(__name__)

_PIECE_S = 0.5  # a cached sentence comes whole; in pieces it holds up neither the loop nor a line reader
_SILENCE_S, _SILENCE_RATE = 0.1, 22_050

# A voice's first check reads its files. One thread, since starting more holds up the loop during a burst.
_checker = ThreadPoolExecutor(1, "check")
_desks: weakref.WeakKeyDictionary[Service, "Desk"] = weakref.WeakKeyDictionary()


class Desk:
    def __init__(self, runtime: Runtime) -> None:
        self.site = runtime.config.site
        self.runtime = runtime
        self.admission = Admission(places_for(runtime.hardware.memory_mb))
        self.voices = VoiceList(runtime)
        self.tally = Tally()
        self._turnstile = asyncio.Lock()

    @staticmethod
    def of(service: Service) -> "Desk":
        if service not in _desks:
            _desks[service] = Desk(service.runtime)
        return _desks[service]

    async def wait_for_turn(self) -> None:
        """Spreads a burst of requests over turns of the loop, so that questions are answered in between."""
        async with self._turnstile:
            await asyncio.sleep(0)

    @contextlib.contextmanager
    def admitted(self, frontend: str, urgency: Urgency, drop: Callable[[], None]) -> Iterator[Place]:
        """Holds a place, or raises an `overloaded` error; counts how the request ends."""
        place = Place(urgency, drop)
        try:
            self.admission.admit(place)
            yield place
        except BaseException as error:
            self.tally.note_end(frontend, error)
            raise
        else:
            self.tally.note_end(frontend, None)
        finally:
            self.admission.release(place)

    @contextlib.contextmanager
    def speaking(
        self, frontend: str, speech: Speech, text: str | None, drop: Callable[[], None]
    ) -> Iterator["Reply"]:
        """Leaving the block cancels what is left of the work. Without `text`, feed it to the reply."""
        with self.admitted(frontend, speech.urgency, drop) as place:
            reply = Reply(self, place, speech, text)
            try:
                yield reply
            finally:
                reply.job.cancel()
                log_omissions(
                    f"A request over {frontend}: ", reply.job.unpronounced, reply.job.warnings, quote=False
                )
                self.tally.audio_s += reply.duration_s
                self.tally.fallbacks += reply.job.fell_back


class Reply:
    """One request's speech."""

    def __init__(self, desk: Desk, place: Place, speech: Speech, text: str | None) -> None:
        self.place = place
        self.job = desk.runtime.start(dataclasses.replace(speech, even_loudness=True), text)
        self.sample_rate = 0  # known with the first audio
        self.duration_s = 0.0
        self.first_audio_ms: float | None = None
        self.cached = True  # all of it so far
        self._desk = desk
        self._speech = speech
        self._text = text
        self._asked_at = None if text is None else time.monotonic()

    def feed(self, fragment: str) -> None:
        self._asked_at = self._asked_at or time.monotonic()
        self.job.feed(fragment)

    async def audio(self) -> AsyncIterator[Samples]:
        """What is certain to fail does so before the first piece."""
        speech, casting = self._speech, self._desk.runtime.casting
        asked = speech.voice, self._text or "", language_of(speech.lang), speech.offload
        await asyncio.wrap_future(_checker.submit(casting.check, *asked))
        async for chunk in self.job:
            self._note(chunk)
            step = round(_PIECE_S * chunk.sample_rate)
            for start in range(0, len(chunk.samples), step):
                yield chunk.samples[start : start + step]
                await asyncio.sleep(0)
        if self.job.cancelled:
            raise Error("The service is stopping. Try again in a moment.", reason="closed")
        for _, error in self.job.failures:
            if not self.duration_s:
                raise error
            log.warning("A sentence is missing from a reply %s", loggable(error))

    def silence(self) -> Samples:
        """Stands in for text with nothing to pronounce: players take audio of no length for a failure."""
        self.sample_rate = _SILENCE_RATE
        return silence(_SILENCE_S, _SILENCE_RATE)

    def _note(self, chunk: Chunk) -> None:
        self.sample_rate = chunk.sample_rate
        self.duration_s += len(chunk.samples) / chunk.sample_rate
        self.cached &= chunk.cached or chunk.is_pause
        if self.first_audio_ms is None and self._asked_at is not None:
            waited_s = time.monotonic() - self._asked_at
            self.first_audio_ms = round(waited_s * 1000, 1)
            self._desk.tally.note_first_audio(waited_s)
