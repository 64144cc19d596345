"""The readable data in configs/profiles/hardware.toml, and in each family's profile.toml."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edge_tts.files import shipped
from edge_tts.profile.types import Variant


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
    preferred_voices: Mapping[str, Sequence[str]]
    offered_voices: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class FamilyData:
    variants: Mapping[str, Variant]
    max_symbols: int
    frame_kb: float  # the working set of one vocoder frame at its widest layer
    min_window_frames: int
    max_window_frames: int
    cost: float  # the published graph's real-time factor on one core of a Pi 4
    cost_by_size: Mapping[str | None, float] = field(default_factory=dict)


@functools.cache
def assumptions() -> Assumptions:
    return Assumptions(**tomllib.loads(shipped("profiles/hardware.toml").read_text("utf-8")))


def read_family_data(path: Path) -> FamilyData:
    document = tomllib.loads(path.read_text("utf-8"))
    variants = {name: _variant(name, row) for name, row in document["variants"].items()}
    return FamilyData(variants, **document["model"])


def _variant(name: str, row: dict[str, Any]) -> Variant:
    changes = row.pop("fp32", None)
    return Variant(name, **row, in_fp32=changes and Variant(name, **row | changes | {"precision": "fp32"}))
