"""Chooses the default voice of a language, and the voices to install."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from edge_tts.config.synthesis import ProfileConfig
from edge_tts.profile.choose import choose_profile
from edge_tts.profile.data import FamilyData, assumptions
from hwprobe import Hardware


@dataclass(frozen=True)
class Contender:
    name: str
    native: bool  # the language is its own, not its second
    real_time_factor: float
    fits: bool  # in memory
    last_resort: bool = False  # its variant is one


def choose_voice(language: str, contenders: Sequence[Contender]) -> tuple[str, str] | None:
    """The best voice that keeps up and fits in memory, and why; None if none fits."""
    preferred = list(assumptions().preferred_voices.get(language, ()))

    def rank(voice: Contender) -> tuple[bool, int, str]:
        place = preferred.index(voice.name) if voice.name in preferred else len(preferred)
        return not voice.native, place, voice.name

    fitting = sorted((each for each in contenders if each.fits), key=rank)
    fitting = [each for each in fitting if not each.last_resort] or fitting
    for voice in fitting:
        if voice.real_time_factor <= assumptions().keeps_up:
            return voice.name, "the best available voice that keeps up and fits in memory"
    if not fitting:
        return None
    fastest = min(fitting, key=lambda voice: voice.real_time_factor)
    return fastest.name, "the fastest available voice that fits in memory; none comfortably keeps up"


@dataclass(frozen=True)
class _NotYetInstalled:
    profile_data: FamilyData
    size: str | None = None
    lacks: frozenset[str] = frozenset()


def voices_for_board(
    hardware: Hardware, budget_mb: int, families: Mapping[str, FamilyData]
) -> tuple[list[str], list[str]]:
    """The preferred voices that are of use here, and those to offer where none is faster than speech."""
    assumed = assumptions()
    suited: list[str] = []
    offered: list[str] = []
    for language, names in assumed.preferred_voices.items():
        keeps_up = in_real_time = False
        for name in names:
            model = _NotYetInstalled(families[name])
            profile = choose_profile(hardware, model, ProfileConfig(), budget_mb=budget_mb)
            is_quick = profile.real_time_factor <= assumed.keeps_up
            if profile.variant.memory_mb <= budget_mb and (is_quick or not keeps_up):
                suited.append(name)
                keeps_up |= is_quick
                in_real_time |= profile.real_time_factor < 1
        if not in_real_time:
            offered += assumed.offered_voices.get(language, ())
    return suited, offered
