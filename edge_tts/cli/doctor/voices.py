"""Checks the installed voices, and collects what the profile chooses for them."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from edge_tts.cli.doctor.report import Finding
from edge_tts.config import Config
from edge_tts.errors import Error, VoiceError
from edge_tts.families import FAMILIES
from edge_tts.families.voice import Model, Voice, distinct_models
from edge_tts.graph.prepared import damaged_folders
from edge_tts.profile.data import assumptions
from edge_tts.profile.types import Profile
from edge_tts.voices import inspection
from edge_tts.voices.store import VoiceStore
from hwprobe import Hardware

if TYPE_CHECKING:
    from edge_tts.synthesis.runtime import Runtime

_MAX_UNUSED = 4


def check_files(config: Config) -> Iterator[Finding]:
    store = VoiceStore(config.models.dir, config.cache.dir)
    with contextlib.suppress(FileNotFoundError):
        os.scandir(store.dir).close()  # one that may not be read would look empty
    found = store.find()
    faults = [
        *(Finding("voices", "problem", str(error)) for error in inspection.damage(store)),
        *(
            Finding("voices", "warning", f"Unless you edited it: {error}")
            for error in inspection.changed_settings(store)
        ),
        *_check_graphs(store, list(found)),
    ]
    yield from faults
    if unused := inspection.unused_files(store)[:_MAX_UNUSED]:
        yield Finding(
            "voices",
            "warning",
            f"No voice uses {', '.join(map(str, unused))}. {' '.join(each.layout for each in FAMILIES)} "
            "Add or rename the other file.",
        )
    if found and not faults:
        yield Finding("voices", "ok", f"{len(found)} in {store.dir}, none damaged.")
    elif not found and not config.offload.upstreams:
        yield Finding(
            "voices",
            "problem",
            f"No voice is installed in {store.dir}. Get those that suit this board with "
            "`edgetts voices pull`, or without a network with `edgetts voices import FILE`.",
        )


def _check_graphs(store: VoiceStore, names: list[str]) -> Iterator[Finding]:
    prepared_dirs = set()
    for name in names:
        with contextlib.suppress(Error):  # it is among the damage
            prepared_dirs.add(store.voice(name).model.prepared_dir)
    for folder in sorted(each for parent in prepared_dirs for each in damaged_folders(parent)):
        yield Finding(
            "voices",
            "warning",
            f"The prepared graphs in {folder} are damaged, and will be built again when they are needed. "
            "If memory is too small for that, import the bundle again. If it recurs, suspect the SD card.",
        )


def check_choices(config: Config, hardware: Hardware, chosen: dict[str, Any]) -> Iterator[Finding]:
    """Fills `chosen` with the default voice of each language and the profile of each one's model."""
    from edge_tts.synthesis.runtime import Runtime

    with Runtime(config, hardware=hardware) as runtime:
        if not runtime.voices() and not config.offload.upstreams:
            return
        cast: dict[str, tuple[Voice, str]] = {}
        yield from _cast(runtime, cast)
        chosen["voices"] = {role: _choice(voice.name, why) for role, (voice, why) in cast.items()}
        models = distinct_models(voice.model for voice, _ in cast.values() if not voice.model.is_remote)
        for model in models:
            profile = runtime.profiles.live(model)
            chosen[model.name] = _profile_choices(profile)
            yield from _check_fit(model, profile, runtime.profiles.budget_mb)


def _cast(runtime: "Runtime", cast: dict[str, tuple[Voice, str]]) -> Iterator[Finding]:
    selector = runtime.selector
    installed = [info.languages[0] for info in runtime.voices()]
    for role in dict.fromkeys(
        ["default", *assumptions().preferred_voices, *selector.by_language, *installed]
    ):
        try:
            cast[role] = selector.default() if role == "default" else selector.for_language(role)
        except Error as error:
            # A site need not speak every language.
            optional = role != "default" and isinstance(error, VoiceError) and error.reason == "no_voice"
            check = "memory" if " memory" in str(error) else "voices"
            if not optional or "default" in cast:
                yield Finding(check, "warning" if optional else "problem", str(error))


def _check_fit(model: Model, profile: Profile, budget_mb: int) -> Iterator[Finding]:
    needs = (
        f"{model.name} needs about {profile.variant.memory_mb} MB of the {max(budget_mb, 0)} MB for models"
    )
    cure = "Use a smaller voice, or name a stronger machine in offload.upstreams."
    yield Finding("memory", "ok", f"{needs}.")  # a voice that does not fit is never cast
    if profile.variant.last_resort:
        light = (
            f"{model.name} runs as `{profile.variant.name}`, which is far faster and a little less natural."
        )
        yield Finding("speed", "ok", f"{light} A machine in offload.upstreams would speak it in full.")
    if profile.real_time_factor > 1:
        slow = (
            f"{model.name} takes about {profile.real_time_factor:.1f} s for each second of new speech here."
        )
        yield Finding("speed", "warning", f"{slow} List your phrases in cache.phrases. Or: {cure}")


def _profile_choices(profile: Profile) -> dict[str, dict[str, Any]]:
    values = {name: getattr(profile, name) for name in profile.reasons}
    values |= {"variant": profile.variant.name, "real_time_factor": round(profile.real_time_factor, 3)}
    choices = {name: _choice(value, profile.reasons[name]) for name, value in values.items()}
    precision = _choice(profile.variant.precision, "that of the variant")
    return {"variant": choices["variant"], "precision": precision} | choices


def _choice(value: object, reason: str) -> dict[str, Any]:
    return {"value": value, "reason": reason}
