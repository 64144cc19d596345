"""One go at speaking an announcement: its synthesis job, feeding its playback buffer."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from typing import Protocol

from edge_tts.announcer.announcement import MEDIA_REWIND_S, Announcement, Media, Stage
from edge_tts.announcer.controls import Controls
from edge_tts.announcer.transcript import Transcript
from edge_tts.audio.chimes import ALARM_CHIME
from edge_tts.audio.playback.buffer import MAX_BUFFERED_S, Ending, PlaybackBuffer
from edge_tts.audio.playback.holdback import MARGIN, THROTTLED_MARGIN
from edge_tts.audio.samples import silence
from edge_tts.errors import AudioError, Error, InputError
from edge_tts.synthesis.limits import TOO_SLOW, synthesis_limit_s
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency

log = logging.getLogger(__name__)

_USUAL_RATE = 22_050  # where no voice has been selected
_BREATH_S = 0.2  # between two announcements, which would otherwise sound like one
_MEDIA_STEP_S = 2.0  # recorded sound that was interrupted resumes at a multiple of this
_MEDIA_BUFFERED_S = MEDIA_REWIND_S - 2 * _MEDIA_STEP_S
_MEDIA_RATE = 48_000  # a closed device opens at this for recorded sound, which may be music
_CACHE_PATIENCE_S = 0.04  # an alarm whose speech has not come by then chimes


class Listener(Protocol):
    """Called on the event loop, and never for an attempt that was abandoned."""

    def sentence_began(self, attempt: "Attempt") -> None: ...

    def synthesis_ended(self, attempt: "Attempt") -> None: ...

    def playback_ended(self, attempt: "Attempt", ending: Ending | AudioError) -> None: ...


class Attempt:
    """Synthesis starts at once, at a low urgency until the announcement's turn has come."""

    def __init__(
        self, announcement: Announcement, runtime: Runtime, controls: Controls, listener: Listener
    ) -> None:
        self.announcement = announcement
        self.cached: bool | None = None  # all of its speech so far; None before there is any
        self.error: Error | None = None
        self.synthesised = False
        self._runtime = runtime
        self._chimes = controls.chimes
        self._listener = listener
        self._abandoned = False
        self._turn_began = time.monotonic()
        self._is_ahead = announcement.stage is Stage.PREPARING
        request, selection, loop = announcement.request, announcement.selection, asyncio.get_running_loop()
        self._urgency = Urgency.ALARM if announcement.is_alarm else Urgency.LIVE
        options = SynthesisOptions.of(
            request,
            selection=None if request.more else selection,
            eager=True,
            urgency=Urgency.FILE if self._is_ahead else self._urgency,
            skip_sentences=announcement.sentence,
            keep_going=True,
            sample_rate="own",
        )
        rate = _MEDIA_RATE if announcement.media else _USUAL_RATE
        self.buffer = PlaybackBuffer(
            selection.voice.model.sample_rate if selection else rate,
            on_end=lambda ending: loop.call_soon_threadsafe(self._playback_ended, ending),
            on_sentence=lambda: loop.call_soon_threadsafe(self._sentence_began),
            sentence=announcement.sentence,
        )
        self._transcript = Transcript(announcement.heard if announcement.sentence else 0, request.speed)
        if announcement.crashes.verdict or not request.more:
            self._job = runtime.start(options, [] if announcement.crashes.verdict else request.text)
        else:
            self._job = runtime.start(options)
            for part in (
                request.text,
                *announcement.parts,
            ):  # as they came, so that its sentences are the same
                self._job.feed(part)
            self.add_text("")
        chime = controls.chime_for(request)
        self._may_chime = announcement.is_alarm and chime is None and request.chime is not False
        self._has_chimed = False
        if self._is_ahead:
            self.buffer.put(silence(_BREATH_S, self.buffer.rate), self.buffer.rate, announcement.sentence)
        if chime is not None and announcement.sentence == 0:
            self._chime(chime)
        if announcement.warnings:
            self._chime_for_uncached_alarm()  # its words may not be all that the sender meant
        self._feeder = asyncio.create_task(self._feed())

    @property
    def fell_back(self) -> bool:
        """An upstream server failed, and a local voice spoke instead."""
        return self._job.fell_back

    def take_turn(self, controls: Controls) -> PlaybackBuffer:
        self._turn_began = time.monotonic()
        self._job.set_urgency(self._urgency)
        self.buffer.volume = controls.volume_for(self.announcement.request)
        self.buffer.deadline = self._turn_began + self.announcement.time_left()[0]
        if self._is_ahead:
            self._chime_for_uncached_alarm()
        else:
            asyncio.get_running_loop().call_later(_CACHE_PATIENCE_S, self._chime_for_uncached_alarm)
        return self.buffer

    def add_text(self, text: str) -> None:
        self._turn_began = time.monotonic()
        self._job.feed(text)
        if not self.announcement.takes_text:
            self._job.end()

    @property
    def awaits_text(self) -> bool:
        """All that has come of its text has been played."""
        return self._job.awaits_text and self.announcement.takes_text and self.buffer.buffered_s == 0

    def heard(self) -> int:
        """How many characters of its text."""
        text, all_is_made = self.announcement.text, self.synthesised or self._job.awaits_text
        return self._transcript.within(self.buffer.sentence, self.buffer.played_s, text, all_is_made)

    def abandon(self) -> None:
        """Fades out its sound and aborts its inference, and notes where it is to resume."""
        announcement = self.announcement
        announcement.most_heard = max(announcement.most_heard, self.heard())
        announcement.note(self._job.warnings, self._job.unpronounced)
        announcement.unspoken |= {each.number for each in self._job.unspoken}
        announcement.sentence = self.buffer.sentence + (self.awaits_text and self.buffer.played_s > 0)
        announcement.heard = self._transcript.before(announcement.sentence)
        self._abandoned = True
        self.buffer.cut()
        self._job.cancel()
        self._feeder.cancel()

    def give_up(self, error: Error) -> None:
        """Aborts its inference, but plays what it has: for an alarm, the chime at least."""
        self._job.cancel()
        self._feeder.cancel()
        self.error = error
        self._complete()

    def overdue(self) -> Error | None:
        """If synthesis has been silent for far longer than this text can take on this board."""
        if self.synthesised or self._job.awaits_text or (since := self._job.waiting_since) is None:
            return None
        announcement = self.announcement
        limit = synthesis_limit_s(
            len(announcement.text), announcement.request.speed, self._job.real_time_factor
        )
        is_overdue = time.monotonic() - max(since, self._turn_began) > limit
        return Error(TOO_SLOW, reason="timeout") if is_overdue else None

    async def _recorded(self, media: Media) -> AsyncIterator[Chunk]:
        position_s = self.announcement.sentence * _MEDIA_STEP_S
        async with contextlib.aclosing(media(position_s)) as blocks:
            async for samples, rate in blocks:
                step, position_s = int(position_s / _MEDIA_STEP_S), position_s + len(samples) / rate
                if len(samples):
                    yield Chunk(samples, rate, step)

    async def _feed(self) -> None:
        media = self.announcement.media
        most_s = _MEDIA_BUFFERED_S if media else MAX_BUFFERED_S
        try:
            async for chunk in self._recorded(media) if media else self._job:
                self._transcript.note(chunk, self.announcement.text)
                if not chunk.is_pause:
                    if not chunk.cached or self._job.unpronounced:
                        self._chime_for_uncached_alarm()
                    self.cached = chunk.cached and self.cached is not False
                    self._may_chime = False
                margin = THROTTLED_MARGIN if self._runtime.is_hot else MARGIN
                self.buffer.offer(chunk, 0 if chunk.cached else self._job.real_time_factor * margin)
                while (excess_s := self.buffer.buffered_s - most_s) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(min(excess_s + 0.05, 0.2))  # it drains in steps, so do not spin
            self.error = self._job.fault
        except Error as error:
            only_chimes = error.reason == "nothing_to_say" and self._has_chimed and not self.announcement.text
            self.error = None if only_chimes else error
        except Exception:
            log.exception("Unexpected error in synthesis")
            self.error = Error("Synthesis failed; see the service's log.", reason="internal")
        self._complete()

    def _complete(self) -> None:
        self.error = self.announcement.cut_short or self.error
        if self.announcement.is_alarm:
            self._end_alarm()
        self.buffer.complete()
        self.synthesised = True
        self._listener.synthesis_ended(self)

    def _end_alarm(self) -> None:
        """One that cannot be spoken is still heard, even if it asked for no chime."""
        if self.cached is None and not self._has_chimed:
            self._chime(ALARM_CHIME)
        self.error = self.announcement.crashes.verdict or self.error
        if self.error is not None and self.announcement.text:
            self.announcement.note([str(self.error)])
        if isinstance(self.error, InputError):
            self.error = None

    def _chime(self, name: str) -> None:
        self._may_chime, self._has_chimed = False, True
        self.buffer.put(*self._chimes.sound(name, self.buffer.rate), self.announcement.sentence)

    def _chime_for_uncached_alarm(self) -> None:
        if self._may_chime and not self._abandoned:
            self._chime(ALARM_CHIME)

    def _sentence_began(self) -> None:
        if not self._abandoned:
            self.announcement.note(self._job.warnings, self._job.unpronounced)
            self.announcement.heard = self._transcript.before(self.buffer.sentence)
            self._listener.sentence_began(self)

    def _playback_ended(self, ending: Ending | AudioError) -> None:
        if not self._abandoned:
            self._listener.playback_ended(self, ending)
