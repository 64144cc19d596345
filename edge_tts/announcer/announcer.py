"""The announcer, as the daemon and the front ends see it. Every method belongs to the event loop."""

import asyncio
import dataclasses
import logging
import time
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from edge_tts.announcer import intake
from edge_tts.announcer.announcement import Announcement, Origin, Stage
from edge_tts.announcer.controls import Controls, chimes_of
from edge_tts.announcer.events import Event, Subscribers
from edge_tts.announcer.history import History, replay_of
from edge_tts.announcer.sequencer import Sequencer
from edge_tts.announcer.store.journal import Journal
from edge_tts.announcer.store.outbox import Outbox
from edge_tts.announcer.store.requests import RequestStore
from edge_tts.announcer.streams import Stream, Streams
from edge_tts.announcer.voice_switch import VoiceSwitch
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.player import Player
from edge_tts.config import Config
from edge_tts.errors import Error, InputError
from edge_tts.request import MAX_TEXT_CHARS, unknown_fields
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions

log = logging.getLogger(__name__)

_LAST_SENTENCE_S = 20.0  # how long stopping waits for the end of a sentence


class Announcer:
    def __init__(self, config: Config, runtime: Runtime, folder: Path) -> None:
        """Reads the journal. Models are loaded by `start`."""
        self.journal = Journal(folder / "journal")  # a front end may keep notes under a prefix of its own
        self.events: Subscribers[Event] = Subscribers()  # told of each once it is saved
        self.changes: Subscribers[None] = Subscribers()  # told when a control or the queue may have changed
        self.outbox = Outbox(self.journal, self.events, keeps=bool(config.mqtt.host))
        self.controls = Controls(self.journal, config.speaker, self._controls_changed)
        self._runtime = runtime
        self._history = History()
        self.events.add(self._history.note_event)
        self._store = RequestStore(self.journal, self.outbox, self._history)
        self._streams = Streams()
        self._player = Player(Device(config.audio))
        self._sequencer = Sequencer(runtime, self._store, self.controls, self._player, self._changed)
        self._voice_switch = VoiceSwitch(runtime, self.controls, self.hold, config.voice.default)
        self._telling: asyncio.Handle | None = None

    # For the front ends:

    async def submit(self, fields: Mapping[str, Any], origin: Origin) -> Event:
        """`queued` or `rejected`; for a later part of a text, how that stands. A promise only once saved."""
        announcement, stream = None, self._streams.continued_by(fields)
        try:
            if stream is not None:
                return self._continue(stream, fields, origin)
            announcement = intake.announcement_of(fields, origin, self.controls.config.ttl)
            event = await self._admit(announcement, origin)
        except Error as error:
            event = self._store.reject(error, origin, fields.get("id"), unknown_fields(fields))
            if announcement is not None:
                announcement.takes_text = False
                self._history.note_end(announcement, error.reason)
        is_first_part = announcement.request.more if announcement else fields.get("more") is True
        if is_first_part and stream is None:
            self._streams.begin(event.id, announcement)
        return event

    async def replay(self, which: str, origin: Origin) -> None:
        """`last` or `missed`. Each is a new request."""
        for announcement in self._history.to_replay(which):
            again = intake.announcement_of(replay_of(announcement), origin, self.controls.config.ttl)
            await self._admit(again, origin)
            self._history.note_replayed(announcement)

    def latest(self, request_id: str) -> Event | None:
        """Of a request that is pending or recent."""
        return self._history.latest.get(request_id)

    def lineup(self) -> list[dict[str, Any]]:
        """What is playing and what waits, in order, without their texts."""
        return [
            {"id": each.request.id, "priority": each.request.priority, "playing": each.stage is Stage.PLAYING}
            for each in self._sequencer.lineup
        ]

    def reject(self, error: Error, origin: Origin, given_id: object = None) -> None:
        """Reports a command that a front end could not use."""
        self._store.reject(error, origin, given_id)

    def stop(self, request_id: str) -> None:
        self._sequencer.stop(lambda each: each.request.id == request_id)

    def stop_all(self, *, spare_alarms: bool = False) -> None:
        self._sequencer.stop(lambda each: not (spare_alarms and each.is_alarm))

    def stop_as_told(self, fields: Mapping[str, Any]) -> None:
        """By the fields of a `stop` message."""
        if type(fields.get("id")) in (str, int, float):
            self.stop(str(fields["id"]))
        elif (word := str(fields.get("text")).strip('"').lower()) in ("all", "speech"):
            self.stop_all(spare_alarms=word == "speech")
        else:
            raise InputError('stop takes the word all or speech, or {"id": "..."}.')

    def hold(self, cause: str, seconds: float) -> None:
        """Begins nothing but alarms for so long; 0 ends that."""
        self._sequencer.hold(cause, seconds)

    async def set_voice(self, name: str, on_error: Callable[[Error], None]) -> None:
        await self._voice_switch.choose(name, on_error)

    @property
    def busy(self) -> bool:
        return self._sequencer.busy

    # For the daemon:

    @property
    def is_stuck(self) -> bool:
        return self._player.device.is_stuck

    def health(self) -> dict[str, Any]:
        device, journal = self._player.device, self.journal
        audio_error = None if device.error is None else str(device.error)
        problems = {"journal": journal.error} if journal.error else {}  # by code
        if device.error and self._sequencer.lost_to_device:  # a server may have no card, and need none
            problems[device.error.reason] = str(device.error)
        return {
            "busy": self.busy,
            "queue_len": len(self._sequencer.queue),
            "problems": problems,
            "underruns": device.underruns,
            "audio_error": audio_error,
            "journal_ok": journal.error is None,
            "events_waiting": len(self.outbox),
            "events_dropped": self.outbox.dropped,
        }

    async def start(self) -> None:
        """Returns once the voices are warm. What the journal kept is then spoken."""
        self.journal.flush_soon()
        await self._voice_switch.restore()
        await asyncio.to_thread(self._runtime.warm)
        rate = self._runtime.sample_rate(SynthesisOptions())
        if error := await asyncio.to_thread(self._player.start, rate):
            log.error("%s", error)
        await self._refit_alarms()
        for each in self._store.pending.values():
            if each.takes_text:
                self._streams.begin(each.request.id, each)
        self._sequencer.open()

    def tick(self) -> None:
        """Call it every second."""
        seconds = self.controls.config.text_timeout_s
        for announcement in self._streams.fallen_silent(seconds):
            cure = "Send its last part without `more`, or raise speaker.text_timeout_s."
            announcement.cut_short = Error(f"No more text came for {seconds:g} s. {cure}", reason="timeout")
            self._sequencer.add_text(announcement, "", False, Origin())
        self._sequencer.review()
        if self.journal.error is not None:
            self.journal.flush_soon()

    async def reconfigure(self, config: Config) -> None:
        """Raises, and changes nothing, if the new config cannot be used."""
        chimes = await asyncio.to_thread(chimes_of, config.speaker)
        await asyncio.to_thread(self._player.device.try_config, config.audio)
        await self._voice_switch.reconfigure(config)
        self.controls.config, self.controls.chimes = config.speaker, chimes
        self.outbox.keeps = bool(config.mqtt.host)
        self._player.device.config = config.audio
        self._sequencer.queue.size = config.speaker.queue_size
        await self._refit_alarms()
        self.hold("reload", 0)
        self._controls_changed()

    async def fall_silent(self) -> None:
        """Finishes the current sentence. Requests are still accepted, and kept for the next start."""
        await self._sequencer.close(_LAST_SENTENCE_S)
        await self.journal.saved()

    def suspend(self) -> None:
        """Without waiting for the end of the sentence."""
        self._sequencer.suspend()

    async def close(self) -> None:
        await self.fall_silent()
        await self.journal.close()
        await asyncio.to_thread(self._player.close)

    async def _admit(self, announcement: Announcement, origin: Origin) -> Event:
        if origin.backlog is None and announcement.time_left()[0] > 0 and not announcement.request.replace:
            self._sequencer.queue.displaced_by(announcement)  # a flood is refused without more ado
        await intake.fit_to_board(announcement, self._runtime, self.controls.chimes)
        self._check_id(announcement)
        if (why := self.controls.silenced(announcement.request)) is not None:
            raise why
        if self.controls.config.log_text:
            log.info("%s: %r", announcement.request.id, announcement.request.text)
        return self._sequencer.add(announcement, origin)

    def _continue(self, stream: Stream, fields: Mapping[str, Any], origin: Origin) -> Event:
        name, announcement, (text, more) = str(fields["id"]), stream.announcement, intake.part_of(fields)
        stream.last_part_at = time.monotonic()
        if not more:
            self._streams.end(name)
        room = MAX_TEXT_CHARS - len(announcement.text) if announcement else 0
        if announcement is not None and announcement.takes_text:
            if len(text) > room:
                why = f"The text was cut at the limit of {MAX_TEXT_CHARS:,} characters. Send it as several."
                announcement.cut_short, more = Error(why, reason="too_long"), False
            self._sequencer.add_text(announcement, text[:room], more, origin)
            return Event(name, "started" if announcement.started else "queued")
        if announcement is not None and name not in self._store.pending:
            announcement.parts += filter(None, [text[:room]])  # so that a replay has all of it
        ended = Error(
            "The request with this id has ended, so the rest of its text is not spoken.", reason="ended"
        )
        if text.strip() and not (more and stream.is_told):  # once, and not for each token
            stream.is_told = True
            raise ended
        return Event.rejection(ended, name)

    def _check_id(self, announcement: Announcement) -> None:
        request = announcement.request
        if not request.replace and (namesake := self._store.pending.get(request.id)) is not None:
            if not announcement.is_alarm or (namesake.is_alarm and namesake.request.text == request.text):
                raise InputError(
                    "A request with this id is still pending. Wait for it, or send `replace`.",
                    reason="duplicate",
                )
            announcement.request = dataclasses.replace(request, id=uuid.uuid4().hex)
            announcement.note([f"The id {request.id!r} is still pending, so this alarm was given another."])

    async def _refit_alarms(self) -> None:
        """Their voices may have gone while they waited."""
        for alarm in [each for each in self._store.pending.values() if each.is_alarm]:
            await intake.fit_to_board(alarm, self._runtime, self.controls.chimes)

    def _controls_changed(self) -> None:
        self._sequencer.review()
        self._changed()

    def _changed(self) -> None:
        """Subscribers are told on the loop's next turn, so that they never run in the middle of a change."""

        def tell() -> None:
            self._telling = None
            self.changes.tell(None)

        self._telling = self._telling or asyncio.get_running_loop().call_soon(tell)
