"""A voice as it is stored: a mono 16-bit WAV file at the model's rate, and what is said in it."""

import io
import wave
from dataclasses import dataclass, field

RATE = 24_000
SHORTEST_S, LONGEST_S = 1.0, 10.0  # of speech; its makers warn that a longer clip is slower and worse

_STORED_S = (SHORTEST_S / 2, LONGEST_S + 1)  # with its margins
_FORMAT = (1, 2, RATE)


@dataclass(frozen=True)
class Clip:
    """Both are private, so no log may show them."""

    pcm: bytes = field(repr=False)
    transcript: str = field(repr=False)


def to_wav(pcm: bytes) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((*_FORMAT, 0, "NONE", ""))
        file.writeframes(pcm)
    return content.getvalue()


def from_wav(content: bytes) -> bytes:
    """Raises ValueError unless it is as `to_wav` writes it."""
    try:
        with wave.open(io.BytesIO(content)) as file:
            pcm: bytes = file.readframes(file.getnframes())
            is_whole = file.getparams()[:3] == _FORMAT and len(pcm) == 2 * file.getnframes()
    except (wave.Error, EOFError, RuntimeError) as error:
        raise ValueError(error) from error
    if not is_whole or not _STORED_S[0] <= len(pcm) / 2 / RATE <= _STORED_S[1]:
        raise ValueError("not a stored clip")
    return pcm
