"""The audio formats, as streams and as files."""

import contextlib
import fcntl
import functools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from edge_tts.audio import codecs
from edge_tts.audio.aac import Aac
from edge_tts.audio.interrupts import uninterrupted
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, to_pcm16
from edge_tts.errors import AudioError, InputError

MIN_RATE, MAX_RATE = 8000, 192_000


@dataclass(frozen=True)
class Format:
    codec: Callable[[int], codecs.Codec]
    media_type: str
    rates: tuple[int, ...] = ()  # ascending; empty where any will do


def _headerless(subtype: str) -> Callable[[int], codecs.Codec]:
    return functools.partial(codecs.Sndfile, container="RAW", subtype=subtype)


FORMATS = {
    "wav": Format(codecs.Wav, "audio/wav"),
    "mp3": Format(codecs.mp3, "audio/mpeg", (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)),
    "opus": Format(codecs.Opus, "audio/ogg", (8000, 12000, 16000, 24000, 48000)),
    "aac": Format(Aac, "audio/aac", (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)),
    "flac": Format(codecs.flac, "audio/flac"),
    "pcm": Format(codecs.Codec, "audio/pcm"),
    "ulaw": Format(_headerless("ULAW"), "audio/basic", (8000,)),
    "alaw": Format(_headerless("ALAW"), "audio/PCMA", (8000,)),
    "sln": Format(codecs.Codec, "audio/pcm", (8000,)),
    "sln16": Format(codecs.Codec, "audio/pcm", (16000,)),
    "wav16": Format(codecs.Wav, "audio/wav", (16000,)),
    "gsm": Format(_headerless("GSM610"), "audio/GSM", (8000,)),
    "g722": Format(codecs.G722, "audio/G722", (16000,)),
}
_OTHER_NAMES = {
    "ogg": "opus",
    "raw": "pcm",
    "slin": "sln",
    "slin16": "sln16",
    "ul": "ulaw",
    "pcmu": "ulaw",
    "al": "alaw",
    "pcma": "alaw",
    "r8": "sln",
    "r16": "sln16",  # FreeSWITCH
}


def format_named(name: str) -> str:
    """The key in `FORMATS` of a format's name or extension."""
    key = name.strip().lstrip(".").lower()
    if (key := _OTHER_NAMES.get(key, key)) not in FORMATS:
        raise InputError(f"There is no audio format {name[:40]!r}. Use one of {', '.join(FORMATS)}.")
    return key


def format_of(path: Path) -> str:
    try:
        return format_named(path.suffix)
    except InputError:
        raise InputError(
            f"The name {path.name!r} does not tell an audio format. End it with one of "
            f"{', '.join(f'.{name}' for name in FORMATS)}, or name the format."
        ) from None


def output_rate(format: str, source_rate: int, rate: int | None = None) -> int:
    """`rate` if the format allows it; without one, the closest to the source that loses nothing."""
    allowed = FORMATS[format_named(format)].rates
    if rate is None:
        return (
            next((each for each in allowed if each >= source_rate), allowed[-1]) if allowed else source_rate
        )
    if allowed and rate not in allowed:
        raise InputError(
            f"{format} cannot hold {rate} Hz. Leave the rate out, or use {', '.join(map(str, allowed))}."
        )
    if not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(f"The sample rate must be from {MIN_RATE} to {MAX_RATE} Hz, not {rate}.")
    if format_named(format) == "flac" and rate > 0xFFFF and rate % 10:  # its frames state those in tens
        raise InputError(f"flac cannot hold {rate} Hz. Use a multiple of 10.")
    return rate


class Encoder:
    """A stream that plays as it arrives. Its header cannot state the length: see `encode_whole`."""

    def __init__(self, format: str, source_rate: int, rate: int | None = None) -> None:
        self.rate = output_rate(format, source_rate, rate)
        self._resampler = Resampler(source_rate, self.rate)
        self._codec = FORMATS[format_named(format)].codec(self.rate)

    def encode(self, samples: Samples) -> bytes:
        return self._codec.encode(to_pcm16(self._resampler.process(samples)))

    def finish(self) -> bytes:
        tail = self._resampler.process(np.zeros(0, np.float32), last=True)
        return self._codec.encode(to_pcm16(tail)) + self._codec.finish()

    @property
    def corrections(self) -> list[tuple[int, bytes]]:
        """After `finish`: the offsets and bytes that put the length into the header."""
        return self._codec.corrections


def encode_whole(samples: Samples, format: str, source_rate: int) -> bytes:
    """A complete file, whose header states its length."""
    with uninterrupted():
        encoder = Encoder(format, source_rate)
        data = bytearray(encoder.encode(samples) + encoder.finish())
    for offset, correction in encoder.corrections:
        data[offset : offset + len(correction)] = correction
    return bytes(data)


class AudioFile:
    """Playable after every write, and completed on leaving its context, even by an exception.

    It is opened at the first write, so a text that fails at once does not cost the file that was there.
    """

    def __init__(self, name: str, opener: Callable[[], BinaryIO], encoder: Encoder) -> None:
        self._name = name
        self._opener = opener
        self._encoder = encoder
        self._file: BinaryIO | None = None
        self._size = 0

    def write(self, samples: Samples) -> None:
        with uninterrupted(), self._explained():
            self._put(self._encoder.encode(samples))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with uninterrupted(), self._explained() if failure is None else contextlib.suppress(OSError):
            tail = self._encoder.finish()
            if failure is None or self._file is not None:
                self._complete(tail)

    def _open(self) -> BinaryIO:
        self._file = self._file or self._opener()
        return self._file

    def _put(self, data: bytes) -> None:
        file = self._open()
        file.write(data)
        file.flush()
        self._size += len(data)

    def _complete(self, tail: bytes) -> None:
        with self._open() as file:
            self._put(tail)
            if _can_rewrite(file) and file.tell() == self._size:
                for offset, correction in self._encoder.corrections:
                    file.seek(offset)
                    file.write(correction)
                file.seek(self._size)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise AudioError(
                f"Cannot write {self._name}: {error.strerror}. Check the folder, its rights and its space."
            ) from error


def _can_rewrite(file: BinaryIO) -> bool:
    return file.seekable() and not fcntl.fcntl(file, fcntl.F_GETFL) & os.O_APPEND


def open_audio_file(
    path: Path, source_rate: int, format: str | None = None, rate: int | None = None
) -> AudioFile:
    """Without `format`, the extension tells it."""
    return AudioFile(
        str(path), lambda: path.open("wb"), Encoder(format or format_of(path), source_rate, rate)
    )
