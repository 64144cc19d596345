"""Moves the int8 gains of a vocoder's channels into its weights, so that no Mul has to apply them.

A positive gain passes through LeakyRelu and Add, so a whole residual stage can be carried times one set of
gains. But each tensor that is rounded would like a set of its own, and is noisier with the shared one. So the
tensors that gain the most from a Mul keep it, until the predicted noise is within a budget.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array, Graph
from edge_tts.graph.quantize import Ranges
from edge_tts.graph.time_major import extents

_NOISE_BUDGET = 1.1  # times the power of the noise when every tensor has its own gains
_POOLED_RANGE = 0.9  # few channels come near the widest, so finer steps gain more than clipping loses
_PASSING = {"LeakyRelu", "Add", "Unfold", "Crop"}
_STEPS = 100


@dataclass(frozen=True)
class _Rounding:
    """A tensor that is rounded to bytes, by channel."""

    name: str
    low: Array
    high: Array
    sensitivity: Array  # the power that reaches the samples, for a unit of noise power
    size: int  # the numbers that a Mul would work on

    def noise(self, gains: Array) -> float:
        width = (gains * self.high).max() - (gains * self.low).min()
        return float(width**2 * np.sum(self.sensitivity / gains**2))


def fold_gains(
    graph: Graph, ranges: Mapping[str, Ranges], rounded: set[str]
) -> tuple[Graph, dict[str, Ranges]]:
    """The same function with other weights, and its ranges. Those that need no Mul are pooled.

    `rounded` names the tensors that will be held as bytes; the input of an Unfold cannot be among them.
    """
    found, sensitivities = extents(graph), _sensitivities(graph, ranges)

    def rounding(name: str) -> _Rounding:
        seen, rate = ranges[name], found[name].rate
        # Once for its rows, and once because noise at a higher rate lands where speech hides less of it.
        return _Rounding(name, seen.low, seen.high, sensitivities[name] * rate**2, rate * len(seen.low))

    stages = [stage for stage in _stages(graph) if rounded.intersection(stage)]
    sharing = [[rounding(name) for name in stage if name in rounded] for stage in stages]
    gains = {
        name: np.resize(shared, found[name].channels).astype(np.float32)  # repeated for Unfold's input
        for stage, shared in zip(stages, _within_budget(sharing), strict=True)
        for name in stage
    }
    scaled = {name: _scaled(seen, gains[name]) if name in gains else seen for name, seen in ranges.items()}
    scaled |= {each.name: _pooled(scaled[each.name]) for stage in sharing for each in stage}
    return _rescaled(graph, gains), scaled


def _scaled(seen: Ranges, gains: Array) -> Ranges:
    return Ranges(seen.low * gains, seen.high * gains, seen.mean * gains, seen.variance * gains**2)


def _pooled(seen: Ranges) -> Ranges:
    """With one range for all channels."""
    share = np.full_like(seen.low, _POOLED_RANGE)
    return Ranges(seen.low.min() * share, seen.high.max() * share, seen.mean, seen.variance)


def _rescaled(graph: Graph, gains: Mapping[str, Array]) -> Graph:
    result, one = graph.pruned(), np.ones(1, np.float32)
    for node in result.nodes:
        if node.op == "TimeConv" and (node.inputs[0] in gains or node.output in gains):
            weights, bias = result.parameters(node)
            before, after = gains.get(node.inputs[0], one), gains.get(node.output, one)
            node.inputs[1:] = map(result.constant, (weights * (after / before[:, None]), bias * after))
    return result.pruned()


def _stages(graph: Graph) -> list[list[str]]:
    """The groups of tensors that can carry one set of gains: only convolutions lead in and out."""
    group = {node.output: [node.output] for node in graph.nodes if node.op in {"TimeConv", *_PASSING}}
    fixed = set(graph.outputs)
    for node in graph.nodes:
        if node.op in _PASSING and all(name in group for name in node.inputs):
            joined = [*dict.fromkeys(each for name in (*node.inputs, node.output) for each in group[name])]
            group.update(dict.fromkeys(joined, joined))
        elif node.op != "TimeConv":
            fixed.update(node.inputs, node.outputs)
    return [names for first, names in group.items() if names[0] == first and fixed.isdisjoint(names)]


def _sensitivities(graph: Graph, ranges: Mapping[str, Ranges]) -> dict[str, Array]:
    """Follows white noise backwards from the samples. Other operators than a vocoder's let none through."""
    found = extents(graph)
    power: dict[str, Array] = {name: np.zeros(each.channels) for name, each in found.items()}
    power[graph.outputs[0]] += 1
    for node in (each for each in reversed(graph.nodes) if each.output in found):
        after = power[node.output]
        if node.op == "TimeConv":
            after = np.square(graph.constants[node.inputs[1]]).sum(axis=0) @ after
        elif node.op == "Unfold":
            after = np.tile(after, node.attributes["factor"])
        elif node.op == "LeakyRelu" and (seen := ranges.get(node.output)):
            positive = (1 + np.tanh(1.5 * seen.mean / np.sqrt(seen.variance + 1e-12))) / 2  # of the time
            after = after * (positive + (1 - positive) * node.attributes.get("alpha", 0.01) ** 2)
        elif node.op not in {"Tanh", *_PASSING}:
            continue
        for name in filter(power.__contains__, node.inputs):
            power[name] += after
    return power


def _within_budget(sharing: list[list[_Rounding]]) -> list[Array]:
    """The gains of each stage. Takes the tensors that keep their own out of `sharing`."""
    own = {each.name: each.noise(_shared_gains([each])) for stage in sharing for each in stage}
    gains = [_shared_gains(stage) for stage in sharing]
    while True:
        excess = [
            (each.noise(gains[index]) - own[each.name], index, each)
            for index, stage in enumerate(sharing)
            for each in stage
        ]
        if sum(noise for noise, _, _ in excess) <= (_NOISE_BUDGET - 1) * sum(own.values()):
            return gains
        _, index, worst = max(excess, key=lambda row: row[0] / row[2].size)
        sharing[index] = [each for each in sharing[index] if each is not worst]
        gains[index] = _shared_gains(sharing[index])


def _shared_gains(roundings: Sequence[_Rounding]) -> Array:
    """Minimises their noise, with a maximum over channels that hardens step by step."""
    low, high, sensitivity = (
        np.array([getattr(each, part) for each in roundings]) for part in ("low", "high", "sensitivity")
    )
    gains: Array = 1 / (high - low).mean(axis=0)
    for hardness in np.linspace(4, 40, _STEPS):
        ends = gains * np.array([-low, high])
        peaks = ends.max(axis=2, keepdims=True)
        shares = (ends / peaks) ** hardness
        width, noise = peaks.sum(axis=0), sensitivity / gains**2 + 1e-30
        widening = (peaks * shares / shares.sum(axis=2, keepdims=True)).sum(axis=0)
        # A larger gain makes its own channel's steps finer, and may make every channel's coarser.
        finer, coarser = width**2 * noise, width * widening * noise.sum(axis=1, keepdims=True)
        wanted = np.clip(finer.sum(axis=0) / (coarser.sum(axis=0) + 1e-60), 0.1, 10)
        gains = gains * wanted ** (0.5 / hardness)
    return np.asarray(gains / np.median(gains))
