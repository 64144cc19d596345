"""Turns symbols and a voice into the tokens and the style vector that Kokoro takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tts.errors import InputError, ModelError
from edge_tts.families.kokoro.short_words import HELD_PAIRS, carried
from edge_tts.families.voice import Model, Voice

MAX_TOKENS = 510
STYLE_SIZE = 256
_PAD = 0
_HURRIED_SPEED, _FEW_TOKENS = 1.3, 24
_PADDING_PAIRS = 14, 12


@dataclass(frozen=True)
class Tokens:
    ids: NDArray[np.int64]  # with a pad at each end
    edges: NDArray[np.int64]  # symbol i has `ids[edges[i]:edges[i + 1]]`; an unknown symbol has none
    least: NDArray[np.float32]  # pairs of frames that each token lasts, at any speed
    carrier: int = 0  # this many tokens are said only to be cut off

    @property
    def count(self) -> int:
        return len(self.ids) - 2


def tokens_of(symbols: Sequence[str], model: Model) -> Tokens:
    ids, edges = [_PAD], [1]
    for symbol in symbols:
        ids += model.symbol_ids.get(symbol, ())
        edges.append(len(ids))
    if len(ids) - 1 > MAX_TOKENS:
        raise InputError(f"Kokoro takes {MAX_TOKENS} symbols at once, not {len(ids) - 1}. Split the text.")
    return Tokens(
        np.array([*ids, _PAD], np.int64), np.array(edges, np.int64), np.ones(len(ids) + 1, np.float32)
    )


def model_inputs(
    symbols: Sequence[str], voice: Voice, speed: float, may_carry: bool = True
) -> tuple[Tokens, dict[str, NDArray[Any]]]:
    """The tokens, and the inputs of every graph that starts from them."""
    if may_carry and (around := carried(symbols, voice, speed)):
        tokens, speed = tokens_of([*around.before, *symbols, *around.after], voice.model), around.speed
        edges = tokens.edges[len(around.before) :][: len(symbols) + 1]
        tokens = replace(tokens, edges=edges, carrier=int(edges[0]) - 2)
        tokens.least[tokens.carrier - 1] = HELD_PAIRS
    else:
        tokens = tokens_of(symbols, voice.model)
    if _is_hurried(tokens.count, speed):
        # Too little silence around a word or two, and the model fills the end with a burst.
        tokens.least[[0, -1]] = _PADDING_PAIRS
    return tokens, {
        "input_ids": tokens.ids[None],
        "style": style_of(voice.data, tokens.count),
        "speed": np.array([speed], np.float32),
        "least": tokens.least,
    }


def surroundings(symbols: Sequence[str], voice: Voice, speed: float) -> list[str]:
    """What `model_inputs` adds to a short text. It changes the sound, so a cache has to know."""
    if around := carried(symbols, voice, speed):
        return [around.before]
    return [str(_PADDING_PAIRS)] if _is_hurried(len(symbols), speed) else []


def _is_hurried(count: int, speed: float) -> bool:
    return speed > _HURRIED_SPEED and count <= _FEW_TOKENS


def style_of(styles: Sequence[tuple[Path, float]], token_count: int) -> NDArray[np.float32]:
    """The blend of a voice's style files for a text of this length, shaped [1, 256]."""
    rows = [weight * _style_row(path, token_count) for path, weight in styles]
    return np.sum(rows, axis=0, dtype=np.float32).reshape(1, STYLE_SIZE)


def _style_row(path: Path, token_count: int) -> NDArray[np.float32]:
    """A voice file has one row for each length of text."""
    row_bytes = STYLE_SIZE * np.dtype(np.float32).itemsize
    cure = f"Replace it, or fetch it again with `edgetts voices pull {path.stem}`."
    try:
        rows, rest = divmod(path.stat().st_size, row_bytes)
        if rest or not rows:
            raise ModelError(f"{path} is not a Kokoro voice: its size is wrong. {cure}")
        row = np.fromfile(
            path, np.float32, STYLE_SIZE, offset=(min(max(token_count, 1), rows) - 1) * row_bytes
        )
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}. {cure}") from error
    if not np.isfinite(row).all():
        raise ModelError(f"{path} is damaged. {cure}")
    return row
