"""Reads a user's recording, whatever its format."""

import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import soundfile

from edge_tts.audio.samples import Samples
from edge_tts.errors import InputError
from edge_tts.files import read_bytes

_MAX_BYTES = 64 << 20
_RATES = (8000, 384_000)
_FFMPEG_RATE = 48_000
_FFMPEG_TIMEOUT_S = 60
_WHOLE = 0.97  # of the promised length, which encoders round
_LONGEST_PROMISE_S = 600
_CANCELLED = 0.25  # a mix with less than this share of the channels' mean power has lost speech


def read_recording(path: Path, most_s: float) -> tuple[Samples, int]:
    """Mono samples and their rate. It is refused if it lasts longer than `most_s`."""
    content, promised_s = read_bytes(path, limit=_MAX_BYTES), 0.0
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate = int(file.samplerate)
            if not _RATES[0] <= rate <= _RATES[1]:
                raise InputError(f"{path} has {rate} samples a second. Record it at 16,000 to 48,000.")
            promised_s = _promised_s(file, content)
            channels = file.read(int(most_s * rate) + 1, dtype="float32", always_2d=True)
    except soundfile.SoundFileError:
        channels, rate = _through_ffmpeg(path, most_s + 1)[:, None], _FFMPEG_RATE
    if len(channels) > most_s * rate:
        raise InputError(f"{path} lasts over {most_s:g} s. Cut one short sentence out of it.")
    if len(channels) < _WHOLE * promised_s * rate:  # the transcript would not fit what is left
        raise InputError(f"{path} is cut short. Copy it again, or save it again as WAV.")
    if not np.isfinite(channels).all():
        raise InputError(f"{path} holds samples that are not numbers. Save it again as a 16-bit WAV file.")
    return _mono(channels), rate


def _promised_s(file: soundfile.SoundFile, content: bytes) -> float:
    """By its header. A recorder that writes to a pipe puts nothing there, or hours: that gives 0."""
    seconds = float(file.frames / file.samplerate)
    if content.startswith((b"RIFF", b"FORM")):  # of WAV and AIFF, libsndfile counts only what is there
        seconds *= int.from_bytes(content[4:8], "big" if file.format == "AIFF" else "little") / len(content)
    is_estimate = file.format == "MP3" and b"Xing" not in content and b"Info" not in content
    return 0.0 if is_estimate or seconds > _LONGEST_PROMISE_S else seconds


def _mono(channels: Samples) -> Samples:
    """Their mix, or the loudest alone if they are wired in opposite phase."""
    mix: Samples = channels.mean(axis=1)
    energies = np.square(channels, dtype=np.float64).sum(axis=0)
    if np.square(mix, dtype=np.float64).sum() < _CANCELLED * energies.mean():
        return channels[:, energies.argmax()]
    return mix


def _through_ffmpeg(path: Path, seconds: float) -> Samples:
    """For what libsndfile cannot read, such as a phone's M4A."""
    unreadable = f"{path} is not audio that can be read here. Save it as WAV, FLAC, MP3 or Ogg"
    if (ffmpeg := shutil.which("ffmpeg")) is None:
        raise InputError(f"{unreadable}, or install ffmpeg, which reads M4A and most others.")
    # A playlist must not make it reach for the network.
    source = ["-nostdin", "-protocol_whitelist", "file", "-i", f"file:{path}"]
    output = ["-t", str(seconds), "-vn", "-ac", "1", "-ar", str(_FFMPEG_RATE), "-f", "f32le", "-"]
    try:
        decoded = subprocess.run(
            [ffmpeg, *source, *output], capture_output=True, check=True, timeout=_FFMPEG_TIMEOUT_S
        )
    except subprocess.SubprocessError as error:
        raise InputError(f"{unreadable}.") from error
    return np.frombuffer(decoded.stdout, "<f4")
