"""`edgetts bench`: this board's figures, as a table fit for a bug report."""

import argparse
import multiprocessing
import platform
import re
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import onnxruntime

from edge_tts import __version__
from edge_tts.cli.options import add_json_flag, print_json, print_table
from edge_tts.config import Config, load_config
from edge_tts.errors import ModelError
from edge_tts.synthesis.runtime import Runtime
from edge_tts.tuning.trial import on_this_board, run_trial, voices_in_use
from hwprobe import thermal

_SECONDS_PER_VOICE = 10
_COLUMNS = {
    "voice": "voice",
    "variant": "variant",
    "threads": "threads",
    "first_audio_ms": "first audio ms",
    "real_time_factor": "real-time factor",
    "peak_rss_mb": "peak RSS MB",
    "load_s": "load s",
    "runs": "runs",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--voice", action="append", help="measure it instead of those in use; may be repeated"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    config = on_this_board(load_config(args.config))
    with Runtime(config) as runtime:
        voices = [runtime.selector.named(name) for name in args.voice or ()] or voices_in_use(runtime)
        for voice in voices:
            voice.model.family.prepare(voice.model, runtime.profiles.live(voice.model))
    rows = [_in_a_fresh_process(config, voice.name) for voice in voices]
    hardware, heat = runtime.hardware, thermal()
    versions = {
        "edgetts": __version__,
        "onnxruntime": onnxruntime.__version__,
        "python": platform.python_version(),
    }
    if args.json:
        print_json(
            {"hardware": hardware.to_dict(), "thermal": vars(heat), "versions": versions, "results": rows}
        )
        return 0
    facts = [
        hardware.board,
        f"{hardware.cores} x {hardware.cpu} ({hardware.arch})",
        f"{hardware.memory_mb} MB",
        heat.temperature_c is not None and f"{heat.temperature_c:.0f} °C",
        heat.throttled and "THROTTLED",
        heat.under_voltage and "UNDER-VOLTAGE",
    ]
    print(", ".join(str(fact) for fact in facts if fact))
    print(", ".join(f"{name} {version}" for name, version in versions.items()))
    print("Medians for a sentence of about 4 s, cache off.\n")
    print_table(list(_COLUMNS.values()), ([row[key] for key in _COLUMNS] for row in rows))
    return 0


def _in_a_fresh_process(config: Config, voice: str) -> dict[str, Any]:
    # So that the peak of memory is this voice's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(_measure, config, voice).result()
        except BrokenProcessPool as error:
            raise ModelError(
                f"Measuring {voice} was cut short, probably for lack of memory. Try a smaller voice."
            ) from error


def _measure(config: Config, voice: str) -> dict[str, Any]:
    trial = run_trial(config, voice, _SECONDS_PER_VOICE)
    # Not getrusage, whose peak is inherited from the parent.
    peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return {
        "voice": voice,
        "variant": trial.profile.variant.name,
        "threads": trial.profile.threads,
        "first_audio_ms": round(trial.first_audio_s * 1000),
        "real_time_factor": round(trial.real_time_factor, 3),
        "peak_rss_mb": round(int(peak_kb) / 1024),
        "load_s": round(trial.load_s, 1),
        "runs": trial.runs,
    }
