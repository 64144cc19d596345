"""The sounds that come before an announcement: a few synthesised ones, and the user's own files."""

import functools
import logging
from pathlib import Path

import numpy as np

from edge_tts.audio.limiter import Limiter
from edge_tts.audio.samples import Samples
from edge_tts.errors import AudioError, InputError

log = logging.getLogger(__name__)

DEFAULT_CHIME = "ding"
ALARM_CHIME = "alarm"
MAX_CHIME_S = 15
_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
_PEAK = 0.5
_PAUSE_AFTER_S = 0.1

# Struck notes, each (start in seconds, pitch in Hz, seconds that it rings).
_TUNES = {
    "ding": [(0.0, 880.0, 0.6)],
    "doorbell": [(0.0, 659.3, 0.7), (0.4, 523.3, 0.9)],
    "success": [(0.0, 523.3, 0.4), (0.12, 659.3, 0.4), (0.24, 784.0, 0.6)],
    "warning": [(0.0, 440.0, 0.3), (0.22, 440.0, 0.5)],
    "alarm": [(0.14 * beat, (988.0, 1319.0)[beat % 2], 0.25) for beat in range(6)],
}


class Chimes:
    """The built-in chimes and those in `folder`, read once, so that playback never waits for the disk.

    A request's name is only ever looked up among them, so it cannot reach another file.
    """

    def __init__(self, folder: Path | None) -> None:
        self._files: dict[str, tuple[Samples, int]] = {}
        for path in _sound_files(folder):
            try:
                self._files[path.stem] = _read(path)
            except AudioError as error:
                log.warning("%s", error)

    def check(self, name: str) -> None:
        if name not in self._files and name not in _TUNES:
            names = ", ".join(sorted({*_TUNES, *self._files}))
            raise InputError(
                f"There is no chime named {name!r}. Choose from {names}.", reason="unknown_chime"
            )

    def sound(self, name: str, rate: int) -> tuple[Samples, int]:
        """The chime and a short pause, with their rate. If its file has gone, the default one."""
        if name in self._files:
            samples, rate = self._files[name]
        else:
            samples = _synthesised(name if name in _TUNES else DEFAULT_CHIME, rate)
        return np.pad(samples, (0, round(_PAUSE_AFTER_S * rate))), rate


def _sound_files(folder: Path | None) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES) if folder else []
    except OSError as error:
        log.warning("Cannot read the chimes in %s: %s. Check speaker.chimes_dir.", folder, error.strerror)
        return []


def _read(path: Path) -> tuple[Samples, int]:
    import soundfile

    try:
        with soundfile.SoundFile(path) as file:
            if not 0 < file.frames <= MAX_CHIME_S * file.samplerate:
                raise AudioError(f"The chime {path} is left out. Make it between 0 and {MAX_CHIME_S} s long.")
            samples = file.read(dtype="float32", always_2d=True).mean(axis=1)
            return Limiter(file.samplerate).process(samples, last=True), file.samplerate
    except (OSError, soundfile.SoundFileError) as error:
        raise AudioError(
            f"The chime {path} cannot be read and is left out. Save it as a WAV file."
        ) from error


@functools.lru_cache(maxsize=16)
def _synthesised(name: str, rate: int) -> Samples:
    notes = _TUNES[name]
    sound = np.zeros(round(max(start + ring for start, _, ring in notes) * rate) + 1)
    for start, pitch, ring in notes:
        seconds = np.arange(int(ring * rate)) / rate
        phase = 2 * np.pi * pitch * seconds
        envelope = np.minimum(seconds / 0.004, 1) * (1 - seconds / ring) ** 3
        at = int(start * rate)
        sound[at : at + len(seconds)] += envelope * (np.sin(phase) + 0.3 * envelope * np.sin(2 * phase))
    return np.asarray(sound * (_PEAK / np.abs(sound).max()), np.float32)
