"""Chooses how to run a model on a board, and says why."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Protocol

from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import ConfigError
from edge_tts.profile import board
from edge_tts.profile.data import FamilyData, assumptions
from edge_tts.profile.measurements import TIE, Measurement
from edge_tts.profile.types import Profile, Variant
from hwprobe import Hardware

_SENTENCE_S = 4.0  # the length that Measurement.first_audio_s refers to
_SYMBOLS_PER_S = 16
_MIN_CHUNK_SYMBOLS = 120
_MIN_FIRST_CHUNK_SYMBOLS = 40
_SMALL_BUDGET_MB = 400
_OVERRIDDEN = "set in the config or by a flag"


class ModelKind(Protocol):
    @property
    def profile_data(self) -> FamilyData: ...
    @property
    def size(self) -> str | None: ...
    @property
    def lacks(self) -> frozenset[str]: ...


def choose_profile(
    hardware: Hardware,
    model: ModelKind,
    overrides: ProfileConfig,
    measured: Sequence[Measurement] = (),
    *,
    budget_mb: int | None = None,
    throttled: bool = False,
) -> Profile:
    board.require_64_bit(hardware)
    family = usable_data(model, fp16=board.has_fp16_kernels(hardware) or overrides.variant == "fp16")
    budget_mb = board.memory_budget_mb(hardware, budget_mb)
    if overrides.variant not in family.variants:
        overrides = dataclasses.replace(overrides, variant=None)  # it is meant for other voices
    variants = allowed_variants(family, overrides, budget_mb)
    threads, why_threads = _threads(hardware, overrides)
    window, why_window = _window(hardware, family, threads)

    tuned = [name for name, each in variants.items() if each == family.variants[name]]  # in that precision
    rows = [row for row in measured if row.variant in tuned and row.threads <= board.usable_threads(hardware)]
    rows = [row for row in rows if not overrides.threads or row.threads == threads]
    # A last resort that was not measured must still be there to fall back on.
    unmeasured = [each for each in variants.values() if all(row.variant != each.name for row in rows)]
    guessed = [each for each in unmeasured if each.last_resort or not rows]
    candidates = rows + [
        estimate(hardware, model, each, threads, each.window_frames or window) for each in guessed
    ]
    if throttled:
        slowdown = assumptions().throttled_slowdown
        candidates = [
            dataclasses.replace(c, real_time_factor=c.real_time_factor * slowdown) for c in candidates
        ]
    winner, why_variant = _winner(candidates, variants)
    variant = variants[winner.variant]
    source = "estimated; `edgetts tune` measures it" if variant in guessed else "measured by `edgetts tune`"
    if variant.window_frames:
        window, why_window = variant.window_frames, "the light head is small, so long windows suit any cache"

    chunk, why_chunk = _chunk(family, winner, budget_mb)
    chunk = overrides.chunk_symbols or chunk
    flavour, why_flavour = board.int8_flavour(hardware)
    reasons = {
        "variant": why_variant + _narrowed_by(family, overrides, variants),
        "int8_flavour": why_flavour,
        "threads": why_threads if winner.threads == threads else source,
        "chunk_symbols": why_chunk,
        "first_chunk_symbols": "a longer first sentence would start late, so it is cut at a clause",
        "window_frames": why_window if winner.window_frames == window else source,
        "real_time_factor": source + (", slowed because the board is throttling" if throttled else ""),
    }
    reasons |= {name: _OVERRIDDEN for name in reasons if name != "threads" and getattr(overrides, name, None)}
    return Profile(
        variant=variant,
        int8_flavour=overrides.int8_flavour or flavour,
        threads=winner.threads,
        cpus=board.cpus_for(hardware, winner.threads),
        chunk_symbols=chunk,
        first_chunk_symbols=min(chunk, _first_chunk(winner)),
        window_frames=overrides.window_frames or winner.window_frames,
        real_time_factor=winner.real_time_factor,
        reasons=reasons,
    )


def usable_data(model: ModelKind, fp16: bool = True) -> FamilyData:
    """Its family's, without the variants that cannot speak it, and with those in `fp16` only if wanted."""
    family = model.profile_data
    usable = {
        name: each
        for name, each in family.variants.items()
        if name not in model.lacks and (fp16 or each.precision != "fp16")
    }
    return dataclasses.replace(family, variants=usable)


def allowed_variants(family: FamilyData, overrides: ProfileConfig, budget_mb: int) -> dict[str, Variant]:
    """Those that the overrides permit and that fit in memory; if none fits, the smallest."""
    every = list(family.variants.values())
    if overrides.variant is not None:
        every = [each for each in every if each.name == overrides.variant]
    if overrides.precision == "fp32":
        every = [each.in_fp32 or each for each in every]
    permitted = [each for each in every if overrides.precision in ("auto", each.precision)]
    if not permitted:
        choices = ", ".join(f"{each.name} ({each.precision})" for each in family.variants.values())
        raise ConfigError(
            f"This model has no variant {overrides.variant or ''} with precision {overrides.precision}. "
            f"Its variants are {choices}."
        )
    fitting = [each for each in permitted if each.memory_mb <= budget_mb]
    return {each.name: each for each in fitting or [min(permitted, key=lambda each: each.memory_mb)]}


def estimate(
    hardware: Hardware, model: ModelKind, variant: Variant, threads: int, window: int
) -> Measurement:
    assumed = assumptions()
    cost = model.profile_data.cost_by_size.get(model.size, model.profile_data.cost)
    factor = cost / board.speed(hardware, threads)
    counted = variant.counted.get(board.counted_core(hardware) or "")
    if not counted and variant.precision == "int8" and not hardware.features.dotprod:
        factor *= assumed.plain_int8_slowdown
    total, first_audio = counted or (variant.cost, variant.first_audio)
    return Measurement(variant.name, threads, window, factor * first_audio * _SENTENCE_S, factor * total)


def _winner(candidates: Sequence[Measurement], variants: Mapping[str, Variant]) -> tuple[Measurement, str]:
    assumed = assumptions()
    good = [
        each
        for each in candidates
        if variants[each.variant].distance_db <= assumed.faithful_db
        and each.real_time_factor <= assumed.keeps_up
    ]
    if good:
        soonest = min(each.first_audio_s for each in good)
        candidates = [each for each in good if each.first_audio_s <= soonest * TIE]
        why = f"the earliest first sound among those within {assumed.faithful_db} dB of exact that keep up"
    else:
        why = f"the fastest, since none within {assumed.faithful_db} dB of exact comfortably keeps up"
    fastest = min(each.real_time_factor for each in candidates)
    tied = [each for each in candidates if each.real_time_factor <= fastest * TIE]
    return min(tied, key=lambda c: (variants[c.variant].distance_db, c.threads, c.real_time_factor)), why


def _narrowed_by(family: FamilyData, overrides: ProfileConfig, variants: Mapping[str, Variant]) -> str:
    if overrides.precision != "auto":
        return f"; precision is set to {overrides.precision}"
    left_out = [name for name in family.variants if name not in variants]
    return f"; too large for this memory: {', '.join(left_out)}" if left_out else ""


def _threads(hardware: Hardware, overrides: ProfileConfig) -> tuple[int, str]:
    usable, big = board.usable_threads(hardware), len(board.big_cores(hardware))
    if overrides.threads is not None:
        capped = f", but only {usable} cores are usable" if overrides.threads > usable else ""
        return min(overrides.threads, usable), _OVERRIDDEN + capped
    if usable < big:
        return usable, f"the cgroup allows {hardware.cpu_quota:g} cores"
    if big > assumptions().max_threads:
        return assumptions().max_threads, "more threads than this gain nothing on a window"
    return max(1, big), "one for each big core" if big < usable else "one for each usable physical core"


def _window(hardware: Hardware, family: FamilyData, threads: int) -> tuple[int, str]:
    cache_kb = board.cache_kb(hardware, threads)
    fitting = int(cache_kb / family.frame_kb)
    low, high = family.min_window_frames, family.max_window_frames
    why = f"{fitting} frames fit in {cache_kb} kB of level 2 and 3 cache; useful windows have {low} to {high}"
    return min(max(fitting, low), high), why


def _chunk(family: FamilyData, winner: Measurement, budget_mb: int) -> tuple[int, str]:
    if winner.real_time_factor > 1:
        return _MIN_CHUNK_SYMBOLS, "synthesis is slower than speech, so short pieces keep the waits short"
    if budget_mb < _SMALL_BUDGET_MB:
        return max(_MIN_CHUNK_SYMBOLS, family.max_symbols // 2), "memory is small, and grows with a piece"
    return family.max_symbols, "the longest piece that the model speaks well"


def _first_chunk(winner: Measurement) -> int:
    # Synthesis slower than speech is held back until the piece can play without a gap.
    wait_per_second = winner.first_audio_s / _SENTENCE_S + max(0.0, winner.real_time_factor - 1)
    seconds = assumptions().first_audio_s / max(wait_per_second, 1e-6)
    # A cut changes the intonation, so an ordinary sentence stays whole unless it would start very late.
    is_slow = wait_per_second * _SENTENCE_S > assumptions().late_audio_s
    least = _MIN_FIRST_CHUNK_SYMBOLS if is_slow else _MIN_CHUNK_SYMBOLS
    return max(least, int(seconds * _SYMBOLS_PER_S))
