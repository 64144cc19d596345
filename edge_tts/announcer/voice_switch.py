"""Changes the default voice while the service runs, and remembers the choice."""

import asyncio
import dataclasses
import logging
from collections.abc import Callable

from edge_tts.announcer.controls import Controls
from edge_tts.config import Config
from edge_tts.errors import Error
from edge_tts.request import check_name
from edge_tts.synthesis.runtime import Runtime

log = logging.getLogger(__name__)

_HOLD_S = 5.0  # a `say` right after the change waits this long for the new voice, then takes the old one


class VoiceSwitch:
    def __init__(
        self, runtime: Runtime, controls: Controls, hold: Callable[[str, float], None], configured: str | None
    ) -> None:
        self._configured = configured  # the config's voice.default
        self._lock = asyncio.Lock()  # held while the runtime's voices change
        self._runtime = runtime
        self._controls = controls
        self._hold = hold
        self._wanted: tuple[str, Callable[[Error], None]] | None = None
        self._loading: asyncio.Task[None] | None = None

    async def choose(self, name: str, on_error: Callable[[Error], None]) -> None:
        """Loading a voice takes a while. Of those chosen meanwhile, only the last is loaded."""
        check_name("voice", name)
        await asyncio.to_thread(self._runtime.selector.named, name)
        self._wanted = name, on_error
        self._hold("voice", _HOLD_S)
        if self._loading is None or self._loading.done():
            self._loading = asyncio.create_task(self._load())

    async def restore(self) -> None:
        self._controls.forget_overruled_voice(self._configured)
        if (name := self._controls.chosen_voice(self._configured)) is not None:
            try:
                await asyncio.to_thread(self._runtime.set_default_voice, name)
            except Error as error:
                log.warning("The voice that was last chosen cannot be used: %s", error)

    async def reconfigure(self, config: Config) -> None:
        async with self._lock:
            await asyncio.to_thread(lambda: self._runtime.reconfigure(self._applied_to(config)))
            self._configured = config.voice.default
            self._controls.forget_overruled_voice(config.voice.default)

    def _applied_to(self, config: Config) -> Config:
        """The config with the chosen voice as its default, if that still stands and is still installed."""
        if (name := self._controls.chosen_voice(config.voice.default)) is None:
            return config
        try:
            self._runtime.selector.named(name)
        except Error:
            return config
        return dataclasses.replace(config, voice=dataclasses.replace(config.voice, default=name))

    async def _load(self) -> None:
        async with self._lock:
            while self._wanted is not None:
                (name, on_error), self._wanted = self._wanted, None
                try:
                    await asyncio.to_thread(self._runtime.set_default_voice, name)
                except Error as error:
                    on_error(error)
                else:
                    self._controls.save(voice=name, voice_replaces=self._configured)
        self._hold("voice", 0)
