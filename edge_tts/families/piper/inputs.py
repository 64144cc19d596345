"""What a Piper voice is fed: the ids that it was trained on, and its scales."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edge_tts.errors import ModelError
from edge_tts.families.piper.alphabets import is_pinyin
from edge_tts.families.voice import Model

OVERRIDES = "overrides"  # in a model's settings: scales that a caller wants in place of its own

_PAD, _BEGIN, _END = "_", "^", "$"
_DEFAULT_SCALES = {"noise_scale": 0.667, "length_scale": 1.0, "noise_w": 0.8}


def symbol_ids(symbols: Sequence[str], model: Model) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The ids, and their edges: symbol i has `ids[edges[i]:edges[i + 1]]`. An unknown symbol has none."""
    table = model.symbol_ids
    if missing := [mark for mark in (_PAD, _BEGIN, _END) if mark not in table]:
        raise ModelError(
            f"The phoneme_id_map in {model.files['model']}.json lacks {' and '.join(missing)}. "
            "Use the .onnx.json file that was published with this voice."
        )
    pinyin = is_pinyin(model.settings)
    replacements = model.settings.get("phoneme_map") or {}
    ids = [*table[_BEGIN]] if pinyin else [*table[_BEGIN], *table[_PAD]]
    edges = [len(ids)]
    for written in _clustered(symbols, model):
        for symbol in replacements.get(written, (written,)):
            if symbol in table:
                ids += table[symbol]
                # A pinyin syllable is padded as a whole, after its tone.
                if not (pinyin and symbol.isalpha()):
                    ids += table[_PAD]
        edges.append(len(ids))
    ids += table[_END]
    return np.array(ids, dtype=np.int64), np.array(edges, dtype=np.int64)


def _clustered(symbols: Sequence[str], model: Model) -> list[str]:
    """A vowel cluster that the voice lists is one symbol, in the place of its first; the others become ""."""
    merged = list(symbols)
    clusters = sorted(map(list, model.settings.get("vowel_clusters") or ()), key=len, reverse=True)
    for at in range(len(merged)) if clusters else ():
        for cluster in clusters:
            if merged[at : at + len(cluster)] == cluster and "".join(cluster) in model.symbol_ids:
                merged[at : at + len(cluster)] = ["".join(cluster)] + [""] * (len(cluster) - 1)
                break
    return merged


def scales(model: Model, speed: float = 1.0) -> tuple[float, float, float]:
    """Those of noise, of length, and of noise in the durations."""
    noise, length, duration_noise = own_scales(model)
    asked = model.settings.get(OVERRIDES, {})
    return asked.get("noise_scale", noise), length / speed, asked.get("noise_w", duration_noise)


def own_scales(model: Model) -> tuple[float, float, float]:
    try:
        given = model.settings.get("inference") or {}
        noise, length, duration_noise = (
            float(given.get(key, usual)) for key, usual in _DEFAULT_SCALES.items()
        )
    except (AttributeError, TypeError, ValueError):
        noise = length = duration_noise = -1
    if not (0 <= noise <= 10 and 0 < length <= 10 and 0 <= duration_noise <= 10):
        raise ModelError(
            f'"inference" in {model.files["model"]}.json needs numbers from 0 to 10, '
            f"such as {json.dumps(_DEFAULT_SCALES)}."
        )
    return noise, length, duration_noise
