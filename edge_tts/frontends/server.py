"""Runs the service behind its front ends: starts, reloads and stops them together."""

import asyncio
import logging
import os
import shlex
import signal
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from edge_tts.config import Config
from edge_tts.errors import Error
from edge_tts.frontends.mqtt.login import Login
from edge_tts.service import systemd
from edge_tts.service.service import Service

# Each front end is imported on use, so that one that is off costs a small board no memory.
if TYPE_CHECKING:
    from edge_tts.frontends.mqtt.frontend import MqttFrontend

log = logging.getLogger(__name__)

_EXIT_PATIENCE_S = 5.0


class Frontend(Protocol):
    async def start(self) -> None: ...

    async def stop(self) -> None: ...


async def serve(read_config: Callable[[], Config]) -> None:
    """Until SIGTERM or SIGINT. SIGHUP reads the config again."""
    config = read_config()
    login = Login.read(config.mqtt)
    server = _Server(Service(config))
    reload_wanted = asyncio.Event()
    running = asyncio.create_task(server.run(login, reload_wanted, read_config))
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGHUP, reload_wanted.set)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, server.end, running)
    await asyncio.wait([running])
    await server.stop(exit_status=0 if running.cancelled() else 1)
    if not running.cancelled():
        running.result()


class _Server:
    """The service and its front ends: started from the bottom, stopped from the top."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._mqtt: MqttFrontend | None = None
        self._listeners: dict[str, Frontend] = {}

    async def run(
        self, login: Login, reload_wanted: asyncio.Event, read_config: Callable[[], Config]
    ) -> None:
        await self._service.start()
        await self._start_listeners()
        await self._start_mqtt(login)  # last, since `online` promises all of them
        _greet(self._service)
        systemd.notify("READY=1")
        self._service.runtime.warm_phrases()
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
            self._service.speaker.suspend()

    async def stop(self, exit_status: int) -> None:
        systemd.notify("STOPPING=1")
        await self._service.fall_silent()
        if self._mqtt is not None:
            await self._mqtt.stop()
        await asyncio.gather(*(listener.stop() for listener in self._listeners.values()))
        await self._service.journal.saved()
        # All is saved by now. A thread that is loading a model, or stuck, must not keep the process.
        deadline = threading.Timer(_EXIT_PATIENCE_S, os._exit, [exit_status])
        deadline.daemon = True
        deadline.start()
        await self._service.stop()

    async def _reload(self, config: Config) -> None:
        previous, login = self._service.config, Login.read(config.mqtt)
        mqtt_survives = self._mqtt is not None and await self._mqtt.survives(login)
        await self._service.reconfigure(config)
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

            self._mqtt = MqttFrontend(self._service, login)
            await self._mqtt.start()

    async def _start_listeners(self) -> None:
        for name, build in (("http", _http), ("wyoming", _wyoming)):
            if getattr(self._service.config, name).listen and name not in self._listeners:
                self._listeners[name] = build(self._service)
                await self._listeners[name].start()


def _http(service: Service) -> Frontend:
    from edge_tts.frontends.http import HttpFrontend

    return HttpFrontend(service)


def _wyoming(service: Service) -> Frontend:
    from edge_tts.frontends.wyoming import WyomingFrontend

    return WyomingFrontend(service)


def _greet(service: Service) -> None:
    config, hardware, profile = service.config, service.runtime.hardware, service.runtime.profile_of()
    log.info("Site %s on %s, %d cores.", config.site, hardware.board or hardware.cpu, hardware.cores)
    name, precision = profile.variant.name, profile.variant.precision
    log.info(
        "Profile: voice %s, variant %s, %d threads, windows of %d frames. `edgetts doctor` says why.",
        service.runtime.default_voice(),
        name if name == precision else f"{name} ({precision})",
        profile.threads,
        profile.window_frames,
    )
    if config.speaker.quiet_hours:
        log.info(
            "Quiet hours are %s. The board's clock says %s.",
            config.speaker.quiet_hours,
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
