"""The readable data in configs/profiles/."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from edge_tts.files import shipped
from edge_tts.profile.types import Variant

FAMILIES = ("piper", "kokoro")


@dataclass(frozen=True)
class Assumptions:
    """hardware.toml, which explains each field."""

    keeps_up: float
    faithful_db: float
    first_audio_s: float
    late_audio_s: float
    thread_scaling: float
    max_threads: int
    throttled_slowdown: float
    memory_share: float
    process_mb: int
    shared_cache_kb: int
    plain_int8_slowdown: float
    in_order_cores: Sequence[str]
    speed_per_ghz: Mapping[str, float]
    usual_ghz: Mapping[str, float]
    speed_by_feature: Mapping[str, float]
    model_cost: Mapping[str, float]
    preferred_voices: Mapping[str, Sequence[str]]
    offered_voices: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class FamilyData:
    variants: Mapping[str, Variant]
    max_symbols: int
    frame_kb: float  # the working set of one vocoder frame at its widest layer
    min_window_frames: int
    max_window_frames: int


@functools.cache
def assumptions() -> Assumptions:
    return Assumptions(**_read("hardware"))


@functools.cache
def family_data(family: str) -> FamilyData:
    document = _read(family)
    variants = {name: _variant(name, row) for name, row in document["variants"].items()}
    return FamilyData(variants, *(document["model"][each.name] for each in fields(FamilyData)[1:]))


def _variant(name: str, row: dict[str, Any]) -> Variant:
    changes = row.pop("fp32", None)
    return Variant(name, **row, in_fp32=changes and Variant(name, **row | changes | {"precision": "fp32"}))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(shipped(f"profiles/{name}.toml").read_text("utf-8"))
