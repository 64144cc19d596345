"""The public Python API."""

import os
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from edge_tts.config import Config, load_config
from edge_tts.errors import Error, InputError
from edge_tts.request import check_name, check_speed, check_text
from edge_tts.synthesis.levels import level_texts
from edge_tts.synthesis.omissions import log_omissions
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono speech: `samples` is one-dimensional float32 between -1 and 1."""

    samples: NDArray[np.float32]
    sample_rate: int

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the file's extension names."""
        from edge_tts.audio.formats import open_audio_file

        with open_audio_file(Path(path), self.sample_rate) as file:
            file.write(self.samples)


def synthesis_config(path: Path | None, precision: str | None, threads: int | None, exact: bool) -> Config:
    """The config with the choices that `Synthesizer` and the command line share."""
    if exact and precision == "int8":
        raise InputError("exact means fp32, so it cannot be combined with int8. Leave out one of them.")
    overrides = {"profile.precision": None if precision == "auto" else precision, "profile.threads": threads}
    if exact:
        overrides |= {"profile.variant": "exact", "profile.precision": "fp32"}
    return load_config(path, overrides)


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
        self._runtime = Runtime(synthesis_config(None, precision, threads, exact))
        self._close = weakref.finalize(self, self._runtime.close)
        try:
            lead = self._runtime.selector.named(voice) if voice else self._runtime.selector.default()[0]
            for _ in self._stream(SynthesisOptions(lead.name, cache=False), level_texts(lead)[0]):
                pass
        except BaseException:
            self.close()
            raise

    def stream(self, text: str, speed: float = 1.0, lang: str | None = None) -> Iterator[Audio]:
        """Audio in small chunks, as it is made. Dropping the iterator stops the work."""
        check_text(text)
        check_speed(speed)
        options = SynthesisOptions(
            self._voice, lang, speed, exact=self._exact, cache=self._cache, even_loudness=True
        )
        return self._stream(replace(options, selection=self._runtime.selector.select(text, options)), text)

    def synthesize(self, text: str, speed: float = 1.0, lang: str | None = None) -> Audio:
        chunks = list(self.stream(text, speed, lang))
        return Audio(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].sample_rate)

    def close(self) -> None:
        """Free the model and the threads."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stream(self, options: SynthesisOptions, text: str) -> Iterator[Audio]:
        job = self._runtime.start(options, text)
        try:
            for chunk in job:
                yield Audio(np.clip(chunk.samples, -1.0, 1.0), chunk.sample_rate)
            if job.cancelled:
                raise Error("The synthesizer was closed before the text ended.", reason="closed")
            log_omissions("", job.unpronounced, job.warnings, quote=True)
        finally:
            job.cancel()
