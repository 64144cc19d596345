"""Each model's profile on this board, and how fast it has lately been."""

import dataclasses

import onnxruntime

from edge_tts.config import Config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import ConfigError
from edge_tts.families import FAMILIES
from edge_tts.families.voice import Model
from edge_tts.profile import board
from edge_tts.profile.choose import allowed_variants, choose_profile, usable_data
from edge_tts.profile.measurements import Measurements
from edge_tts.profile.types import Profile, Variant
from hwprobe import Hardware

_HALF_WEIGHT_S = 4.0  # this much new audio weighs as much as everything measured before

# A server's audio counts as exact; it splits the text itself, and is assumed to keep up.
_UPSTREAM = Profile(Variant("upstream", "fp32", 0, 0, 0, 0), "u8s8", 0, (), 1 << 20, 1 << 20, 0, 0.3)


class Profiles:
    def __init__(self, config: Config, hardware: Hardware) -> None:
        known = dict.fromkeys(name for family in FAMILIES for name in family.profile_data.variants)
        if config.profile.variant not in (None, *known):
            raise ConfigError(
                f"There is no variant {config.profile.variant}. Choose from {', '.join(known)}."
            )
        self.budget_mb = board.memory_budget_mb(hardware, config.models.memory_mb)
        self.measurements = Measurements(config.state.dir, hardware, onnxruntime.__version__)
        self.throttled = False
        self.latest_real_time_factor = 0.0
        self._hardware = hardware
        self._overrides = config.profile
        self._chosen: dict[tuple[Model, frozenset[str], ProfileConfig, bool], Profile] = {}
        self._recent: dict[tuple[Model, str], float] = {}

    def live(self, model: Model, throttled: bool | None = None) -> Profile:
        return self._choose(model, self._overrides, self.throttled if throttled is None else throttled)

    def exact(self, model: Model) -> Profile:
        """For files and pinned phrases. In place of a last resort, the most faithful variant that fits."""
        live, name = self.live(model), "exact"
        if model.is_remote or live.variant.distance_db == 0:
            return live
        if live.variant.last_resort:
            fitting = allowed_variants(usable_data(model), ProfileConfig(), self.budget_mb).values()
            best = min(fitting, key=lambda each: each.distance_db)
            name = name if best.last_resort else best.name
        return self._choose(
            model, dataclasses.replace(self._overrides, variant=name, precision="auto"), False
        )

    def real_time_factor(self, model: Model, profile: Profile) -> float:
        return self._recent.get((model, profile.variant.name), profile.real_time_factor)

    def record(self, model: Model, profile: Profile, work_s: float, audio_s: float) -> None:
        if audio_s > 0:
            weight = audio_s / (audio_s + _HALF_WEIGHT_S)
            before = self._recent.get((model, profile.variant.name), work_s / audio_s)
            self.latest_real_time_factor = before + weight * (work_s / audio_s - before)
            self._recent[model, profile.variant.name] = self.latest_real_time_factor

    def _choose(self, model: Model, overrides: ProfileConfig, throttled: bool) -> Profile:
        if model.is_remote:
            return _UPSTREAM
        key = model, model.lacks, overrides, throttled
        if key not in self._chosen:
            measured = self.measurements.of(model.sha256)
            self._chosen[key] = choose_profile(
                self._hardware, model, overrides, measured, budget_mb=self.budget_mb, throttled=throttled
            )
        return self._chosen[key]
