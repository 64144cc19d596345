"""Runs the service behind its front ends: starts, reloads and stops them together."""

import asyncio
import contextlib
import json
import logging
import os
import pkgutil
import shlex
import signal
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from edge_tts.announcer.announcer import Announcer
from edge_tts.config import Config
from edge_tts.daemon import systemd
from edge_tts.daemon.health import Health
from edge_tts.daemon.site_lock import SiteLock, may_speak, peer_of, sound_digest
from edge_tts.errors import ConfigError, Error
from edge_tts.frontends import LISTENERS, local
from edge_tts.frontends.base import Frontend, Host
from edge_tts.frontends.mqtt.login import Login
from edge_tts.frontends.shared.gateway import Gateway
from edge_tts.frontends.shared.listener import CannotListenError
from edge_tts.request import MAX_PAYLOAD_BYTES
from edge_tts.synthesis.runtime import Runtime

if TYPE_CHECKING:
    from edge_tts.frontends.mqtt.frontend import MqttFrontend

log = logging.getLogger(__name__)

_EXIT_PATIENCE_S = 5.0


async def serve(read_config: Callable[[], Config]) -> None:
    """Until SIGTERM or SIGINT. SIGHUP reads the config again."""
    config = read_config()
    login = Login.read(config.mqtt)
    daemon = Daemon(config)
    reload_wanted = asyncio.Event()
    running = asyncio.create_task(daemon.run(login, reload_wanted, read_config))
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGHUP, reload_wanted.set)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, daemon.end, running)
    await asyncio.wait([running])
    await daemon.stop_frontends()
    # All is saved by now. A thread that is loading a model, or stuck, must not keep the process.
    deadline = threading.Timer(_EXIT_PATIENCE_S, os._exit, [0 if running.cancelled() else 1])
    deadline.daemon = True
    deadline.start()
    await daemon.close()
    if not running.cancelled():
        running.result()


class Daemon:
    """The service and its front ends: started from the bottom, stopped from the top."""

    def __init__(self, config: Config) -> None:
        """Takes the site's lock and reads the journal."""
        with contextlib.ExitStack() as undo:
            self._lock = undo.enter_context(contextlib.closing(SiteLock(config)))
            runtime = undo.enter_context(Runtime(config))
            announcer = Announcer(config, runtime, self._lock.folder)
            undo.pop_all()
        self._health = Health(runtime, announcer, self._lock.board_id)
        self.host = Host(config, self._lock.board_id, announcer, Gateway(runtime), runtime, self._health)
        self._mqtt: MqttFrontend | None = None
        self._listeners: dict[str, Frontend] = {}
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self, login: Login) -> None:
        health = self._health
        server = await asyncio.start_unix_server(
            self._answer, sock=self._lock.socket, limit=MAX_PAYLOAD_BYTES
        )
        chores = server.serve_forever(), health.feed_watchdog(), health.watch_temperature()
        self._tasks = list(map(asyncio.create_task, chores))
        await self.host.announcer.start()
        health.ready = True
        await self._start_listeners()
        await self._start_mqtt(login)  # last, since `online` promises all of them

    async def run(
        self, login: Login, reload_wanted: asyncio.Event, read_config: Callable[[], Config]
    ) -> None:
        await self.start(login)
        _greet(self.host)
        systemd.notify("READY=1")
        self.host.runtime.warm_phrases()
        while await reload_wanted.wait():
            reload_wanted.clear()
            systemd.notify(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")
            try:
                await self._reload(await asyncio.to_thread(read_config))
            except Error as error:
                log.error("The new config is not used, and the old one keeps running: %s", error)
            except Exception:
                log.exception("Unexpected error while reloading the config")
            else:
                log.info("Reloaded the config.")
            systemd.notify("READY=1")

    def end(self, running: asyncio.Task[None]) -> None:
        """A second signal does not wait for the end of the sentence."""
        if not running.cancel():
            self.host.announcer.suspend()

    async def stop_frontends(self) -> None:
        systemd.notify("STOPPING=1")
        await self.host.announcer.fall_silent()
        if self._mqtt is not None:
            await self._mqtt.stop()
        await asyncio.gather(*(listener.stop() for listener in self._listeners.values()))
        await self.host.announcer.journal.saved()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.host.announcer.close()
        await asyncio.to_thread(self.host.runtime.close)
        self._lock.close()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A command on this machine."""
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError, asyncio.CancelledError):
            question, health = (await asyncio.wait_for(reader.readline(), 5)).decode().strip(), self._health
            if question in ("quick", "deep"):
                is_deep = question == "deep" and health.ready
                writer.write(json.dumps(await health.deep_report() if is_deep else health.report()).encode())
                await writer.drain()
            elif question == f"say {sound_digest(self.host.config)}" and may_speak(
                peer_of(writer.get_extra_info("socket"))
            ):
                await local.converse(self.host.announcer, reader, writer)

    async def _reload(self, config: Config) -> None:
        previous, login = self.host.config, Login.read(config.mqtt)
        if (config.site, config.state) != (previous.site, previous.state):
            raise ConfigError("site and state.dir cannot change while the service runs. Restart it.")
        mqtt_survives = self._mqtt is not None and await self._mqtt.survives(login)
        await self.host.announcer.reconfigure(config)
        self.host.config = config
        for name in list(self._listeners):
            if getattr(config, name) != getattr(previous, name):
                await self._listeners.pop(name).stop()
        await self._start_listeners()
        if self._mqtt is not None:
            self._mqtt.reconfigured(previous)
        if not mqtt_survives:
            mqtt, self._mqtt = self._mqtt, None
            if mqtt is not None:
                await mqtt.stop()
            await self._start_mqtt(login)

    async def _start_mqtt(self, login: Login) -> None:
        if login.config.host:
            from edge_tts.frontends.mqtt.frontend import MqttFrontend

            self._mqtt = MqttFrontend(self.host, login)
            await self._mqtt.start()

    async def _start_listeners(self) -> None:
        for name, frontend in LISTENERS.items():
            self._health.problems.clear(name)
            if getattr(self.host.config, name).listen and name not in self._listeners:
                self._listeners[name] = pkgutil.resolve_name(frontend)(self.host)
                try:
                    await self._listeners[name].start()
                except CannotListenError as error:
                    self._health.problems.set(name, str(error))
                    await self._listeners.pop(name).stop()


def _greet(host: Host) -> None:
    config, hardware, profile = host.config, host.runtime.hardware, host.runtime.profile_of()
    log.info("Site %s on %s, %d cores.", config.site, hardware.board or hardware.cpu, hardware.cores)
    name, precision = profile.variant.name, profile.variant.precision
    log.info(
        "Profile: voice %s, variant %s, %d threads, windows of %d frames. `edgetts doctor` says why.",
        host.runtime.default_voice(),
        name if name == precision else f"{name} ({precision})",
        profile.threads,
        profile.window_frames,
    )
    if config.speaker.quiet_hours:
        log.info(
            "Quiet hours are %s. The board's clock says %s.",
            ", ".join(config.speaker.quiet_hours),
            time.strftime("%H:%M %Z"),
        )
    if (mqtt := config.mqtt).host:
        command = ["mosquitto_pub"]
        if (mqtt.host, mqtt.port) != ("localhost", 1883):
            command += ["-h", mqtt.host, "-p", str(mqtt.port)]
        command += ["-u", mqtt.username, "-P", "PASSWORD"] if mqtt.username else []
        for flag, path in (("--cafile", mqtt.ca_file), ("--cert", mqtt.cert_file), ("--key", mqtt.key_file)):
            command += [flag, str(path)] if path else []
        log.info("Try: %s", shlex.join([*command, "-t", f"edgetts/{config.site}/say", "-m", "Hello there."]))
