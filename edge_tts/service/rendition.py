"""One go at speaking an announcement: its synthesis job, feeding its track."""

import asyncio
import logging
import time
from typing import Protocol

from edge_tts.audio.chimes import ALARM_CHIME, Chimes
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import silence
from edge_tts.errors import AudioError, Error, InputError
from edge_tts.service.announcement import MAX_CRASHES, Announcement
from edge_tts.service.holdback import HoldBack
from edge_tts.service.limits import synthesis_limit_s
from edge_tts.service.track import Ending, Track
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, Speech, Urgency

log = logging.getLogger(__name__)

CRASHED = "The service died twice while speaking this request, so its text is not tried again."

_MAX_BUFFERED_S = 20.0
_CHIME_RATE = 22_050  # where there is no voice to set one
_BREATH_S = 0.2  # between two announcements, which would otherwise sound like one
_CACHE_PATIENCE_S = 0.04  # an alarm whose speech has not come by then chimes


class Listener(Protocol):
    """Called on the event loop, and never for a rendition that was abandoned."""

    @property
    def holdback_margin(self) -> float: ...

    def sentence_began(self, rendition: "Rendition") -> None: ...

    def synthesis_ended(self, rendition: "Rendition") -> None: ...

    def playback_ended(self, rendition: "Rendition", ending: Ending | AudioError) -> None: ...


class Rendition:
    """Synthesis starts at once, at a low urgency until the announcement's turn has come."""

    def __init__(
        self,
        announcement: Announcement,
        runtime: Runtime,
        chimes: Chimes,
        chime: str | None,
        listener: Listener,
        *,
        its_turn: bool,
    ) -> None:
        self.announcement = announcement
        self.cached: bool | None = None  # all of its speech so far; None before there is any
        self.error: Error | None = None
        self.synthesised = False
        self._chimes = chimes
        self._listener = listener
        self._abandoned = False
        self._resampler: Resampler | None = None
        self._turn_began = time.monotonic()
        request, loop = announcement.request, asyncio.get_running_loop()
        self._urgency = Urgency.ALARM if announcement.is_alarm else Urgency.LIVE
        speech = Speech(
            voice=request.voice,
            lang=request.lang,
            speed=request.speed,
            urgency=self._urgency if its_turn else Urgency.FILE,
            even_loudness=True,
            skip_sentences=announcement.sentence,
            keep_going=True,
        )
        try:
            rate = runtime.sample_rate(speech)
        except Error:
            if not announcement.is_alarm:
                raise
            rate = _CHIME_RATE
        self.track = Track(
            rate,
            announcement.sentence,
            on_sentence=lambda: loop.call_soon_threadsafe(self._sentence_began),
            on_end=lambda ending: loop.call_soon_threadsafe(self._playback_ended, ending),
        )
        self._is_given_up = announcement.crashes >= MAX_CRASHES
        self._job = runtime.start(speech, [] if self._is_given_up else request.text)
        self._may_chime = announcement.is_alarm and chime is None and request.chime is not False
        self._has_chimed = False
        if not its_turn:
            self.track.put(silence(_BREATH_S, self.track.rate), announcement.sentence)
        if chime is not None and announcement.sentence == 0:
            self._chime(chime)
        if announcement.warnings:
            self._chime_for_uncached_alarm()  # its words may not be all that the sender meant
        if its_turn:
            loop.call_later(_CACHE_PATIENCE_S, self._chime_for_uncached_alarm)
        self._feeder = asyncio.create_task(self._feed())

    @property
    def fell_back(self) -> bool:
        """An upstream server failed, and a local voice spoke instead."""
        return self._job.fell_back

    def take_turn(self) -> None:
        """For one that was started ahead of its turn."""
        self._turn_began = time.monotonic()
        self._job.set_urgency(self._urgency)
        self._chime_for_uncached_alarm()

    def note_omissions(self) -> None:
        self.announcement.note(self._job.warnings, self._job.unpronounced)

    def abandon(self) -> None:
        """Fades out its sound and aborts its inference."""
        self.note_omissions()
        self._abandoned = True
        self.track.cut()
        self._job.cancel()
        self._feeder.cancel()

    def give_up(self, error: Error) -> None:
        """Aborts its inference, but plays what it has: for an alarm, the chime at least."""
        self._job.cancel()
        self._feeder.cancel()
        self.error = error
        self._complete()

    def is_overdue(self) -> bool:
        """Synthesis has been silent for far longer than this text can take on this board."""
        if self.synthesised or (since := self._job.waiting_since) is None:
            return False
        request = self.announcement.request
        limit = synthesis_limit_s(len(request.text), request.speed, self._job.real_time_factor)
        return time.monotonic() - max(since, self._turn_began) > limit

    async def _feed(self) -> None:
        holdback = HoldBack()
        try:
            async for chunk in self._job:
                if not chunk.is_pause:
                    if not chunk.cached or self._job.unpronounced:
                        self._chime_for_uncached_alarm()
                    self.cached = chunk.cached and self.cached is not False
                    self._may_chime = False
                slowness = self._job.real_time_factor * self._listener.holdback_margin
                self._put(holdback.offer(chunk, self.track.buffered_s, 0 if chunk.cached else slowness))
                if (excess := self.track.buffered_s - _MAX_BUFFERED_S) > 0:
                    await self._wait_for_room(excess)
            self.error = next((error for _, error in self._job.failures), None)
        except Error as error:
            self.error = error
        except Exception:
            log.exception("Unexpected error in synthesis")
            self.error = Error("Synthesis failed; see the service's log.", reason="internal")
        self._put(holdback.release())
        self._complete()

    def _complete(self) -> None:
        if self.announcement.is_alarm:
            self._end_alarm()
        self.track.complete()
        self.synthesised = True
        self._listener.synthesis_ended(self)

    def _end_alarm(self) -> None:
        """One that cannot be spoken is still heard, even if it asked for no chime."""
        if self.cached is None and not self._has_chimed:
            self._chime(ALARM_CHIME)
        if self._is_given_up:
            self.error = Error(CRASHED, reason="crashed")
        if self.error is not None and self.announcement.request.text:
            self.announcement.note([str(self.error)])
        if isinstance(self.error, InputError):
            self.error = None

    async def _wait_for_room(self, excess_s: float) -> None:
        while excess_s > 0:
            await asyncio.sleep(min(excess_s, 0.2))
            excess_s = self.track.buffered_s - _MAX_BUFFERED_S

    def _put(self, chunks: list[Chunk]) -> None:
        for chunk in chunks:
            # The track's rate was chosen before the text was read, which may have picked another voice.
            self._resampler = self._resampler or Resampler(chunk.sample_rate, self.track.rate)
            ends_clause = chunk.clause_remaining_s == 0
            samples = self._resampler.process(chunk.samples, last=ends_clause)
            self.track.put(samples, chunk.sentence_index, ends_clause)

    def _chime(self, name: str) -> None:
        self._may_chime, self._has_chimed = False, True
        self.track.put(self._chimes.sound(name, self.track.rate), self.announcement.sentence)

    def _chime_for_uncached_alarm(self) -> None:
        if self._may_chime:
            self._chime(ALARM_CHIME)

    def _sentence_began(self) -> None:
        if not self._abandoned:
            self._listener.sentence_began(self)

    def _playback_ended(self, ending: Ending | AudioError) -> None:
        if not self._abandoned:
            self._listener.playback_ended(self, ending)
