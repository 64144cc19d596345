"""Divides the decoder into a trunk that carries state and a tile graph that needs none."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from edge_tts.families.piper.build.half_precision import in_half_precision
from edge_tts.families.piper.build.plan import FEATURES, LATENT, TILE, TRUNK, Plan
from edge_tts.graph.edit import Graph, Port, UnsupportedGraphError, save_graph
from edge_tts.graph.lowering import lower
from edge_tts.graph.quantize import QuantizedLayer
from edge_tts.graph.streaming import carry_state
from edge_tts.graph.time_major import extents


def name_features(decoder: Graph) -> None:
    """Call the input of the second upsampling FEATURES: from there on, context is a frame or two."""
    producers = decoder.producers()
    upsampled = [producers[node.inputs[0]].inputs[0] for node in decoder.nodes if node.op == "Unfold"]
    if not upsampled:
        raise UnsupportedGraphError("its decoder does not upsample by convolution")
    decoder.rename({upsampled[:2][-1]: FEATURES})


def trunk_and_tile(decoder: Graph) -> tuple[Graph, Graph]:
    port = Port(np.float32, (None, extents(decoder)[FEATURES].channels))
    tile = decoder.cut({FEATURES: port}, decoder.outputs)
    if set(tile.inputs) != {FEATURES}:
        raise UnsupportedGraphError("the stages of its vocoder are not in one chain")
    return decoder.cut({}, [FEATURES]), tile


def save_decoder(
    decoder: Graph, quantized: Mapping[str, QuantizedLayer], target: Path, fp16: bool = False
) -> Plan:
    features = extents(decoder)[FEATURES]
    whole_trunk, tile = trunk_and_tile(decoder)
    trunk = carry_state(whole_trunk)
    narrowed = in_half_precision if fp16 else Graph.pruned
    save_graph(lower(narrowed(trunk.graph), quantized), target / TRUNK)
    in_tile = extents(tile)
    uncropped = {node.inputs[0] for node in tile.nodes if node.op == "Unfold"}
    multiples = {name: extent.rate for name, extent in in_tile.items() if name not in uncropped}
    save_graph(lower(narrowed(tile), quantized, direct=True, multiples=multiples), target / TILE)
    samples = in_tile[tile.outputs[0]]
    margin_rows = -(-max(samples.before, samples.after) // samples.rate)
    return Plan(
        speaker_terms=[name for name in decoder.inputs if name != LATENT],
        states=trunk.states,
        lookahead_frames=trunk.lookahead + -(-margin_rows // features.rate),
        rows_per_frame=features.rate,
        samples_per_row=samples.rate,
        margin_rows=margin_rows,
    )
