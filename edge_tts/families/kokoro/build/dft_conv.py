"""A time-major convolution in the transform domain, from standard operators.

Overlap-save: tiles of the input are evaluated at the roots of unity (and at zero and infinity, which cost
one real product each), multiplied by the transformed weights, and interpolated back. An output row then
costs about two matrix products whatever the number of taps. The price is three or four times the weights.
"""

from collections.abc import Mapping

import numpy as np

from edge_tts.graph.edit import Array, Graph, Node


def in_transform_domain(graph: Graph, tiles: Mapping[str, int]) -> Graph:
    """Replace the TimeConvs whose outputs `tiles` names, each with its size of tile."""
    return graph.rewritten(
        lambda node: node.output in tiles, lambda result, node: _append(result, node, tiles[node.output])
    )


def _transform(taps: int, tile: int) -> tuple[Array, Array, Array]:
    """The matrices of: outputs = backward @ ((of_taps @ filter) * (forward @ tile)).

    For an even `tile` of at least `taps` rows, which yields `tile - taps + 1` outputs.
    """
    outputs = tile - taps + 1
    of_outputs, of_taps = _evaluation(outputs, tile), _evaluation(taps, tile)
    products = np.einsum("po,pt->otp", of_outputs, of_taps).reshape(outputs * taps, -1)
    reads = np.eye(tile)[np.add.outer(np.arange(outputs), np.arange(taps)).ravel()]
    forward, backward = np.linalg.lstsq(products, reads, rcond=None)[0], of_outputs.T
    return forward.astype(np.float32), of_taps, backward.astype(np.float32)


def _evaluation(length: int, tile: int) -> Array:
    """Evaluates a polynomial of `length` terms at `tile` points; a complex pair takes three real rows."""
    powers, roots = np.arange(length), tile - 2
    rows = [powers == 0, powers == length - 1, np.ones(length), (-1.0) ** powers]
    for root in range(1, roots // 2):
        angles = 2 * np.pi * root * powers / roots
        rows += [np.cos(angles), np.sin(angles), np.cos(angles) + np.sin(angles)]
    return np.array(rows, np.float64)


def _append(graph: Graph, node: Node, tile: int) -> None:
    add, (weights, bias) = graph.add, graph.parameters(node)
    (left, right), dilation = node.attributes["pads"], node.attributes["dilation"]
    taps, inputs, outputs = weights.shape
    forward, of_taps, backward = _transform(taps, tile)
    products, stride = len(forward), (tile - taps + 1) * dilation
    x = add("Pad", node.inputs[0], [left, 0, right, 0]) if left or right else node.inputs[0]
    rows_in = add("Gather", add("Shape", x), 0)
    rows_out = add("Sub", rows_in, (taps - 1) * dilation)

    # Dilation interleaves that many tiles. Rows past the end only reach outputs that are dropped.
    starts = add("Unsqueeze", add("Range", 0, rows_out, stride), [1])
    within = np.arange(tile)[:, None, None] * dilation + np.arange(dilation)
    tiles = add("Gather", x, add("Min", add("Add", starts, within), add("Sub", rows_in, 1)))

    spectra = add("MatMul", forward, add("Reshape", tiles, [tile, -1]))
    kernels = np.tensordot(of_taps, weights, 1).astype(np.float32)
    spectra = add("MatMul", add("Reshape", spectra, [products, -1, inputs]), kernels)
    tiles = add("MatMul", backward, add("Reshape", spectra, [products, -1]))

    # From [place in tile, tile, phase] back to the order of time.
    rows = add("Range", 0, rows_out, 1)
    tile_count = add("Mul", add("Size", starts), dilation)
    place = add("Div", add("Mod", rows, stride), dilation)
    which = add("Add", add("Mul", add("Div", rows, stride), dilation), add("Mod", rows, dilation))
    made = add("Reshape", tiles, [-1, outputs])
    ordered = add("Gather", made, add("Add", add("Mul", place, tile_count), which))
    add("Add", ordered, bias, output=node.output)
