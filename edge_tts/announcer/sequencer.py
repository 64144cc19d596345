"""Decides what the room hears next, and ends every announcement with one outcome.

Only the head of the queue ever leaves WAITING:

    WAITING ---------------------------------------------> PLAYING -> an outcome
       `-> MARKING -> MARKED -> PREPARING -> PREPARED -------^
                         `-----------------------------------'

A new request plays at once if the speaker is free. One that may have caused a crash, or that is to be
synthesised while another plays, is first marked on disk as being at work (see `crashes`). From any stage it
returns to WAITING when something goes before it, and it can be ended. One that repeats returns there to rest.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable

from edge_tts.announcer.announcement import Announcement, Origin, Stage
from edge_tts.announcer.attempt import Attempt
from edge_tts.announcer.controls import Controls
from edge_tts.announcer.crashes import Crashes
from edge_tts.announcer.events import Event, State
from edge_tts.announcer.queue import SpeakerQueue, rank
from edge_tts.announcer.store.clock import Moment
from edge_tts.announcer.store.requests import RequestStore
from edge_tts.audio.playback.buffer import Ending
from edge_tts.audio.playback.player import Player
from edge_tts.errors import AudioError, Error, InputError
from edge_tts.synthesis.runtime import Runtime

_MAX_DEVICE_LOSSES = 3
_RESTART_S = 45.0  # by when the unit's watchdog has replaced a stuck service


class Sequencer:
    """Belongs to the event loop. No method but `close` waits, so none sees another's work half done."""

    def __init__(
        self,
        runtime: Runtime,
        store: RequestStore,
        controls: Controls,
        player: Player,
        on_change: Callable[[], None],
    ) -> None:
        self.queue = SpeakerQueue(controls.config.queue_size)
        self.lost_to_device = False  # the last announcement failed for want of a sound device
        self._runtime = runtime
        self._store = store
        self._controls = controls
        self._player = player
        self._on_change = on_change
        self._playing: Announcement | None = None
        self._next: Announcement | None = None  # the head of the queue, once it has left WAITING
        self._attempts: dict[Announcement, Attempt] = {}  # of those two
        self._mark: object = None  # the latest one that is being saved
        self._open = False
        self._held_until: dict[str, float] = {}  # by cause
        self._silent = asyncio.Event()
        for each in list(store.pending.values()):
            self.queue.add(each)
            if each.crashes.is_hopeless(each.is_alarm):
                self._end(each, "failed", each.crashes.verdict)

    @property
    def busy(self) -> bool:
        return self._playing is not None or (self._open and self.queue.head is not None)

    @property
    def lineup(self) -> list[Announcement]:
        return [*filter(None, [self._playing]), *self.queue]

    # What the announcer asks for:

    def open(self) -> None:
        self._open = True
        self._advance()

    def add(self, announcement: Announcement, origin: Origin) -> Event:
        """It replaces a pending one with its id. Raises if there is no room."""
        request, is_stale = announcement.request, announcement.time_left()[0] <= 0
        displaced = None
        if (namesake := self._store.pending.get(request.id)) is not None:
            if namesake.is_alarm and not announcement.is_alarm:  # it cannot have a place that is for alarms
                displaced = self.queue.displaced_by(announcement)
            announcement.number, namesake.is_called_off = namesake.number, True
            self._end(namesake, "stopped", Error("A newer request took its place.", reason="replaced"))
        elif not (is_stale or announcement.is_called_off):
            is_plain = not (request.more or request.replace or announcement.has_more_rounds)
            if origin.backlog is not None and request.text and is_plain:
                self._keep_once(announcement, origin.backlog)
            displaced = self.queue.displaced_by(announcement)
        event = self._store.accept(announcement, origin.notes)
        self.queue.add(announcement)
        if displaced is not None:
            why = Error("The queue was full, and a higher priority came.", reason="evicted")
            self._end(displaced, "stopped", why)
        self._drop_if_unwanted(announcement)
        self._advance()
        return event

    def add_text(self, announcement: Announcement, text: str, more: bool, origin: Origin) -> None:
        self._store.add_text(announcement, text, more, origin.notes)
        if attempt := self._attempts.get(announcement):
            attempt.add_text(text)

    def stop(self, is_meant: Callable[[Announcement], bool]) -> None:
        for announcement in filter(is_meant, list(self._store.pending.values())):
            announcement.is_called_off = True
            self._end(announcement, "stopped", "stop")
        self._advance()

    def review(self) -> None:
        """Applies the controls and the time limits. Called every second, and when a control changes."""
        if not self._store.pending:
            return
        for announcement in list(self._store.pending.values()):
            self._drop_if_unwanted(announcement)
        if (playing := self._playing) is not None:
            attempt = self._attempts[playing]
            attempt.buffer.volume = self._controls.volume_for(playing.request)
            if self._player.device.is_stuck:
                cure = "Check it, or the sound server behind it."
                self._end(playing, "failed", AudioError(f"The sound device does not answer. {cure}"))
            elif (overdue := attempt.overdue()) and playing.is_alarm:
                attempt.give_up(overdue)
            elif overdue:
                self._end(playing, "failed", overdue)
        self._advance()

    def hold(self, cause: str, seconds: float) -> None:
        """Begins nothing but alarms for so long; 0 ends that. What was synthesised ahead is discarded."""
        self._held_until[cause] = time.monotonic() + seconds
        self._put_back(self._next)
        self._advance()

    def suspend(self) -> None:
        self._put_back(self._playing)

    async def close(self, grace_s: float) -> None:
        """Finishes the sentence that is being spoken. The rest stays in the journal."""
        self._open = False
        self._put_back(self._next)
        if self._playing is not None and self._playing.has_sounded:
            buffer = self._attempts[self._playing].buffer
            buffer.pause_after_sentence()
            if self._playing.takes_text:  # its next sentence may never come
                grace_s = min(grace_s, buffer.buffered_s + 0.2)
            self._silent.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._silent.wait(), grace_s)
        self.suspend()
        self._on_change()

    # What an attempt reports:

    def sentence_began(self, attempt: Attempt) -> None:
        announcement = attempt.announcement
        self._store.start(announcement, attempt.cached)
        if announcement.sentence != attempt.buffer.sentence:
            announcement.sentence = attempt.buffer.sentence
            if announcement.media is None:  # that cannot resume after a restart, so spare the card
                self._store.save_progress(announcement)

    def synthesis_ended(self, attempt: Attempt) -> None:
        if attempt.announcement.stage is Stage.PREPARING:
            self._move(attempt.announcement, Stage.PREPARED)
        self._advance()

    def playback_ended(self, attempt: Attempt, ending: Ending | AudioError) -> None:
        announcement, self.lost_to_device = attempt.announcement, False
        if isinstance(ending, AudioError):
            # The player retries a device that will not open. One that is lost midway is tried again here.
            announcement.device_losses += 1
            self.lost_to_device = self._player.gave_up or announcement.device_losses > _MAX_DEVICE_LOSSES
            if self.lost_to_device:
                self._end(announcement, "failed", ending)
        elif ending is Ending.PLAYED:
            self._finish(attempt)
        elif ending is Ending.LATE:
            self._expire(announcement)
        self.suspend()
        self._advance()

    # The moves:

    def _advance(self) -> None:
        while self._open and self._make_one_move():
            pass
        self._on_change()

    def _make_one_move(self) -> bool:
        head, playing = self.queue.head, self._playing
        if self._next not in (None, head):
            self._put_back(self._next)
        elif head is None:
            return False
        elif playing is not None and self._is_interrupted(playing):
            self._make_way(self._attempts[playing])
        elif not self._drop_if_unwanted(head):
            stage = self._stage_when_free(head) if playing is None else self._stage_behind(head, playing)
            if stage is None and head.stage is Stage.MARKED:
                stage = Stage.WAITING  # it is not at work after all
            if stage in (None, head.stage):
                return False
            self._enter(head, stage)
        return True

    def _is_interrupted(self, playing: Announcement) -> bool:
        interrupter = self.queue.interrupter_of(playing)
        return interrupter is not None and not self._is_held(interrupter)

    def _is_held(self, announcement: Announcement) -> bool:
        return time.monotonic() < max(self._held_until.values(), default=0) and not announcement.is_alarm

    def _stage_when_free(self, head: Announcement) -> Stage | None:
        if (
            self._is_held(head) or 0 < self._player.device.stuck_for_s < _RESTART_S
        ):  # the next process will speak it
            return None
        must_be_marked = head.crashes.is_suspect and head.stage in (Stage.WAITING, Stage.MARKING)
        return Stage.MARKING if must_be_marked else Stage.PLAYING

    def _stage_behind(self, head: Announcement, playing: Announcement) -> Stage | None:
        if (
            not self._attempts[playing].synthesised
            or head.crashes.must_run_alone
            or playing.crashes.must_run_alone
        ):
            return None
        return {Stage.WAITING: Stage.MARKING, Stage.MARKED: Stage.PREPARING}.get(head.stage)

    def _enter(self, head: Announcement, stage: Stage | None) -> None:
        self._next = head
        if stage is Stage.MARKING:
            self._move(head, stage)
            mark = self._mark = object()
            self._store.when_saved(lambda: self._marked(head, mark))
        elif stage is Stage.PREPARING:
            self._move(head, stage)
            self._attempt(head)
        elif stage is Stage.PLAYING:
            self._move(head, stage)
            self.queue.remove(head)
            self._playing, self._next = head, None
            self._player.play((self._attempts.get(head) or self._attempt(head)).take_turn(self._controls))
        else:
            self._put_back(head)

    def _marked(self, announcement: Announcement, mark: object) -> None:
        if mark is self._mark and announcement is self._next and announcement.stage is Stage.MARKING:
            announcement.stage = Stage.MARKED
            self._advance()

    def _attempt(self, announcement: Announcement) -> Attempt:
        announcement.crashes.is_suspect = False
        attempt = self._attempts[announcement] = Attempt(announcement, self._runtime, self._controls, self)
        return attempt

    def _move(self, announcement: Announcement, stage: Stage) -> None:
        announcement.stage = stage
        self._store.save_progress(announcement)

    def _make_way(self, attempt: Attempt) -> None:
        if attempt.buffer.exhausted and attempt.announcement.has_sounded:
            self._finish(attempt)
        else:
            self.suspend()

    def _put_back(self, announcement: Announcement | None) -> None:
        """It will resume from the start of its sentence."""
        if announcement is not None:
            self._release(announcement)
            self._move(announcement, Stage.WAITING)
            self.queue.add(announcement)

    def _release(self, announcement: Announcement) -> None:
        """Takes it out of the queue or off the speaker, and ends the work on it."""
        if attempt := self._attempts.pop(announcement, None):
            attempt.abandon()
        if announcement is self._playing:
            self._playing = None
            self._silent.set()
        else:
            self._next = None if announcement is self._next else self._next
            self.queue.remove(announcement)

    # The outcomes:

    def _keep_once(self, newcomer: Announcement, backlog: dict[str, Announcement]) -> None:
        """Of identical texts the last one stays, so that "open, closed, open" ends on the truth.

        Raises if the earlier one must stay instead.
        """
        earlier, why = backlog.get(newcomer.request.text), "The same text came twice during an outage."
        was_heard = earlier and earlier.has_sounded and not earlier.is_called_off
        if earlier and (was_heard or self._store.pending.get(earlier.request.id) is earlier):
            if earlier in self.queue and not earlier.has_sounded and rank(earlier) <= rank(newcomer):
                self._end(earlier, "stopped", Error(f"{why} The later one is spoken.", reason="duplicate"))
            elif rank(earlier) >= rank(newcomer):
                raise InputError(f"{why} The earlier one is spoken.", reason="duplicate")
        backlog[newcomer.request.text] = newcomer

    def _drop_if_unwanted(self, announcement: Announcement) -> bool:
        if announcement.is_called_off:
            self._end(announcement, "stopped", "stop")
        elif announcement.time_left()[0] <= 0:
            self._expire(announcement)
        elif not announcement.rest_s and (why := self._controls.silenced(announcement.request)):
            if announcement.has_more_rounds:
                self._skip_round(announcement)
            else:
                self._end(announcement, "stopped", why)
        else:
            return False
        return True

    def _expire(self, announcement: Announcement) -> None:
        limit = announcement.time_left()[1]
        self._end(
            announcement, "expired", Error(f"Its {limit} passed before it could be spoken.", reason=limit)
        )

    def _finish(self, attempt: Attempt) -> None:
        announcement = attempt.announcement
        if announcement.has_more_rounds and (attempt.error is None or announcement.is_alarm):
            self._rest(announcement)
        elif attempt.error is None:
            reason = "local_fallback" if attempt.fell_back else None
            self._end(attempt.announcement, "finished", reason, attempt.cached)
        else:
            self._end(attempt.announcement, "failed", attempt.error)

    def _rest(self, announcement: Announcement) -> None:
        self._release(announcement)
        announcement.rounds, announcement.rested = announcement.rounds + 1, Moment.now()
        announcement.sentence, announcement.has_sounded, announcement.device_losses = 0, False, 0
        if not announcement.crashes.verdict:  # it has shown that it can be spoken
            announcement.crashes = Crashes()
        self._move(announcement, Stage.WAITING)
        self.queue.add(announcement)
        asyncio.get_running_loop().call_later(announcement.rest_s + 0.005, self._advance)

    def _skip_round(self, announcement: Announcement) -> None:
        """A first round is only put off, within its ttl. Skipping is not saved, which spares the card."""
        if announcement.stage is not Stage.WAITING:
            self._put_back(announcement)
        self.queue.remove(announcement)
        if announcement.rounds:
            announcement.rounds += 1
        announcement.sentence, announcement.has_sounded, announcement.rested = 0, False, Moment.now()
        self.queue.add(announcement)

    def _end(
        self, announcement: Announcement, state: State, why: Error | str | None, cached: bool | None = None
    ) -> None:
        self._release(announcement)
        heard = max(announcement.heard, announcement.most_heard)
        announcement.heard = len(announcement.text) if announcement.rounds else heard
        self._store.conclude(announcement, state, why, cached)
