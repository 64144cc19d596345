"""Decides what the room hears next, and ends every announcement with one outcome."""

import asyncio
import time
from collections.abc import Callable

from edge_tts.audio.chimes import Chimes
from edge_tts.errors import AudioError, Error, InputError
from edge_tts.service.announcement import MAX_CRASHES, Announcement
from edge_tts.service.controls import Controls
from edge_tts.service.events import Event, State
from edge_tts.service.holdback import MARGIN
from edge_tts.service.intake import playable_alarm
from edge_tts.service.ledger import Ledger
from edge_tts.service.limits import RESTART_S
from edge_tts.service.player import Player
from edge_tts.service.queue import SpeakerQueue, rank
from edge_tts.service.rendition import CRASHED, Rendition
from edge_tts.service.track import Ending
from edge_tts.synthesis.runtime import Runtime

_MAX_DEVICE_LOSSES = 3


class Speaker:
    """Belongs to the event loop. No method but `close` waits, so none sees another's work half done."""

    def __init__(
        self, runtime: Runtime, ledger: Ledger, controls: Controls, player: Player, chimes: Chimes
    ) -> None:
        self.queue = SpeakerQueue(controls.config.queue_size)
        self.chimes = chimes
        self.holdback_margin = MARGIN
        self.on_change: Callable[[], None] = lambda: None
        self.lost_to_device = False  # the last announcement failed for want of a sound device
        self._runtime = runtime
        self._ledger = ledger
        self._controls = controls
        self._player = player
        self._current: Rendition | None = None
        self._next: Rendition | None = None  # the head of the queue, synthesised ahead of its turn
        self._clearing: Announcement | None = None  # one whose attempt is being saved
        self._open = False
        self._held_until: dict[str, float] = {}  # by cause
        self._silent = asyncio.Event()
        for announcement in list(ledger.pending.values()):
            self.queue.add(announcement)
            # An alarm has two more tries without its text.
            if announcement.crashes >= MAX_CRASHES * (2 if announcement.is_alarm else 1):
                self._end(announcement, "failed", "crashed", CRASHED)

    @property
    def busy(self) -> bool:
        return self._current is not None or (self._open and len(self.queue) > 0)

    def open(self) -> None:
        self._open = True
        self._advance()

    def add(self, announcement: Announcement, delivery: str | None) -> Event:
        """Raises if there is no room."""
        is_stale = announcement.time_left()[0] <= 0
        displaced = None if is_stale else self.queue.displaced_by(announcement)
        event = self._ledger.accept(announcement, delivery)
        self.queue.add(announcement)
        if displaced is not None:
            self._end(displaced, "stopped", "evicted", "The queue was full, and a higher priority came.")
        self._drop_if_unwanted(announcement)
        self._advance()
        return event

    def keep_once(self, newcomer: Announcement, backlog: dict[str, Announcement]) -> None:
        """Of identical texts the last one stays, so that "open, closed, open" ends on the truth.

        Raises if the earlier one must stay instead.
        """
        earlier, why = backlog.get(newcomer.request.text), "The same text came twice during an outage."
        if earlier is not None and (earlier.heard or self._ledger.pending.get(earlier.request.id) is earlier):
            if earlier in self.queue and not earlier.heard and rank(earlier) <= rank(newcomer):
                self._end(earlier, "stopped", "duplicate", f"{why} The later one is spoken.")
            elif rank(earlier) >= rank(newcomer):
                raise InputError(f"{why} The earlier one is spoken.", reason="duplicate")
        backlog[newcomer.request.text] = newcomer

    def stop(self, request_id: str | None) -> None:
        """Stops one request, or with None all of them."""
        for announcement in list(self._ledger.pending.values()):
            if request_id in (None, announcement.request.id):
                self._end(announcement, "stopped", "stop")
        self._advance()

    def review(self) -> None:
        """Applies the controls and the time limits. Called every second, and when a control changes."""
        if not self._ledger.pending:
            return
        for announcement in list(self._ledger.pending.values()):
            self._drop_if_unwanted(announcement)
        if (current := self._current) is not None:
            current.track.volume = self._controls.volume_for(current.announcement.request)
            if self._player.device.is_stuck:
                error = "The sound device does not answer. Check it, or the sound server behind it."
                self._end(current.announcement, "failed", "audio_error", error)
            elif current.is_overdue():
                error = "Synthesis took far too long. Check the board's load, and run `edgetts doctor`."
                if current.announcement.is_alarm:
                    current.give_up(Error(error, reason="timeout"))
                else:
                    self._end(current.announcement, "failed", "timeout", error)
        self._advance()

    def hold(self, cause: str, seconds: float) -> None:
        """Begins nothing but alarms for so long; 0 ends that."""
        self._held_until[cause] = time.monotonic() + seconds
        self.forget_next()
        self._advance()

    def forget_next(self) -> None:
        """Discards what was synthesised ahead, as when the voice has changed."""
        if self._next is not None:
            self._next.abandon()
            self._ledger.note_progress(self._next.announcement, at_work=False)
            self._next = None

    async def close(self, grace_s: float) -> None:
        """Finishes the sentence that is being spoken. The rest stays in the journal."""
        self._open = False
        self.forget_next()
        if self._current is not None and self._current.announcement.heard:
            self._current.track.pause_after_sentence()
            self._silent.clear()
            waiting = asyncio.create_task(self._silent.wait())
            await asyncio.wait([waiting], timeout=grace_s)
            waiting.cancel()
        self.suspend()
        self.on_change()

    def sentence_began(self, rendition: Rendition) -> None:
        announcement = rendition.announcement
        rendition.note_omissions()
        self._ledger.start(announcement, rendition.cached)
        if announcement.sentence != rendition.track.sentence:
            announcement.sentence = rendition.track.sentence
            self._ledger.note_progress(announcement, at_work=True)

    def synthesis_ended(self, rendition: Rendition) -> None:
        if rendition is self._next:  # it has not crashed the process, and takes no blame for what does
            self._ledger.note_progress(rendition.announcement, at_work=False)
        self._advance()

    def playback_ended(self, rendition: Rendition, ending: Ending | AudioError) -> None:
        announcement = rendition.announcement
        self.lost_to_device = False
        if isinstance(ending, AudioError):
            # The player retries a device that will not open. One that is lost midway is tried again here.
            announcement.device_losses += 1
            if self._player.gave_up or announcement.device_losses > _MAX_DEVICE_LOSSES:
                self.lost_to_device = True
                self._end(announcement, "failed", ending.reason, str(ending))
            else:
                self.suspend()
        elif ending is Ending.PLAYED:
            self._finish(rendition)
        elif ending is Ending.LATE:
            self._expire(announcement)
        else:
            self.suspend()
        self._advance()

    def _advance(self) -> None:
        head, current = self.queue.head, self._current
        if self._open and head and head.is_alarm and current and not current.announcement.is_alarm:
            if current.track.exhausted and current.announcement.heard:
                self._finish(current)
            else:
                self.suspend()
        if self._next is not None and self._next.announcement is not self.queue.head:
            self.forget_next()
        while self._open and self._current is None and (head := self.queue.head) is not None:
            if self._drop_if_unwanted(head):
                continue
            if time.monotonic() < max(self._held_until.values(), default=0) and not head.is_alarm:
                break
            if 0 < self._player.device.stuck_for_s < RESTART_S:  # the next process will speak it
                break
            if head.recovered:
                self._clear(head)
                break
            self._begin(head)
        if (head := self._due_ahead()) is not None:
            self._clear(head)  # nobody is waiting to hear it yet, so this may wait for the disk
        if self._current is None:
            self._silent.set()
        self.on_change()

    def _clear(self, suspect: Announcement) -> None:
        """Has an attempt saved before it is made, or a request that crashes at once would do so for ever."""

        def saved() -> None:
            self._clearing = None
            if suspect is self._due_ahead():
                suspect.recovered = False
                self._next = self._render(suspect, its_turn=False)
            elif self._open and self._current is None and suspect is self.queue.head:
                suspect.recovered = False
            elif suspect in self.queue:
                self._ledger.note_progress(suspect, at_work=False)
            self._advance()

        if self._clearing is None:
            self._clearing = suspect
            self._ledger.note_progress(suspect, at_work=True)
            self._ledger.journal.then(saved)

    def _begin(self, announcement: Announcement) -> None:
        rendition, self._next = self._next, None
        if rendition is not None:
            rendition.take_turn()
        elif (rendition := self._render(announcement, its_turn=True)) is None:
            return
        self._ledger.note_progress(announcement, at_work=True)
        self.queue.remove(announcement)
        self._current = rendition
        rendition.track.volume = self._controls.volume_for(announcement.request)
        rendition.track.deadline = time.monotonic() + announcement.time_left()[0]
        self._player.play(rendition.track)

    def _due_ahead(self) -> Announcement | None:
        """What may now be synthesised ahead of its turn."""
        head, current = self.queue.head, self._current
        if not (self._open and head and current and current.synthesised) or self._next is not None:
            return None
        return None if head.crashes or current.announcement.crashes else head  # suspects run alone

    def _render(self, announcement: Announcement, *, its_turn: bool) -> Rendition | None:
        if announcement.is_alarm:  # its voice may have gone while it waited
            announcement.request, warnings = playable_alarm(announcement.request, self._runtime, self.chimes)
            announcement.note(warnings)
        chime = self._controls.chime_for(announcement.request)
        try:
            return Rendition(announcement, self._runtime, self.chimes, chime, self, its_turn=its_turn)
        except Error as error:  # such as a voice that was removed while it waited
            self._end(announcement, "failed", error.reason, str(error))
            return None

    def suspend(self) -> None:
        """Puts the current announcement back, to resume from the start of its sentence."""
        if (current := self._current) is not None:
            self._current = None
            current.abandon()
            current.announcement.sentence = current.track.sentence
            self._ledger.note_progress(current.announcement, at_work=False)
            self.queue.add(current.announcement)
            self._silent.set()

    def _drop_if_unwanted(self, announcement: Announcement) -> bool:
        if announcement.time_left()[0] <= 0:
            self._expire(announcement)
        elif (why := self._controls.silenced(announcement.request)) is not None:
            self._end(announcement, "stopped", why.reason, str(why))
        else:
            return False
        return True

    def _expire(self, announcement: Announcement) -> None:
        limit = announcement.time_left()[1]
        self._end(announcement, "expired", limit, f"Its {limit} passed before it could be spoken.")

    def _finish(self, rendition: Rendition) -> None:
        if rendition.error is None:
            reason = "local_fallback" if rendition.fell_back else None
            self._end(rendition.announcement, "finished", reason, cached=rendition.cached)
        else:
            self._end(rendition.announcement, "failed", rendition.error.reason, str(rendition.error))

    def _end(
        self,
        announcement: Announcement,
        state: State,
        reason: str | None = None,
        error: str | None = None,
        cached: bool | None = None,
    ) -> None:
        if self._current is not None and self._current.announcement is announcement:
            self._current.abandon()
            self._current = None
        else:
            if self._next is not None and self._next.announcement is announcement:
                self.forget_next()
            self.queue.remove(announcement)
        self._ledger.conclude(announcement, state, reason, error, cached)
