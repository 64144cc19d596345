"""`edgetts voices bundle` and `edgetts voices import`."""

import dataclasses
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from edge_tts import __version__
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import Error, InputError
from edge_tts.families.voice import Model, distinct_models
from edge_tts.files import read_bytes
from edge_tts.profile import board
from edge_tts.profile.choose import allowed_variants, choose_profile, usable_data
from edge_tts.profile.types import Int8Flavour, Profile
from edge_tts.voices.bundle import import_bundle, private_voices, voice_files, write_bundle
from edge_tts.voices.derived import PREPARED
from edge_tts.voices.inspection import damage
from edge_tts.voices.store import VoiceStore
from hwprobe import Features, Hardware, probe

_MAX_BOARD_BYTES = 1 << 20


def make(store: VoiceStore, names: Sequence[str], target: Path | None, board_file: Path | None) -> None:

    if target is None or target.is_dir():
        raise InputError("Name the file to write, as in `edgetts voices bundle -o voices.zip`.")
    receiver = _read_board(board_file) if board_file else None
    models = _models_by_voice(store, names, receiver)
    for error in damage(store, list(models)):  # the bundle's own checksums would vouch for it
        raise error
    target.parent.mkdir(parents=True, exist_ok=True)
    # Prepared afresh, so that it holds just what is wanted; beside the target, since /tmp may be in RAM.
    with tempfile.TemporaryDirectory(prefix=".bundling-", dir=target.parent) as scratch:
        for model in distinct_models(models.values()):
            folder = Path(scratch, PREPARED, model.prepared_dir.name)
            for profile in _possible_profiles(model, receiver):
                model.family.prepare(dataclasses.replace(model, prepared_dir=folder), profile)
        graphs = {
            path.relative_to(scratch).as_posix(): path
            for path in sorted(Path(scratch, PREPARED).rglob("[!.]*"))
            if path.is_file()
        }
        private = private_voices(store, list(models))
        write_bundle(target, list(models), graphs | voice_files(store, list(models)), bool(private))
    print(f"{target} ({target.stat().st_size >> 20} MB) holds {', '.join(models)}.")
    if private:
        print(f"Keep it private: it has the recordings of {', '.join(private)}.", file=sys.stderr)


def install(store: VoiceStore, files: Sequence[str]) -> None:
    if len(files) != 1:
        raise InputError("Name one bundle, as in `edgetts voices import voices.zip`.")
    contents = import_bundle(store, Path(files[0]))
    for info in store.installed():
        if info.name in contents.voices:
            print(f"{info.name} is installed (licence: {info.licence})")
    if contents.release != __version__:
        print(
            f"Release {contents.release} made this bundle, and this is {__version__}. "
            "Graphs that have changed since will be prepared again here.",
            file=sys.stderr,
        )


def _models_by_voice(store: VoiceStore, names: Sequence[str], receiver: Hardware | None) -> dict[str, Model]:
    installed = [info.name for info in store.installed()]
    models = {}
    for name in names or installed:
        model = store.voice(name).model
        if name not in installed:
            raise InputError(f"{name} is a blend or a speaker. Name the voices that it is made of.")
        least_mb = min(each.memory_mb for each in usable_data(model).variants.values())
        fits = receiver is None or least_mb <= board.memory_budget_mb(receiver)
        if not fits:
            fate = "so it will not speak there" if names else "and is left out"
            print(f"{name} needs more memory than that board has, {fate}.", file=sys.stderr)
        if names or fits:
            models[name] = model
    if not models:
        which = " that fits in that board's memory" if installed else ""
        raise InputError(f"No voice{which} is installed here. Get one with `edgetts voices pull NAME`.")
    return models


def _possible_profiles(model: Model, receiver: Hardware | None) -> Iterator[Profile]:
    """Not only its first choice: tuning and throttling move a board to any variant that fits."""
    variants, flavours = usable_data(model).variants, get_args(Int8Flavour)
    if receiver is not None:
        usable = usable_data(model, fp16=board.has_fp16_kernels(receiver))
        variants = allowed_variants(usable, ProfileConfig(), board.memory_budget_mb(receiver))
        flavours = board.int8_flavour(receiver)[:1]
    hardware = receiver or probe()
    for variant in variants:
        for flavour in flavours:
            yield choose_profile(hardware, model, ProfileConfig(variant=variant, int8_flavour=flavour))


def _read_board(path: Path) -> Hardware:
    """This machine, with what decides the graphs taken from another."""
    data = read_bytes(path, limit=_MAX_BOARD_BYTES)
    try:
        described = json.loads(data)
        receiver = dataclasses.replace(
            probe(),
            arch=str(described["arch"]),
            bits=int(described["bits"]),
            features=Features(**{name: bool(described["features"][name]) for name in ("vnni", "fp16")}),
            memory_mb=int(described["memory_mb"] or 0),
        )
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(
            f"{path} does not describe a board. Make it there with `hwprobe --json > board.json`."
        ) from error
    try:
        board.require_64_bit(receiver)
    except Error as error:
        raise InputError(f"No voice can run on the board of {path}. {error}") from error
    return receiver
