"""The announcer, as the daemon and the front ends see it. Every method belongs to the event loop."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from edge_tts.announcer import intake
from edge_tts.announcer.announcement import Announcement, Origin, Stage
from edge_tts.announcer.controls import Controls, chimes_of
from edge_tts.announcer.events import Event, Subscribers
from edge_tts.announcer.history import History
from edge_tts.announcer.reception import Reception
from edge_tts.announcer.sequencer import Sequencer
from edge_tts.announcer.store.journal import Journal
from edge_tts.announcer.store.outbox import Outbox
from edge_tts.announcer.store.requests import RequestStore
from edge_tts.announcer.voice_switch import VoiceSwitch
from edge_tts.audio.playback.device import Device
from edge_tts.audio.playback.player import Player
from edge_tts.config import Config
from edge_tts.errors import Error, InputError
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
        self._player = Player(Device(config.audio))
        self._sequencer = Sequencer(runtime, self._store, self.controls, self._player, self._changed)
        self._reception = Reception(runtime, self._store, self.controls, self._history, self._sequencer)
        self._voice_switch = VoiceSwitch(runtime, self.controls, self.hold, config.voice.default)
        self._telling: asyncio.Handle | None = None

    # For the front ends:

    async def submit(self, fields: Mapping[str, Any], origin: Origin) -> Event:
        """`queued` or `rejected`; for a later part of a text, how that stands. A promise only once saved."""
        return await self._reception.submit(fields, origin)

    async def replay(self, which: str, origin: Origin) -> None:
        """`last` or `missed`. Each is a new request."""
        await self._reception.replay(which, origin)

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
        self._reception.stop(lambda each: each.request.id == request_id)

    def stop_all(self, *, spare_alarms: bool = False) -> None:
        self._reception.stop(lambda each: not (spare_alarms and each.is_alarm))

    def stop_as_told(self, fields: Mapping[str, Any], on_alarm_topic: bool | None = None) -> None:
        """By the fields of a `stop` message. `on_alarm_topic` limits it to what came there, or did not."""
        name, word = intake.id_of(fields), str(fields.get("text")).strip('"').lower()
        if name is None and word not in ("all", "speech"):
            raise InputError('stop takes the word all or speech, or {"id": "..."}.')

        def is_meant(each: Announcement) -> bool:
            names = each.request.id, each.given_id
            is_named = name in names if name is not None else word == "all" or not each.is_alarm
            return is_named and on_alarm_topic in (None, each.on_alarm_topic)

        self._reception.stop(is_meant)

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
        self._reception.resume_texts()
        self._sequencer.open()

    def tick(self) -> None:
        """Call it every second."""
        self._reception.end_silent_texts()
        self._sequencer.review()
        self._store.purge_when_due()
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
