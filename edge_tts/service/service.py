"""The announcer, as its front ends see it. Every method belongs to the event loop."""

import asyncio
import contextlib
import dataclasses
import json
import logging
import uuid
from collections.abc import Callable, Mapping
from typing import Any

from edge_tts.audio.chimes import Chimes
from edge_tts.audio.outputs import open_output
from edge_tts.config import Config
from edge_tts.errors import AudioError, ConfigError, Error, InputError
from edge_tts.request import Request, check_number, unknown_fields
from edge_tts.service import intake, systemd
from edge_tts.service.announcement import Announcement, Origin
from edge_tts.service.controls import Controls
from edge_tts.service.events import Event
from edge_tts.service.health import Health
from edge_tts.service.instance import Instance
from edge_tts.service.journal import Journal
from edge_tts.service.ledger import Ledger
from edge_tts.service.outbox import Outbox
from edge_tts.service.player import Player
from edge_tts.service.speaker import Speaker
from edge_tts.service.voice_switch import VoiceSwitch
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Speech

log = logging.getLogger(__name__)

_TICK_S = 1.0
_LAST_SENTENCE_S = 20.0  # how long stopping waits for the end of a sentence
_TRIAL_RATE = 48_000


class Service:
    def __init__(self, config: Config) -> None:
        """Takes the site's lock and reads the journal. Models are loaded by `start`."""
        self.config = config
        self.instance = Instance(config)
        self.watchers: list[Callable[[], None]] = []  # told when a control or the queue may have changed
        try:
            chimes = _chimes_of(config)
            self.runtime = Runtime(config)
        except BaseException:
            self.instance.close()
            raise
        self.journal = Journal(self.instance.folder / "journal")
        self.outbox = Outbox(self.journal)
        self.outbox.enabled = bool(config.mqtt.host)
        self.ledger = Ledger(self.journal, self.outbox)
        self.controls = Controls(self.journal, config.speaker)
        self._player = Player(config.audio)
        self.speaker = Speaker(self.runtime, self.ledger, self.controls, self._player, chimes)
        self.speaker.on_change = self._changed
        self.monitor = Health(self.runtime, self.speaker, self._player.device, self.journal, self.outbox)
        self.voice_switch = VoiceSwitch(self.runtime, self.controls, self.speaker, config.voice.default)
        self._telling: asyncio.Handle | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._health_server: asyncio.Server | None = None

    async def start(self) -> None:
        """Returns once the voices are warm. What the journal kept is then spoken."""
        self._health_server = await asyncio.start_unix_server(self._answer_health, sock=self.instance.socket)
        self._tasks = [asyncio.create_task(job) for job in (self._tick(), self.monitor.watch_temperature())]
        self.journal.write({"running": True})
        await self.voice_switch.restore()
        await asyncio.to_thread(self.runtime.warm)
        await asyncio.to_thread(self._player.start, self.runtime.sample_rate(Speech()))
        self.monitor.ready = True
        self.speaker.open()

    async def fall_silent(self) -> None:
        """Finishes the current sentence. Requests are still accepted, and kept for the next start."""
        await self.speaker.close(_LAST_SENTENCE_S)
        await self.journal.saved()

    async def stop(self) -> None:
        await self.fall_silent()
        for task in self._tasks:
            task.cancel()
        self.journal.write({"running": None})
        await self.journal.close()
        await asyncio.to_thread(self._player.close)
        await asyncio.to_thread(self.runtime.close)
        if self._health_server is not None:
            self._health_server.close()
        self.instance.close()

    async def say(self, fields: Mapping[str, Any], origin: Origin) -> Event:
        """`queued`, once the request is in the journal, or `rejected`."""
        event = self.submit(fields, origin)
        await self.journal.saved()
        return event

    def submit(self, fields: Mapping[str, Any], origin: Origin) -> Event:
        """Like `say`, without waiting: the event leaves through the outbox when the journal has it."""
        try:
            request, warnings = intake.request_of(fields)
            announcement = Announcement(request, self._ttl(request, origin), origin.reply)
            announcement.note([*origin.warnings, *warnings])
            announcement.recovered, announcement.on_alarm_topic = origin.redelivered, origin.on_alarm_topic
            # It was in our hands when we died, and may have left no time to write a line.
            announcement.crashes = int(origin.redelivered and self.ledger.follows_crash)
            self._check(announcement)
            if origin.backlog is not None and announcement.time_left()[0] > 0:
                self.speaker.keep_once(announcement, origin.backlog)
            if self.config.speaker.log_text:
                log.info("%s: %r", announcement.request.id, request.text)
            return self.speaker.add(announcement, origin.delivery)
        except Error as error:
            return self.ledger.reject(error, origin.reply, fields.get("id"), unknown_fields(fields))

    def _check(self, announcement: Announcement) -> None:
        """Raises why it cannot be queued. An alarm is mended instead."""
        request, chimes = announcement.request, self.speaker.chimes
        if (namesake := self.ledger.pending.get(request.id)) is not None:
            if not announcement.is_alarm or (namesake.is_alarm and namesake.request.text == request.text):
                raise InputError("A request with this id is still pending. Wait for it.", reason="duplicate")
            announcement.request = dataclasses.replace(request, id=uuid.uuid4().hex)
            announcement.note([f"The id {request.id!r} is still pending, so this alarm was given another."])
        if announcement.is_alarm:
            announcement.request, warnings = intake.playable_alarm(announcement.request, self.runtime, chimes)
            announcement.note(warnings)
            return
        self.runtime.check(request)
        if isinstance(request.chime, str):
            chimes.check(request.chime)
        if (why := self.controls.silenced(request)) is not None:
            raise why

    def health(self) -> dict[str, Any]:
        return {**self.monitor.report(), "site": self.config.site, "board_id": self.instance.board_id}

    async def deep_health(self) -> dict[str, Any]:
        deep = await self.monitor.check_deeply()
        return {**self.health(), "deep": deep}

    def set_volume(self, volume: float) -> None:
        check_number("volume", volume, 0, 1)
        self.controls.save(volume=volume)
        self._controls_changed()

    def set_muted(self, muted: bool) -> None:
        self.controls.save(muted=muted)
        self._controls_changed()

    async def reconfigure(self, config: Config) -> None:
        """Raises, and changes nothing, if the new config cannot be used."""
        async with self.voice_switch.lock:
            if (config.site, config.state) != (self.config.site, self.config.state):
                raise ConfigError("site and state.dir cannot change while the service runs. Restart it.")
            chimes = await asyncio.to_thread(_chimes_of, config)
            await asyncio.to_thread(self._try_output, config)
            await asyncio.to_thread(self.runtime.reconfigure, self.voice_switch.applied_to(config))
            self.voice_switch.configured = config.voice.default
            self.controls.forget_overruled_voice(config.voice.default)
            self.config, self.controls.config = config, config.speaker
            self.outbox.enabled = bool(config.mqtt.host)
            self._player.device.config = config.audio
            self.speaker.chimes, self.speaker.queue.size = chimes, config.speaker.queue_size
            self.speaker.forget_next()
            self._controls_changed()

    def _ttl(self, request: Request, origin: Origin) -> float | None:
        ttl = request.ttl
        if origin.expires_in_s is not None:  # the broker has counted the time that it waited
            return origin.expires_in_s if ttl is None else min(ttl, origin.expires_in_s)
        if ttl is None and request.expires_at is None and request.priority != "alarm":
            return self.config.speaker.ttl
        return ttl

    def _try_output(self, config: Config) -> None:
        """A working output is not given up for one that does not open."""
        new, old = config.audio, self.config.audio
        if (new.file or new.device) == (old.file or old.device) or self._player.device.error is not None:
            return
        try:
            open_output(new, _TRIAL_RATE, new.buffer_ms / 1000).close()
        except AudioError as error:
            if error.reason != "audio_busy":  # it may be the card that we hold, by another name
                raise

    def _controls_changed(self) -> None:
        self.speaker.review()
        self._changed()

    def _changed(self) -> None:
        """Watchers are told on the loop's next turn, so that they never run in the middle of a change."""

        def tell() -> None:
            self._telling = None
            for watcher in self.watchers:
                watcher()

        self._telling = self._telling or asyncio.get_running_loop().call_soon(tell)

    async def _tick(self) -> None:
        while True:
            try:
                self.speaker.review()
                if self.journal.error is not None:
                    self.journal.flush_soon()
                if self.monitor.stuck() is None:
                    if not self.monitor.ready:  # the first start prepares graphs, which takes minutes on a Pi
                        systemd.notify("EXTEND_TIMEOUT_USEC=30000000")
                    systemd.notify("WATCHDOG=1")
            except Exception:
                log.exception("Unexpected error in the service's timer")
            await asyncio.sleep(_TICK_S)

    async def _answer_health(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
            deep = await asyncio.wait_for(reader.readline(), 5) == b"deep\n" and self.monitor.ready
            writer.write(json.dumps(await self.deep_health() if deep else self.health()).encode())
            await writer.drain()


def _chimes_of(config: Config) -> Chimes:
    chimes = Chimes(config.speaker.chimes_dir)
    if config.speaker.chime:
        try:
            chimes.check(config.speaker.chime)
        except InputError as error:
            raise ConfigError(f"speaker.chime: {error}") from error
    return chimes
