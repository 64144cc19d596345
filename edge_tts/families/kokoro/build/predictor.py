"""Predicts the generator's statistics from a summary of the utterance, by Gaussian-process regression.

The regression also knows how far an utterance is from all that it was fitted on, which is its doubt.
"""

from dataclasses import dataclass

import numpy as np

from edge_tts.graph.edit import Array, Graph, Port

_WIDTH = 12.0  # of the kernel, in squared distance; places are scaled to a mean square of 1
_NOISE_FRAMES = 0.1  # an utterance's statistics are off their trend by this variance over its frame count


@dataclass(frozen=True)
class Predictor:
    """Targets are all means, then all log deviations."""

    summary_mean: Array
    projection: Array  # from a summary to its place
    places: Array  # of the fitted cases
    frames: Array  # of the fitted cases
    scores: Array  # [cases, components]
    loadings: Array  # [components, targets], in whole `target_steps`
    target_steps: Array
    target_mean: Array
    variance_limit: Array  # beyond it the prediction is not trusted


def covariance(places: Array, frames: Array) -> Array:
    places = places.astype(np.float64)
    squares = np.square(places).sum(axis=1)
    distances = squares[:, None] + squares - 2 * places @ places.T
    return np.asarray(np.exp(-distances / _WIDTH) + np.diag(_NOISE_FRAMES / frames))


def predictor_graph(predictor: Predictor) -> Graph:
    """From `summary`, `frames` and the style's `gains` and `offsets`, to `scales`, `shifts` and `doubt`."""
    row = Port(shape=(1, None))
    graph = Graph({"summary": row, "frames": Port(shape=(1, 1)), "gains": row, "offsets": row})

    def add(op: str, *inputs: str | Array | float, output: str = "", **attributes: list[int]) -> str:
        operands = (each if isinstance(each, str) else np.asarray(each, np.float32) for each in inputs)
        return graph.add(op, *operands, output=output, **attributes)

    place = add("MatMul", add("Sub", "summary", predictor.summary_mean), predictor.projection)
    distances = add("ReduceSumSquare", add("Sub", predictor.places, place), axes=[1])
    likeness = add("Exp", add("Div", add("Transpose", distances), -_WIDTH))
    whitening = np.linalg.inv(np.linalg.cholesky(covariance(predictor.places, predictor.frames)))
    whitened = add("MatMul", likeness, whitening.T)

    unexplained = add("Sub", 1.0, add("ReduceSumSquare", whitened, axes=[1]))
    variance = add("Add", unexplained, add("Div", _NOISE_FRAMES, "frames"))
    doubt = add("Div", variance, predictor.variance_limit, output="doubt")

    scores = add("MatMul", whitened, whitening @ predictor.scores)
    targets = add("Gemm", scores, predictor.loadings * predictor.target_steps, predictor.target_mean)
    count = len(predictor.target_mean) // 2
    means, log_deviations = (graph.add("Slice", targets, [at], [at + count], [1]) for at in (0, count))
    scales = add("Div", "gains", add("Exp", log_deviations), output="scales")
    graph.outputs = [scales, add("Sub", "offsets", add("Mul", means, scales), output="shifts"), doubt]
    return graph
