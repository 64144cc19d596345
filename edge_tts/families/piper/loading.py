"""Prepares a voice's graphs, and chooses the engine that runs them."""

import logging
from pathlib import Path

from edge_tts.families.engine import Engine
from edge_tts.families.piper.babble import babble
from edge_tts.families.piper.build.plan import read_plan
from edge_tts.families.piper.inputs import own_scales
from edge_tts.families.piper.streamed import StreamedEngine
from edge_tts.families.piper.uncut import UncutEngine
from edge_tts.families.voice import Model
from edge_tts.graph.prepared import Recipe, prepared_folder
from edge_tts.profile.types import Profile

_log = logging.getLogger(__name__)

_VERSION = 7


def prepare(model: Model, profile: Profile) -> Path:
    options = {
        "texts": babble(model),
        "scales": own_scales(model),
        "speakers": max(1, int(model.settings.get("num_speakers") or 1)),
        "int8": profile.int8_flavour if profile.variant.precision == "int8" else None,
        "fp16": profile.variant.precision == "fp16",
    }
    recipe = Recipe("edge_tts.families.piper.build.voice", profile.variant.name, _VERSION, options)
    return prepared_folder(model.files["model"], model.prepared_dir, recipe)


def load(model: Model, profile: Profile) -> Engine:
    folder = prepare(model, profile)
    plan, why_uncut = read_plan(folder)
    if plan is None:
        _log.info("%s runs as published, a whole sentence at a time: %s.", model.name, why_uncut)
        return UncutEngine(model, profile)
    return StreamedEngine(folder, plan, profile)
