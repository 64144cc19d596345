"""The public Python API."""

import threading
import weakref
from collections.abc import AsyncIterable, Iterable
from dataclasses import replace
from typing import Literal, Self

import numpy as np

from edge_tts.config.loader import synthesis_config
from edge_tts.errors import Error
from edge_tts.request import check_name, check_speed, check_text, language_of
from edge_tts.synthesis.audio_stream import Audio, AudioStream, checked_part
from edge_tts.synthesis.levels import level_texts
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions


class Synthesizer:
    """A loaded, warm voice. It may be shared between threads.

    Without `voice`, each text goes to its language's default voice. `exact` runs the published model in
    fp32 with no approximation. Folders and other settings come from the config file and the environment.
    """

    def __init__(
        self,
        voice: str | None = None,
        precision: Literal["auto", "fp32", "int8"] = "auto",
        threads: int | None = None,
        exact: bool = False,
        cache: bool = True,
    ) -> None:
        if voice is not None:
            check_name("voice", voice)
        self._voice, self._exact, self._cache = voice, exact, cache
        self._streams: weakref.WeakSet[AudioStream] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._runtime = Runtime(synthesis_config(None, precision, threads, exact))
        self._close = weakref.finalize(self, self._runtime.close)
        try:
            lead = self._runtime.selector.named(voice) if voice else self._runtime.selector.default()[0]
            for _ in self._start(SynthesisOptions(lead.name, cache=False), level_texts(lead)[0]):
                pass
        except BaseException:
            self.close()
            raise

    def stream(self, text: str | Iterable[str], speed: float = 1.0, lang: str | None = None) -> AudioStream:
        """Audio in small chunks, as it is made. The text may come in parts, such as a chat model's tokens."""
        options = self._options(speed, lang)
        selection = self._runtime.selector.select(text if isinstance(text, str) else ".", options)
        return self._start(replace(options, selection=selection) if isinstance(text, str) else options, text)

    def astream(
        self, text: str | Iterable[str] | AsyncIterable[str], speed: float = 1.0, lang: str | None = None
    ) -> AudioStream:
        """The same, for `async for`. It never blocks, so a missing voice is raised by the stream."""
        return self._start(self._options(speed, lang), text)

    def synthesize(self, text: str | Iterable[str], speed: float = 1.0, lang: str | None = None) -> Audio:
        stream = self.stream(text, speed, lang)
        chunks = list(stream)
        if stream.is_stopped:
            raise Error("It was stopped before the text ended.", reason="stopped")
        return Audio(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].sample_rate)

    def stop(self) -> None:
        """Stops all of its streams, from any thread."""
        with self._lock:
            streams = list(self._streams)
        for stream in streams:
            stream.stop()

    def close(self) -> None:
        """Free the model and the threads."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _options(self, speed: float, lang: str | None) -> SynthesisOptions:
        check_speed(speed)
        language_of(lang)
        return SynthesisOptions(
            self._voice, lang, speed, exact=self._exact, cache=self._cache, even_loudness=True, eager=True
        )

    def _start(
        self, options: SynthesisOptions, text: str | Iterable[str] | AsyncIterable[str]
    ) -> AudioStream:
        is_whole = isinstance(text, str | bytes) or not isinstance(text, Iterable | AsyncIterable)
        if is_whole:
            check_text(text)
        job = self._runtime.start(options, str(text) if is_whole else None)
        if not is_whole and isinstance(text, Iterable):
            job.feed_from(map(checked_part, text))
        stream = AudioStream(self, job, text if isinstance(text, AsyncIterable) else None)
        with self._lock:
            self._streams.add(stream)
        return stream
