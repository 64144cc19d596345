"""Fits the ranges of what the int8 convolutions read and write."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.variant import int8_graphs
from edge_tts.families.kokoro.build.weights import NORM_EPSILON
from edge_tts.families.kokoro.silence import speech_by_energy
from edge_tts.families.kokoro.source import Source
from edge_tts.graph.edit import Array, Graph
from edge_tts.graph.lowering import lower
from fitting.reference import Reference, run_session

_CASES = 80
_EXCERPT_FRAMES = 64
_SHORT_FRAMES = 110
_UNCLIPPED_SHARE = 0.95  # of the cases, for each channel; the rarest peaks would coarsen every step
_TINY = 1e-8


def fit_ranges(paths: Sequence[Path], reference: Reference) -> dict[str, Array]:
    """Each graph is shown what it will meet: only `measuring` has the outermost frames, with their peaks."""
    short = [path for path in paths if np.load(path)["energy"].size <= _SHORT_FRAMES]
    inputs = {
        "decoder": (reference.prosody(dict(np.load(path))) for path in paths[:_CASES]),
        "generator": _excerpts(paths[:_CASES], reference),
        "measuring": (reference.with_source(dict(np.load(path))) for path in short[: _CASES // 2]),
    }
    ranges: dict[str, Array] = {}
    for name, graph in int8_graphs(reference.layers).items():
        ranges |= {f"{name}/{key}": rows for key, rows in _ranges(graph, inputs[name], reference).items()}
    return ranges


def _excerpts(paths: Sequence[Path], reference: Reference) -> Iterator[dict[str, Array]]:
    """By turns the start and the end of the speech."""
    for number, path in enumerate(paths):
        seen = dict(np.load(path))
        speech = speech_by_energy(seen["energy"][0])
        part = speech[-_EXCERPT_FRAMES:] if number % 2 else speech[:_EXCERPT_FRAMES]
        scales = seen["gains"] / np.sqrt(seen["variances"] + np.float32(NORM_EPSILON))
        if part:
            yield {
                "features": seen["features"][part.start : part.stop],
                "source": Source(reference.source_weights, seen["pitch"][0]).frames(part.start, part.stop),
                "scales": scales,
                "shifts": seen["offsets"] - seen["means"] * scales,
            }


def _ranges(graph: Graph, inputs: Iterable[dict[str, Array]], reference: Reference) -> dict[str, Array]:
    tensors: dict[str, str] = {}
    for node in graph.nodes:
        if node.op == "TimeConv" and "~" not in node.output:  # the small ones have no name, and stay float
            tensors |= {f"{node.output}/in": node.inputs[0], f"{node.output}/out": node.output}
    session = reference.session(lower(graph.cut({}, list(dict.fromkeys(tensors.values()))), direct=True))
    seen: dict[str, list[Array]] = {key: [] for key in tensors}
    for known in inputs:
        shown = run_session(session, known)
        for key, name in tensors.items():
            rows = shown[name]
            seen[key].append(np.array([rows.min(0), rows.max(0), rows.mean(0), np.square(rows).mean(0)]))
    return {key: _pooled(*np.stack(cases, axis=1)) for key, cases in seen.items()}


def _pooled(lows: Array, highs: Array, means: Array, squares: Array) -> Array:
    low = np.minimum(np.quantile(lows, 1 - _UNCLIPPED_SHARE, axis=0), -_TINY)
    high = np.maximum(np.quantile(highs, _UNCLIPPED_SHARE, axis=0), _TINY)
    mean = means.mean(axis=0)
    return np.array([low, high, mean, np.maximum(squares.mean(axis=0) - mean**2, 0)], np.float32)
