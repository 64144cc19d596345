"""Finds the directions that the outputs of the wide convolutions take on speech."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.decoder import thinned_decoder
from edge_tts.families.kokoro.build.light.prosody import light_prosody
from edge_tts.families.kokoro.build.low_rank import Basis
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.families.kokoro.light.inputs import decoder_inputs
from edge_tts.families.kokoro.silence import speech_by_energy
from edge_tts.graph.edit import Array
from edge_tts.graph.lowering import lower
from fitting.reference import open_session, run_session

CLIPS = 200

# For conv1, conv2 and the shortcut; 0 keeps a layer whole. Late layers of the decoder need the most.
_CURVE_RANKS = ((192, 128, 0), (96, 64, 48), (64, 48, 0))
_RANKS = {
    "encode": (128, 128, 96),
    "decode.0": (128, 128, 96),
    "decode.1": (192, 192, 96),
    "decode.2": (256, 256, 128),
    "decode.3": (256, 256, 160),
    **{f"{curve}.{number}": ranks for curve in ("F0", "N") for number, ranks in enumerate(_CURVE_RANKS)},
}


def fit_bases(layers: Layers, clips: Sequence[Path], threads: int) -> dict[str, Basis]:
    ranks = {
        f"{block}.{layer}": rank
        for block, each in _RANKS.items()
        for layer, rank in zip(("conv1", "conv2", "shortcut"), each, strict=True)
        if rank
    }
    graphs = light_prosody(layers, {}), thinned_decoder(layers, {})
    for graph in graphs:
        graph.outputs += [node.output for node in graph.nodes if node.output in ranks]
    prosody, decoder = (open_session(lower(graph), threads) for graph in graphs)
    seen: dict[str, list[Array]] = {name: [] for name in ranks}
    for path in clips[:CLIPS]:
        with np.load(path) as clip:
            known = run_session(prosody, clip)
        if speech := speech_by_energy(known["energy"][0]):
            known |= run_session(decoder, decoder_inputs(known, speech)[0])
            for name in ranks:
                seen[name].append(known[name])
    return {name: _basis(seen[name], rank, normalised=name.endswith("conv1")) for name, rank in ranks.items()}


def _basis(utterances: list[Array], rank: int, normalised: bool) -> Basis:
    """If a normalisation follows, an utterance's mean and a channel's size no longer count."""
    mean = np.concatenate(utterances).mean(axis=0)
    rows = np.concatenate([each - (each.mean(axis=0) if normalised else mean) for each in utterances])
    covariance = rows.T @ rows / len(rows)
    variances = np.diag(covariance) + 1e-3 * np.diag(covariance).mean()
    scales = variances ** (0.5 if normalised else 0.25)
    values, vectors = np.linalg.eigh(covariance / scales / scales[:, None])
    directions = vectors.T[::-1][:rank]
    rounded = np.rint(directions * 127 / np.abs(directions).max(axis=1, keepdims=True)).astype(np.int8)
    return Basis(mean, scales, rounded, np.sqrt(np.maximum(values[::-1][:rank], 1e-9)))
