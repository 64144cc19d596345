"""Fits the statistics predictor to the observations."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edge_tts.families.kokoro.build.predictor import Predictor, covariance
from edge_tts.families.kokoro.build.weights import NORM_EPSILON, Generator
from edge_tts.families.kokoro.summary import summarize
from edge_tts.graph.edit import Array

# Each group's weight in the distance between two utterances; these minimise the leave-one-out error.
GROUP_WEIGHTS = {
    "timbre": 2.0,
    "means": 0.55,
    "deviations": 0.3,
    "pitch": 0.35,
    "energy": 0.15,
    "length": 0.2,
}
_PLACE_SIZE = 160
_COMPONENTS = 448
_LOADING_STEP = 2e-4  # rounding to it adds an error of about 0.001
_SOURCE_IMPORTANCE = 0.15  # errors in the source's blocks move the sound far less than those elsewhere
_VARIANCE_LIMIT = 0.0045  # about 1.1 dB of mel distance


def fit_predictor(paths: Sequence[Path], generator: Generator) -> Predictor:
    summaries, targets, gains, lengths = [], [], [], []
    for path in paths:
        with np.load(path) as archive:
            seen = dict(archive)
        summaries.append(summarize(seen))
        targets.append(np.concatenate([seen["means"], np.log(seen["variances"] + NORM_EPSILON) / 2]))
        gains.append(seen["gains"][0])
        lengths.append(len(seen["features"]))
    summary_mean, projection, places = _places(summaries)
    frames, target_mean = np.array(lengths), np.mean(targets, axis=0)
    importance = _importance(np.array(gains), target_mean, generator)
    weighted = (np.array(targets) - target_mean) * importance

    directions = np.linalg.eigh(weighted.astype(np.float64) @ weighted.T)[1][:, ::-1][:, :_COMPONENTS]
    scores = (directions * np.sqrt(len(paths))).astype(np.float16)
    loadings = np.rint(np.linalg.pinv(scores.astype(np.float32)) @ weighted / _LOADING_STEP)
    _report(covariance(places, frames), weighted)
    return Predictor(
        summary_mean=summary_mean,
        projection=projection,
        places=places,
        frames=frames,
        scores=scores,
        loadings=loadings.astype(np.min_scalar_type(-int(np.abs(loadings).max()) - 1)),
        target_steps=(_LOADING_STEP / importance).astype(np.float32),
        target_mean=target_mean,
        variance_limit=np.array(_VARIANCE_LIMIT),
    )


def _places(summaries: Sequence[dict[str, Array]]) -> tuple[Array, Array, Array]:
    """The summaries' mean, the projection onto their main directions, and the summaries so projected."""
    rows = np.array([np.concatenate(list(each.values())) for each in summaries])
    weights = [
        np.full(len(group), GROUP_WEIGHTS[name] / np.sqrt(len(group))) for name, group in summaries[0].items()
    ]
    mean = rows.mean(axis=0).astype(np.float32)
    scales = (
        np.concatenate(weights) / np.linalg.norm(list(GROUP_WEIGHTS.values())) / (rows.std(axis=0) + 1e-6)
    )
    directions = np.linalg.svd((rows - mean) * scales, full_matrices=False)[2][:_PLACE_SIZE]
    projection = (scales[:, None] * directions.T).astype(np.float16)
    return mean, projection, ((rows - mean) @ projection).astype(np.float16)


def _importance(gains: Array, target_mean: Array, generator: Generator) -> Array:
    """What an error in each target does to the input of the activation that follows."""
    in_source = {unit.index for stage in generator.stages for unit in stage.source_block}
    by_unit = [_SOURCE_IMPORTANCE if unit.index in in_source else 1 for unit in generator.units]
    effect = np.maximum(np.sqrt(np.mean(gains**2, axis=0)), 0.02) * np.repeat(
        by_unit, np.diff(generator.unit_edges)
    )
    return np.concatenate([effect / np.exp(np.split(target_mean, 2)[1]), effect]).astype(np.float32)


def _report(covariances: Array, weighted: Array) -> None:
    inverse = np.linalg.inv(covariances)
    errors = np.sqrt(
        np.mean(np.square((inverse / np.diag(inverse)[:, None]).astype(np.float32) @ weighted), axis=1)
    )
    trusted = 1 / np.diag(inverse) <= _VARIANCE_LIMIT
    print(
        f"Each of {len(errors)} cases left out in turn: median error {np.median(errors):.4f} in a spread of "
        f"{weighted.std():.3f}; {trusted.mean():.0%} trusted, "
        f"the worst of those {errors[trusted].max(initial=0):.4f}"
    )
