"""`edgetts doctor`: the hardware, each choice and why, and what is wrong.

It must run where little else does, so whatever needs numpy or onnxruntime is imported late.
"""

import argparse
import contextlib
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from edge_tts import __version__
from edge_tts.audio.playback.cards import playback_devices
from edge_tts.cli.doctor import network, setup, sound, system, voices
from edge_tts.cli.doctor.report import Finding, Report
from edge_tts.cli.options import add_json_flag, print_json
from edge_tts.config import load_config
from edge_tts.errors import ConfigError, Error
from hwprobe import probe, thermal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--play",
        nargs="?",
        const="",
        metavar="DEVICE",
        help="speak a test phrase on this sound device, or on the configured one",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    with contextlib.nullcontext() if args.verbose else _without_logs():
        result = examine(args, Path("/"))
    if args.json:
        print_json(result.to_dict())
    else:
        print("\n".join(result.lines()))
    return 0 if result.ok else 1


def examine(args: argparse.Namespace, root: Path) -> Report:
    """`root` holds the proc, sys and dev folders of the machine."""
    hardware, readings = probe(root), thermal(root)
    findings = list(_guarded("onnxruntime", system.check_platform(hardware)))
    can_synthesize = all(each.status != "problem" for each in findings)
    findings += [*system.check_namesakes(), *system.check_power(readings)]

    try:
        config = load_config(args.config)
    except ConfigError as error:
        config = None
        findings.append(Finding("config", "problem", f"{error} The checks that need it were skipped."))

    chosen: dict[str, Any] = {}
    devices = playback_devices(root)
    if config is None:
        findings += sound.check_access(root)
    else:
        findings += _guarded("config", setup.check_files(config))
        findings += _guarded("voices", voices.check_files(config))
        if can_synthesize:
            findings += _guarded("voices", voices.check_choices(config, hardware, chosen))
        findings += _guarded("sound", sound.check_device(config.audio, devices, root))
        findings += _guarded("broker", network.check_broker(config))
        findings += _guarded("upstream", network.check_upstreams(config))
        findings += _guarded("listeners", network.check_listeners(config))
        findings += _guarded("service", network.check_service(config))
        if args.play is not None and can_synthesize:
            findings += _guarded("play", sound.play_test_phrase(config, args.play, devices, root))
    # A damaged voice is met twice: among the files, and when it is chosen.
    return Report(__version__, hardware, readings, chosen, devices, list(dict.fromkeys(findings)))


def _guarded(check: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """One check that fails does not hide the others."""
    try:
        yield from findings
    except Error as error:
        yield Finding(check, "problem", str(error))
    except ImportError as error:
        yield Finding(check, "problem", f"A library does not load ({error}). {system.REINSTALL}")
    except OSError as error:
        cause = f"Cannot use {error.filename}: {error.strerror}" if error.filename else error
        yield Finding(check, "problem", f"{cause}. Check the path and its permissions.")


@contextlib.contextmanager
def _without_logs() -> Iterator[None]:
    # What the parts would log is among the findings.
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
