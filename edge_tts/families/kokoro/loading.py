"""Prepares a variant's graphs, and chooses the engine that runs them."""

import zlib
from pathlib import Path

from edge_tts.families.engine import Engine
from edge_tts.families.kokoro.exact import ExactEngine
from edge_tts.families.kokoro.light.engine import LightEngine
from edge_tts.families.kokoro.streamed import StreamedEngine
from edge_tts.families.kokoro.trained import calibration_path, head_path
from edge_tts.families.voice import Model
from edge_tts.graph.prepared import Recipe, prepared_folder
from edge_tts.profile.types import Profile

_BUILD = "edge_tts.families.kokoro.build"


def load(model: Model, profile: Profile) -> Engine:
    folders = prepare(model, profile)
    if profile.variant.name == "exact":
        return ExactEngine(folders[0], model, profile)
    if profile.variant.name == "light":
        return LightEngine(folders[0], profile)
    return StreamedEngine(folders[0], folders[1], profile)


def prepare(model: Model, profile: Profile) -> list[Path]:
    return [
        prepared_folder(model.files["model"], model.prepared_dir, recipe)
        for recipe in _recipes(model, profile)
    ]


def _recipes(model: Model, profile: Profile) -> list[Recipe]:
    variant = profile.variant
    flavour = {"flavour": profile.int8_flavour} if variant.precision == "int8" else {}
    if variant.name == "exact":
        return [Recipe(f"{_BUILD}.whole", "whole", 2)]
    if variant.name == "light":
        return [
            Recipe(f"{_BUILD}.light.variant", "light", 1, _file("trained", head_path(model.sha256)) | flavour)
        ]
    fitted = _file("calibration", calibration_path(model.sha256))
    return [
        Recipe(f"{_BUILD}.common", "common", 2, fitted),
        Recipe(f"{_BUILD}.variant", variant.name, 3, {"variant": variant.name, **fitted, **flavour}),
    ]


def _file(option: str, path: Path) -> dict[str, object]:
    """With its checksum, so that a file that is fitted again is prepared again."""
    return {option: path.name, "crc32": zlib.crc32(path.read_bytes())}
