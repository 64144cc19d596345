"""A time-major convolution in the transform domain, from standard operators.

Overlap-save: tiles of the input are evaluated at the roots of unity (and at zero and infinity, which cost
one real product each), multiplied by the transformed weights, and interpolated back. An output row then
costs about two matrix products whatever the number of taps. The price is three or four times the weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array, Graph


@dataclass(frozen=True)
class Transform:
    """outputs = backward @ ((taps @ filter) * (forward @ tile))"""

    forward: Array
    taps: Array
    backward: Array


def transform(taps: int, tile: int) -> Transform:
    """For an even `tile` of at least `taps` rows, which yields `tile - taps + 1` outputs."""
    outputs = tile - taps + 1
    of_outputs, of_taps = _evaluation(outputs, tile), _evaluation(taps, tile)
    products = np.einsum("po,pt->otp", of_outputs, of_taps).reshape(outputs * taps, -1)
    reads = np.eye(tile)[np.add.outer(np.arange(outputs), np.arange(taps)).ravel()]
    return Transform(np.linalg.lstsq(products, reads, rcond=None)[0], of_taps, of_outputs.T)


def _evaluation(length: int, tile: int) -> Array:
    """Evaluates a polynomial of `length` terms at `tile` points; a complex pair takes three real rows."""
    powers, roots = np.arange(length), tile - 2
    rows = [powers == 0, powers == length - 1, np.ones(length), (-1.0) ** powers]
    for root in range(1, roots // 2):
        angles = 2 * np.pi * root * powers / roots
        rows += [np.cos(angles), np.sin(angles), np.cos(angles) + np.sin(angles)]
    return np.array(rows, np.float64)


def _convolve(graph: Graph, x: str, weights: Array, dilation: int, tile: int) -> str:
    """Append the unpadded convolution of `x` [rows, in] with `weights` [tap, in, out], without bias."""
    add = graph.add
    taps, inputs, outputs = weights.shape
    bases = transform(taps, tile)
    products, step = len(bases.forward), tile - taps + 1
    stride = step * dilation
    rows_in = add("Gather", add("Shape", x), 0)
    rows_out = add("Sub", rows_in, (taps - 1) * dilation)

    # Dilation interleaves that many tiles. Rows past the end only reach outputs that are dropped.
    starts = add("Unsqueeze", add("Range", 0, rows_out, stride), [1])
    within = np.arange(tile)[:, None, None] * dilation + np.arange(dilation)
    tiles = add("Gather", x, add("Min", add("Add", starts, within), add("Sub", rows_in, 1)))

    spectra = add("MatMul", bases.forward.astype(np.float32), add("Reshape", tiles, [tile, -1]))
    kernels = np.tensordot(bases.taps, weights, 1).astype(np.float32)
    spectra = add("MatMul", add("Reshape", spectra, [products, -1, inputs]), kernels)
    tiles = add("MatMul", bases.backward.astype(np.float32), add("Reshape", spectra, [products, -1]))

    # From [place in tile, tile, phase] back to the order of time.
    rows = add("Range", 0, rows_out, 1)
    tile_count = add("Mul", add("Size", starts), dilation)
    place = add("Div", add("Mod", rows, stride), dilation)
    which = add("Add", add("Mul", add("Div", rows, stride), dilation), add("Mod", rows, dilation))
    return add(
        "Gather", add("Reshape", tiles, [-1, outputs]), add("Add", add("Mul", place, tile_count), which)
    )


def in_transform_domain(graph: Graph, tiles: Mapping[str, int]) -> Graph:
    """Replace the TimeConvs whose outputs `tiles` names, each with its size of tile."""
    result = graph.emptied()
    for node in graph.nodes:
        if node.output in tiles:
            x, weights, bias = node.inputs
            left, right = node.attributes["pads"]
            if left or right:
                x = result.add("Pad", x, [left, 0, right, 0])
            product = _convolve(
                result, x, graph.constants[weights], node.attributes["dilation"], tiles[node.output]
            )
            result.add("Add", product, bias, output=node.output)
        else:
            result.nodes.append(node)
    return result.pruned()
