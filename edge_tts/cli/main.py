"""Finds the subcommand, runs it, and turns errors into one line and an exit status."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from edge_tts import __version__
from edge_tts.errors import Error, InputError

_COMMANDS = {
    "say": "speak a text, or write it to a file",
    "serve": "speak what arrives over MQTT, Wyoming and HTTP",
    "voices": "list and install voices",
    "explain": "show how a text is read",
    "prompts": "turn a script into IVR prompt files",
    "cache": "inspect, fill or empty the phrase cache",
    "tune": "measure the fastest way to run the voices on this board",
    "bench": "print this board's latency, speed and memory",
    "health": "ask the running service how it is",
    "doctor": "show each choice and why, and find what is wrong",
}
# Other programs, whose arguments their modules parse. A link of that name runs one.
_IMITATED = {"piper": "take that program's arguments, to replace it in scripts"}
INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and (called := Path(sys.argv[0]).name) in _IMITATED:
        argv = [called, *sys.argv[1:]]
    argv = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a bare console may not show Chinese
    try:
        return _run(argv)
    except Error as error:
        print(f"edgetts: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
        return _BROKEN_PIPE
    except OSError as error:
        print(f"edgetts: {error.filename or 'error'}: {error.strerror or error}.", file=sys.stderr)
        return 1


def _run(argv: list[str]) -> int:
    if argv and argv[0] in _IMITATED:
        _require_supported_os(argv[0])
        return int(importlib.import_module(f"edge_tts.cli.{argv[0]}").main(argv[1:]))
    parser = argparse.ArgumentParser(prog="edgetts", description="Offline Mandarin and English speech.")
    parser.add_argument("--version", action="version", version=f"edgetts {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in (_COMMANDS | _IMITATED).items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:  # only the command that runs is imported
            _add_common_arguments(command)
            _require_supported_os(name)
            module = importlib.import_module(f"edge_tts.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args, unplaced = parser.parse_known_args(argv)
    if unplaced:  # argparse takes no more names once an option has come between them
        args = commands.choices[args.command].parse_intermixed_args(argv[1:])
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("edge_tts").setLevel(logging.DEBUG if args.verbose else logging.INFO)
    return int(args.run(args))


def _add_common_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--config", type=Path, metavar="FILE", help="the config file to use")
    command.add_argument("--verbose", action="store_true", help="log more")


def _require_supported_os(command: str) -> None:
    # Before onnxruntime fails to import; doctor reports it among its other findings.
    if sys.maxsize < 1 << 32 and command != "doctor":
        from edge_tts.profile.board import require_64_bit
        from hwprobe import probe

        require_64_bit(probe())
