"""`edgetts voices`: list, install, add and carry voices."""

import argparse
import dataclasses
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from edge_tts.cli import voice_bundles
from edge_tts.cli.options import add_json_flag, print_json, print_table
from edge_tts.config import Config, load_config
from edge_tts.errors import InputError
from edge_tts.families import FAMILIES
from edge_tts.families.voice import UNKNOWN_LICENCE, distinct_models
from edge_tts.profile import board
from edge_tts.profile.voices import voices_for_board
from edge_tts.voices import catalogue
from edge_tts.voices.pull import published_entries, pull
from edge_tts.voices.store import ADD_VOICE, VoiceStore
from hwprobe import probe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = ["list", "pull", "add", "bundle", "import"]
    parser.add_argument("action", nargs="?", choices=actions, default="list")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="VOICE",
        help="pull: by default those that suit this board; add: NAME CLIP TRANSCRIPT, for a voice like that "
        "of a recording; bundle: by default all; import: the bundle's file",
    )
    parser.add_argument("--model", metavar="FOLDER", help="for add: which model, if several are installed")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="for bundle: the file to write")
    parser.add_argument(
        "--board",
        type=Path,
        metavar="FILE",
        help="for bundle: only what the board needs whose `hwprobe --json` this is",
    )
    parser.add_argument(
        "--all", action="store_true", help="list every published voice (downloads their index)"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    config = load_config(args.config)
    store = VoiceStore(config.models.dir, config.cache.dir)
    if args.action != "bundle" and (args.output or args.board):
        raise InputError("Only `edgetts voices bundle` takes -o and --board.")
    if args.action != "add" and args.model:
        raise InputError("Only `edgetts voices add` takes --model.")
    if args.action == "add":
        _add(store, args.names, args.model)
    elif args.action == "pull":
        _pull(config, store, args.names or _suited_voices(config))
    elif args.action == "bundle":
        voice_bundles.make(store, args.names, args.output, args.board)
    elif args.action == "import":
        voice_bundles.install(store, args.names)
    elif args.names:
        raise InputError(f"list takes no names. To install them: edgetts voices pull {' '.join(args.names)}")
    else:
        _list(store, args.all, args.json)
    return 0


def _add(store: VoiceStore, arguments: Sequence[str], model: str | None) -> None:
    from edge_tts.voices.cloning import add_voice

    if len(arguments) != 3:
        raise InputError(f"Write `{ADD_VOICE}`, with the words of the clip in quotes as the transcript.")
    name, clip, transcript = arguments
    paths = add_voice(store, name, Path(clip), transcript, model)
    print(f"{name} is installed. Try it with `edgetts say --voice {name} TEXT`.")
    print(f"To remove it: rm {shlex.join(map(str, paths))}")


def _list(store: VoiceStore, everything: bool, as_json: bool) -> None:
    installed = {info.name: info for info in store.installed()}
    entries = published_entries(store) if everything else catalogue.entries()
    installed |= {
        name: entry.info
        for name, entry in entries.items()
        if catalogue.is_model(entry) and all((store.dir / file.path).exists() for file in entry.files)
    }
    others = [entry.info for name, entry in sorted(entries.items()) if name not in installed]
    voices = [*installed.values(), *others]
    if as_json:
        print_json([dataclasses.asdict(info) | {"installed": info.name in installed} for info in voices])
        return
    rows = [
        (
            info.name,
            info.family,
            " ".join(info.languages),
            info.licence,
            "yes" if info.name in installed else "",
        )
        for info in voices
    ]
    print_table(("voice", "model", "speaks", "licence", "installed"), rows)
    more = "" if everything else "; --all lists those of other languages"
    print(f"{len(installed)} installed in {store.dir}{more}.", file=sys.stderr)


def _suited_voices(config: Config) -> list[str]:
    hardware = probe()
    entries = catalogue.entries()
    budget_mb = board.memory_budget_mb(hardware, config.models.memory_mb)
    families = {name: family.profile_data for family in FAMILIES for name in family.catalogue()}
    suited, offered = voices_for_board(hardware, budget_mb, families)
    for name in offered:
        print(
            f"For Mandarin in real time on this board: edgetts voices pull {name} "
            f"(licence: {entries[name].info.licence})",
            file=sys.stderr,
        )
    configured = (
        [] if config.offload.upstreams else [config.voice.default, *config.voice.by_language.values()]
    )
    return [*suited, *(name for name in configured if name in entries and name not in suited)]


def _pull(config: Config, store: VoiceStore, names: Sequence[str]) -> None:
    from edge_tts.synthesis.profiles import Profiles

    voices = list(names)
    for name in names:
        for entry in pull(store, name):
            licence = entry.info.licence
            if licence == UNKNOWN_LICENCE:
                licence += f"; see the model card beside {entry.files[0].urls[-1]}"
            print(f"{entry.info.name} is installed (licence: {licence})")
            if catalogue.is_model(entry) and name in voices:
                print(f"It is a model without a voice. Give it one with `{ADD_VOICE}`.")
                voices.remove(name)
    profiles = Profiles(config, probe())
    for model in distinct_models(store.voice(name).model for name in voices):
        # Exact serves pinned phrases and prompt sets; a service may be unable to write here later.
        for profile in dict.fromkeys(
            (profiles.live(model), profiles.live(model, throttled=True), profiles.exact(model))
        ):
            if profile.variant.memory_mb <= profiles.budget_mb:
                model.family.prepare(model, profile)
