"""`edgetts cache`: inspect, fill or empty the phrase cache."""

import argparse
import contextlib
import dataclasses
import sys
from pathlib import Path

from edge_tts.cli.options import add_json_flag, print_json, print_table
from edge_tts.config import Config, load_config
from edge_tts.errors import InputError
from edge_tts.synthesis.cache.disk import DiskCache


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["stats", "warm", "clear"], default="stats")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="for warm: instead of the configured lists"
    )
    parser.add_argument("--voice", help="for warm: instead of each language's voice")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.action != "warm" and (args.files or args.voice):
        raise InputError("Only `edgetts cache warm` takes files and a voice.")
    config = load_config(args.config)
    disk = DiskCache(config.cache.dir, config.cache.disk_mb << 20)
    skipped = _warm(config, args.files, args.voice) if args.action == "warm" else 0
    if args.action == "clear":
        disk.clear()
    usage = {"pinned": disk.usage(pinned=True), "recent": disk.usage(pinned=False)}
    if args.json:
        kinds = {kind: dataclasses.asdict(each) for kind, each in usage.items()}
        totals = {field: sum(each[field] for each in kinds.values()) for field in ("entries", "bytes")}
        print_json({"dir": disk.dir, "limit_bytes": config.cache.disk_mb << 20, **totals, **kinds})
    else:
        print(f"{disk.dir}, at most {config.cache.disk_mb} MB")
        rows = [(kind, each.entries, f"{each.bytes / (1 << 20):.1f}") for kind, each in usage.items()]
        print_table(("kind", "sentences", "MB"), rows)
    return 1 if skipped else 0


def _warm(config: Config, files: list[Path], voice: str | None) -> int:
    """Returns how many phrases or lists could not be rendered."""
    from tqdm import tqdm

    from edge_tts.synthesis.cache.lists import read_phrases
    from edge_tts.synthesis.runtime import Runtime

    skipped = 0
    given = [phrase for path in files for phrase in read_phrases(path)]
    with Runtime(config) as runtime, contextlib.ExitStack() as stack:
        runtime.profile_of(voice)  # a wrong voice fails here, not once per phrase
        if files or voice:
            stack.callback(runtime.keep_pins)
        for phrase in tqdm(given if files else runtime.listed_phrases(voice), unit="phrase", disable=None):
            try:
                runtime.pin(phrase, voice=voice)
            except InputError as error:
                tqdm.write(f"Skipped {phrase!r}: {error}", file=sys.stderr)
                skipped += 1
    return skipped + len(runtime.phrase_problems)
