"""The voices on offer. Finding them reads the disk, which a busy board must not keep a client waiting for."""

import asyncio
import time
from dataclasses import dataclass, replace

from edge_tts.errors import Error
from edge_tts.families.voice import VoiceInfo, base_name
from edge_tts.synthesis.runtime import Runtime

_FRESH_S = 1.0
_PATIENCE_S = 0.02  # for a fresh list, before the previous one is given


@dataclass(frozen=True)
class Offer:
    voices: tuple[VoiceInfo, ...]  # the default first, then each language's own
    default: str | None
    by_language: dict[str, str]

    def named_voices(self) -> list[VoiceInfo]:
        """With the defaults that are a blend or one speaker, for clients that can only pick from a list."""
        listed = {voice.name: voice for voice in self.voices}
        defaults = {
            name: replace(base, name=name, speakers=())
            for name in (self.default, *self.by_language.values())
            if name and (base := listed.get(base_name(name)))
        }
        return list((defaults | listed).values())


class VoiceList:
    def __init__(self, runtime: Runtime) -> None:
        self.known = Offer((), None, {})  # as last read
        self._runtime = runtime
        self._read_at: float | None = None
        self._reading: asyncio.Task[None] | None = None

    async def get(self) -> Offer:
        if (reading := self.refresh_soon()) is not None:
            await asyncio.wait([reading], timeout=None if self._read_at is None else _PATIENCE_S)
        return self.known

    def refresh_soon(self) -> asyncio.Task[None] | None:
        """Starts reading the list again, unless it is fresh or that is under way."""
        if self._read_at is not None and time.monotonic() - self._read_at < _FRESH_S:
            return None
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._refresh())
        return self._reading

    async def _refresh(self) -> None:
        self.known = await asyncio.to_thread(self._read)
        self._read_at = time.monotonic()

    def _read(self) -> Offer:
        voices = self._runtime.voices()
        languages = dict.fromkeys(voice.languages[0] for voice in voices)
        by_language = {each: name for each in languages if (name := self._default(each))}
        default = self._default(None)
        leading = [base_name(name) for name in (default, *by_language.values()) if name]
        voices.sort(key=lambda voice: voice.slow)  # some clients take a language's first voice
        voices.sort(key=lambda voice: leading.index(voice.name) if voice.name in leading else len(leading))
        return Offer(tuple(voices), default, by_language)

    def _default(self, language: str | None) -> str | None:
        try:
            return self._runtime.default_voice(language)
        except Error:  # asking for speech in it tells why
            return None
