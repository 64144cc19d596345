"""Reads a WAV file as it arrives. One that is written to a pipe has no true length in its header."""

import math
import struct
from collections.abc import AsyncIterator

import numpy as np
from numpy.typing import NDArray

from edge_tts.errors import Error
from edge_tts.frontends.esphome.fetch import Body, media_error

Pcm = NDArray[np.int16]

_BLOCK_S = 0.1
_MAX_HEADER_BYTES = 64 * 1024
_UNKNOWN_FROM = 0x7FFF0000  # writers put 0 or some huge number for a length that they do not know
_PCM, _EXTENSIBLE = 1, 0xFFFE


async def read_wav(body: Body) -> AsyncIterator[tuple[Pcm, int]]:
    """Mono blocks, with their rate."""
    channels, rate, left = await _read_header(body)
    frame_bytes = 2 * channels
    while data := await body.read(int(min(left, round(rate * _BLOCK_S) * frame_bytes))):
        left -= len(data)
        frames = np.frombuffer(data, "<i2", len(data) // frame_bytes * channels).reshape(-1, channels)
        yield frames.mean(axis=1).astype(np.int16), rate
    if frame_bytes <= left < math.inf:
        raise media_error("The sound ends before the length that it states. Check its source.")


async def _read_header(body: Body) -> tuple[int, int, float]:
    """The channels, the rate, and how many bytes of samples follow."""
    if not (start := await body.read(12)):
        raise media_error(
            "Home Assistant sent no sound: its ffmpeg could not read the source, or two newer sounds "
            "took its place. Check the source, and send it again."
        )
    if (start[:4], start[8:]) != (b"RIFF", b"WAVE"):
        raise _unplayable()
    layout, room = b"", _MAX_HEADER_BYTES
    while len(head := await body.read(8)) == 8:
        name, size = struct.unpack("<4sI", head)
        if name == b"data" and len(layout) >= 16:
            coding, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", layout)
            if coding in (_PCM, _EXTENSIBLE) and bits == 16 and channels in (1, 2) and 8000 <= rate <= 48_000:
                return channels, rate, size if 0 < size < _UNKNOWN_FROM else math.inf
            break
        if (room := room - 8 - size) < 0:
            break
        content = await body.read(size + size % 2)
        layout = content if name == b"fmt " else layout
    raise _unplayable()


def _unplayable() -> Error:
    return media_error(
        "The sound is not a 16-bit WAV, mono or stereo, of 8 to 48 kHz. "
        "Let Home Assistant convert it: do not use bypass_proxy."
    )
