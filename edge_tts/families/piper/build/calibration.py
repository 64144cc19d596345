"""Finds a decoder's ranges by letting it speak, on the device, so that any voice can be quantised."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from edge_tts.families.piper.build.decoder import trunk_and_tile
from edge_tts.families.piper.build.gains import fold_gains
from edge_tts.families.piper.build.lean_session import LeanSession
from edge_tts.families.piper.build.plan import ENCODER, FEATURES, LATENT, Plan
from edge_tts.families.piper.build.rendering import Inputs, Prior, voice_inputs
from edge_tts.graph.edit import Array, Graph, Node, save_graph
from edge_tts.graph.lowering import lower
from edge_tts.graph.quantize import QuantizedLayer, Ranges, quantize_layer

# Every layer's input and output is in memory at once, so the speech is taken this many frames at a time.
_TRUNK_FRAMES, _TILE_FRAMES = 64, 8
_HEADROOM = 1.1  # speech that was not heard in calibration peaks a little higher
_TINY = 1e-8


def calibrate(
    decoder: Graph, plan: Plan, folder: Path, options: Mapping[str, Any]
) -> tuple[Graph, dict[str, QuantizedLayer]]:
    """The decoder with its gains folded, and its int8 layers. `folder` holds the encoder already."""
    ranges, chosen = _observe(decoder, plan, folder, options), _integer_layers(decoder)
    _, tile = trunk_and_tile(decoder)
    # Upsampling has two taps, so it can be a matrix product, whose output is not rounded.
    upsampling = {node.inputs[0] for node in tile.nodes if node.op == "Unfold"}
    rounded = {node.output for node in chosen}.intersection(tile.producers()) - upsampling
    decoder, ranges = fold_gains(decoder, ranges, rounded | {node.inputs[0] for node in chosen})
    layers = {}
    for node in _integer_layers(decoder):
        weights, bias = decoder.parameters(node)
        outputs = ranges[node.output] if node.output in rounded else None
        layers[node.output] = quantize_layer(weights, bias, ranges[node.inputs[0]], outputs, options["int8"])
    return decoder, layers


def largest_value(decoder: Graph, plan: Plan, folder: Path, options: Mapping[str, Any]) -> float:
    """Of the weights, and of what any layer reads or makes in one short text."""
    ranges = _observe(decoder, plan, folder, {**options, "texts": options["texts"][:1]}).values()
    weights = (each for node in _layers(decoder) for each in decoder.parameters(node))
    return float(max(np.abs(each).max() for each in (*weights, *(seen.high - seen.low for seen in ranges))))


def observe_ranges(runs: Iterable[Inputs]) -> dict[str, Ranges]:
    """Those of each named tensor, over all the runs."""
    totals: dict[str, Array] = {}
    counts: Counter[str] = Counter()
    for tensors in runs:
        for name, rows in tensors.items():
            low, high, sums, squares = totals.setdefault(name, np.zeros((4, rows.shape[1])))
            np.minimum(low, rows.min(axis=0) * _HEADROOM, out=low)
            np.maximum(high, rows.max(axis=0) * _HEADROOM, out=high)
            sums += rows.sum(axis=0)
            squares += np.square(rows).sum(axis=0)
            counts[name] += len(rows)
    ranges = {}
    for name, (low, high, sums, squares) in totals.items():
        mean = sums / counts[name]
        variance = np.maximum(squares / counts[name] - mean**2, 0)
        ranges[name] = Ranges(np.minimum(low, -_TINY), np.maximum(high, _TINY), mean, variance)
    return ranges


def _observe(decoder: Graph, plan: Plan, folder: Path, options: Mapping[str, Any]) -> dict[str, Ranges]:
    trunk, tile = trunk_and_tile(decoder)
    features: list[Array] = []

    def noting_features(runs: Iterable[Inputs]) -> Iterator[Inputs]:
        for tensors in runs:
            features.extend(_pieces(tensors[FEATURES], _TILE_FRAMES * plan.rows_per_frame))
            yield tensors

    latents = list(_latents(plan, folder, options))
    ranges = observe_ranges(noting_features(_watch(trunk, latents, folder)))
    return ranges | observe_ranges(_watch(tile, ({FEATURES: each} for each in features), folder))


def _integer_layers(decoder: Graph) -> list[Node]:
    """Not the last, whose rounding would be heard as hiss, nor the small ones that open the flow's couplings.

    Those read half of the latent, whose rare peaks would nearly double the flow's error.
    """
    halves = {name for node in decoder.nodes if node.op == "Split" for name in node.outputs}
    return [node for node in _layers(decoder)[:-1] if node.inputs[0] not in halves]


def _layers(graph: Graph) -> list[Node]:
    return [node for node in graph.nodes if node.op == "TimeConv"]


def _pieces(rows: Array, most: int) -> list[Array]:
    return np.array_split(rows, -(-len(rows) // most))


def _latents(plan: Plan, folder: Path, options: Mapping[str, Any]) -> Iterator[Inputs]:
    encoder = LeanSession(folder / ENCODER)
    noise, length, _ = options["scales"]
    speakers = np.linspace(0, options["speakers"] - 1, len(options["texts"])).round()
    for seed, (ids, speaker) in enumerate(zip(options["texts"], speakers, strict=True)):
        prior = Prior(encoder(voice_inputs(np.array(ids), (noise, length, 0), int(speaker))), noise, seed)
        terms = dict(zip(plan.speaker_terms, prior.speaker_terms, strict=True))
        for latent in _pieces(prior.draw(0, prior.frames), _TRUNK_FRAMES):
            yield {LATENT: latent, **terms}


def _watch(graph: Graph, runs: Iterable[Inputs], scratch: Path) -> Iterator[Inputs]:
    """For each run, the graph's inputs and outputs and those of its layers."""
    names = [*graph.outputs, *(name for node in _layers(graph) for name in (node.inputs[0], node.output))]
    watched = [name for name in dict.fromkeys(names) if name not in graph.inputs]
    with TemporaryDirectory(dir=scratch) as folder:
        save_graph(lower(graph.cut({}, watched)), Path(folder, "watched.onnx"))
        session = LeanSession(Path(folder, "watched.onnx"))
        for inputs in runs:
            yield {**inputs, **dict(zip(watched, session(inputs), strict=True))}
