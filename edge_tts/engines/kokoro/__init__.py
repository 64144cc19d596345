"""Kokoro: English, Mandarin and both in one sentence."""

import zlib
from pathlib import Path

from edge_tts.engines.base import Engine
from edge_tts.engines.kokoro.exact import ExactEngine
from edge_tts.engines.kokoro.light.engine import LightEngine
from edge_tts.engines.kokoro.streamed import StreamedEngine
from edge_tts.graph.prepared import Recipe, prepared_folder
from edge_tts.models.trained import calibration_path, head_path
from edge_tts.models.voice import Model
from edge_tts.profile.types import Profile


def prepare(model: Model, profile: Profile) -> None:
    _folders(model, profile)


def load(model: Model, profile: Profile) -> Engine:
    folders = _folders(model, profile)
    if profile.variant.name == "exact":
        return ExactEngine(folders[0], model, profile)
    if profile.variant.name == "light":
        return LightEngine(folders[0], profile)
    return StreamedEngine(folders[0], folders[1], profile)


def _folders(model: Model, profile: Profile) -> list[Path]:
    return [prepared_folder(model.path, model.prepared_dir, recipe) for recipe in _recipes(model, profile)]


def _recipes(model: Model, profile: Profile) -> list[Recipe]:
    variant = profile.variant
    flavour = {"flavour": profile.int8_flavour} if variant.precision == "int8" else {}
    if variant.name == "exact":
        return [Recipe("kokoro.whole", "whole", 2)]
    if variant.name == "light":
        return [Recipe("kokoro.light.build", "light", 1, _file("trained", head_path(model.sha256)) | flavour)]
    fitted = _file("calibration", calibration_path(model.sha256))
    return [
        Recipe("kokoro.common", "common", 2, fitted),
        Recipe("kokoro.variant", variant.name, 3, {"variant": variant.name, **fitted, **flavour}),
    ]


def _file(option: str, path: Path) -> dict[str, object]:
    """With its checksum, so that a file that is fitted again is prepared again."""
    return {option: path.name, "crc32": zlib.crc32(path.read_bytes())}
