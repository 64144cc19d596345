"""Finds the parts of a VITS graph by their structure, because node names differ from export to export."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from edge_tts.families.piper.build.masks import without_masks
from edge_tts.families.piper.build.plan import LATENT
from edge_tts.graph.edit import Graph, Node, Port, UnsupportedGraphError

_OPSETS = range(13, 18)  # the operators of a voice mean the same in all of these


class Halves(NamedTuple):
    # Its outputs: frames for each id; the latent's mean and log deviation, [1, id, channel]; speaker terms.
    encoder: Graph
    # The flow and the vocoder, on [1, channel, time]. Its inputs: LATENT and the speaker terms.
    decoder: Graph


def split_voice(voice: Graph) -> Halves:
    """Cut out the step that repeats each id's statistics and adds noise: `Prior` does it instead."""
    if voice.opsets.get("") not in _OPSETS or not {"input", "input_lengths", "scales"} <= set(voice.inputs):
        raise UnsupportedGraphError("its inputs or its operator set are unfamiliar")
    voice = voice.cut({}, voice.outputs[:1])
    durations = _only((node for node in voice.nodes if node.op == "Ceil"), "rounding of durations").output
    timed = voice.descendants([durations])
    latent, mean, log_deviation = _find_prior(voice, timed)
    channels = _latent_channels(voice, mean)

    decoded = voice.descendants([latent])
    crossing = dict.fromkeys(name for node in voice.nodes if node.output in decoded for name in node.inputs)
    for name in (*decoded, *voice.producers()[latent].inputs):
        crossing.pop(name, None)
    masks = {name: Port() for name in crossing if name in timed}
    decoder = voice.cut({latent: Port(np.float32, (1, channels, None)), **masks}, [_waveform(voice)])
    decoder = without_masks(decoder, masks)
    decoder.rename({latent: LATENT})
    speaker = _speaker_terms(decoder)
    decoder = decoder.cut(speaker, decoder.outputs)
    if set(decoder.inputs) != {LATENT, *speaker}:
        raise UnsupportedGraphError("its decoder reads more than the latent and the speaker")

    encoder = voice.cut({}, [durations, mean, log_deviation, *speaker])
    return Halves(without_masks(encoder, _text_masks(encoder)), decoder)


def _only(nodes: Iterable[Node], what: str) -> Node:
    found = list(nodes)
    if len(found) != 1:
        raise UnsupportedGraphError(f"it has {len(found)} candidates for the {what}")
    return found[0]


def _find_prior(voice: Graph, timed: set[str]) -> tuple[str, str, str]:
    """The tensors of: latent = path @ mean + noise * exp(path @ log_deviation) * scale."""
    noise = _only(
        (node for node in voice.nodes if node.op.startswith("RandomNormal") and node.output in timed), "noise"
    )
    noisy = voice.descendants([noise.output])
    latent = _only([node for node in voice.nodes if node.op == "Add" and node.output in noisy][:1], "latent")
    prior = voice.cut({}, [latent.output])
    exponent = _only((node for node in prior.nodes if node.op == "Exp" and node.output in timed), "deviation")
    products = [node for node in prior.nodes if node.op == "MatMul" and node.output in timed]
    deviation = _only(
        (node for node in products if exponent.output in prior.descendants(node.outputs)), "deviation"
    )
    mean = _only((node for node in products if node is not deviation), "mean")
    return latent.output, mean.inputs[1], deviation.inputs[1]


def _latent_channels(voice: Graph, mean: str) -> int:
    """One convolution makes the mean and the deviation, half each."""
    convolutions = [node for node in voice.cut({}, [mean]).nodes if node.op == "Conv"]
    weights = voice.constants.get(_only(convolutions[-1:], "projection").inputs[1])
    if weights is None:
        raise UnsupportedGraphError("its weights are computed")
    return len(weights) // 2


def _waveform(voice: Graph) -> str:
    producers, name = voice.producers(), voice.outputs[0]
    while producers[name].op in ("Unsqueeze", "Squeeze", "Identity"):
        name = producers[name].inputs[0]
    return name


def _speaker_terms(decoder: Graph) -> dict[str, Port]:
    """The outputs of the convolutions that read nothing but the speaker's embedding."""
    steady = decoder.descendants(["sid"]) - decoder.descendants([LATENT])
    return {
        node.output: Port(np.float32, (1, len(decoder.constants[node.inputs[1]]), 1))
        for node in decoder.nodes
        if node.op == "Conv" and node.output in steady and node.inputs[1] in decoder.constants
    }


def _text_masks(encoder: Graph) -> list[str]:
    """The results of comparing each position with the text's length."""
    lengths = encoder.descendants(["input_lengths"])
    return [node.output for node in encoder.nodes if node.op == "Less" and node.output in lengths][:1]
