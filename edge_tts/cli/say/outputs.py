"""Checks the files that the arguments name."""

import argparse
import os
import sys
from pathlib import Path

from edge_tts.audio import formats
from edge_tts.cli.say.source import STANDARD_STREAM
from edge_tts.cli.say.timestamps import is_ours
from edge_tts.errors import InputError


def checked_format(args: argparse.Namespace) -> str | None:
    if args.output is None:
        if args.format or args.rate is not None:
            raise InputError("--format and --rate describe a file. Add -o FILE, or -o - for standard output.")
        return None
    if args.output == STANDARD_STREAM and sys.stdout.isatty():
        raise InputError("Standard output is a terminal. Pipe it to a player, or name a file with -o.")
    if args.output != STANDARD_STREAM and Path(args.output).is_dir():
        raise InputError(f"{args.output!r} is a folder. Name a file with -o.")
    if args.format:
        name = formats.format_named(args.format)
    elif args.output == STANDARD_STREAM or Path(args.output).parent == Path("/dev"):
        name = "wav"
    else:
        name = formats.format_of(Path(args.output))
    formats.output_rate(name, formats.MIN_RATE, args.rate)
    return name


def checked_timestamps_path(args: argparse.Namespace) -> Path | None:
    if args.timestamps not in ("json", "srt"):
        return None if args.timestamps is None else Path(args.timestamps)
    if args.output in (None, STANDARD_STREAM):
        raise InputError(f"Name the file for the timestamps, as in --timestamps times.{args.timestamps}.")
    path = Path(args.output).with_suffix(f".{args.timestamps}")
    if path.is_file() and not is_ours(path):
        raise InputError(
            f"{path} exists, and may be your own work. To replace it, write --timestamps {path}."
        )
    return path


def refuse_to_overwrite(*paths: str | Path | None) -> None:
    named = [os.path.realpath(path) for path in paths if path not in (None, STANDARD_STREAM) and path]
    if len(set(named)) < len(named):
        raise InputError("The text, the audio and the timestamps cannot share a file. Give each its own.")
