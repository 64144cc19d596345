"""Where the announcer's sound goes: an ALSA device, or a WAV file in its place."""

import abc
import contextlib
import ctypes
import functools
import wave
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from edge_tts.audio.playback.cards import device_to_open
from edge_tts.audio.samples import Samples, silence, to_pcm16
from edge_tts.config.announcer import AudioConfig
from edge_tts.errors import AudioError

PERIOD_S = 0.01
_MAX_FRUITLESS_WRITES = 20
_MAX_FILE_FRAMES = 1 << 28  # 512 MB, about three hours


class Output(abc.ABC):
    """Mono sound at `rate`. Any method but `close` may raise `AudioError`."""

    rate: int
    buffer_s = 0.0  # as granted
    shared = False  # other programs may want it, so it is released when idle

    @abc.abstractmethod
    def write(self, samples: Samples) -> bool:
        """Blocks while the device's buffer is full. True if the device had run dry."""

    def queued_s(self) -> float:
        """The sound that the card has yet to play; 0 if it keeps no time."""
        return 0.0

    def discard(self) -> None:  # noqa: B027
        """Throws away what is queued."""

    def drain(self) -> None:  # noqa: B027
        """Returns when the last sample has left."""

    def close(self) -> None:  # noqa: B027
        """Lets go of the device."""


class MemoryOutput(Output):
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.blocks: list[Samples] = []

    def write(self, samples: Samples) -> bool:
        self.blocks.append(samples)
        return False


def open_output(config: AudioConfig, rate: int, buffer_s: float) -> Output:
    """The configured output, at `rate` or the nearest that it supports."""
    if config.file is not None:
        return WavOutput(config.file, rate, buffer_s)
    return AlsaOutput(device_to_open(config.device), rate, buffer_s)


class AlsaOutput(Output):
    def __init__(self, device: str, rate: int, buffer_s: float) -> None:
        self._alsa = _alsaaudio()
        self._device = device
        self.shared = not device.startswith("file:")  # opening that one again would erase the recording
        granted = self._open(rate, round(rate * PERIOD_S), max(2, round(buffer_s / PERIOD_S)))
        # ALSA rounds the period up and keeps the count, which on a Pi's jack more than doubles the buffer.
        fitting = max(2, int(buffer_s * granted["rate"] / granted["period_size"] + 0.25))
        if granted["buffer_size"] > (fitting + 0.5) * granted["period_size"]:
            self.close()
            granted = self._open(granted["rate"], granted["period_size"], fitting)
        self.rate: int = granted["rate"]
        self.buffer_s: float = granted["buffer_size"] / self.rate
        self._period_s: float = granted["period_size"] / self.rate
        self._channels: int = granted["channels"]
        if granted["format"] != self._alsa.PCM_FORMAT_S16_LE:
            self.close()
            raise AudioError(
                f"The sound device {device!r} does not take 16-bit samples. "
                'Set audio.device to its "plughw:" name, which converts them.'
            )

    def _open(self, rate: int, period: int, periods: int) -> Any:
        """What the device granted: it replaces what it does not support without a word."""
        with self._explained():
            self._pcm = self._alsa.PCM(
                device=self._device,
                rate=rate,
                channels=1,
                format=self._alsa.PCM_FORMAT_S16_LE,
                periodsize=period,
                periods=periods,
            )
            return self._pcm.info()

    def write(self, samples: Samples) -> bool:
        data = to_pcm16(np.repeat(samples, self._channels))
        ran_dry, fruitless = False, 0
        with self._explained():
            while data:
                written = self._pcm.write(data)
                if written > 0:
                    data = data[2 * self._channels * written :]
                    continue
                # An underrun is reported by a negative count, with nothing written.
                ran_dry, fruitless = True, fruitless + 1
                if fruitless == _MAX_FRUITLESS_WRITES:
                    raise self._alsa.ALSAAudioError("it takes no audio")
        return ran_dry

    def queued_s(self) -> float:
        with self._explained():
            room: int = self._pcm.avail()
        return max(0.0, self.buffer_s - room / self.rate) if room >= 0 else 0.0  # an error code: it ran dry

    def discard(self) -> None:
        with self._explained():
            self._pcm.drop()

    def drain(self) -> None:
        # The card plays whole periods, and would fill the last one with stale sound.
        self.write(silence(self._period_s, self.rate))
        with self._explained():
            self._pcm.drain()

    def close(self) -> None:
        for step in (self._pcm.drop, self._pcm.close):  # closing alone would wait for a dead device to drain
            with contextlib.suppress(self._alsa.ALSAAudioError):
                step()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._alsa.ALSAAudioError as error:
            cause = str(error).removesuffix(f" [{self._device}]")
            if "busy" in cause:
                raise AudioError(
                    f"The sound device {self._device!r} is busy. "
                    'Stop the program that holds it, or share it through a "dmix" device.',
                    reason="audio_busy",
                ) from error
            raise AudioError(
                f"No sound card answers as {self._device!r} ({cause}). Plug one in, set audio.device "
                "to a name that `edgetts doctor` lists, or set audio.file to record instead."
            ) from error


class WavOutput(Output):
    """Everything said since the service started. The file is a whole WAV after each write."""

    def __init__(self, path: Path, rate: int, buffer_s: float) -> None:
        self.rate, self.buffer_s = rate, buffer_s
        self._path = path
        self._begin()

    def _begin(self) -> None:
        with self._explained():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("wb")
            self._wave = wave.Wave_write(self._file)
            self._wave.setparams((1, 2, self.rate, 0, "NONE", ""))
            self._wave.writeframes(b"")
            self._file.flush()

    def write(self, samples: Samples) -> bool:
        if self._wave.getnframes() > _MAX_FILE_FRAMES:
            self.close()
            self._begin()
        with self._explained():
            self._wave.writeframes(to_pcm16(samples))
        return False

    def drain(self) -> None:
        with self._explained():
            self._file.flush()

    def close(self) -> None:
        for step in (self._wave.close, self._file.close):
            with contextlib.suppress(OSError):
                step()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AudioError(
                f"Cannot write {self._path}: {error.strerror}. Check audio.file and the free space."
            ) from error


@functools.cache
def _alsaaudio() -> ModuleType:
    try:
        import alsaaudio
    except ImportError as error:
        raise AudioError(
            "pyalsaaudio is not installed, so no sound card can be used. "
            "Run script/run, or install this package with its extra: pip install '.[alsa]'."
        ) from error
    # alsa-lib prints a page to stderr at each failed open. A harmless C function takes its messages
    # instead: a Python one would deadlock when a plugin's thread calls it while we hold the GIL.
    with contextlib.suppress(OSError, AttributeError):
        library = ctypes.CDLL("libasound.so.2")
        library.snd_lib_error_set_handler(library.snd_asoundlib_version)
    module: ModuleType = alsaaudio
    return module
