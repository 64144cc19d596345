"""`edgetts tune`: measure the candidates on this board and remember the results."""

import argparse
import dataclasses
import sys
from typing import Any

from edge_tts.cli.options import add_json_flag, print_json, print_table
from edge_tts.config import load_config
from edge_tts.families.voice import Voice
from edge_tts.request import check_number
from edge_tts.synthesis.profiles import Profiles
from edge_tts.synthesis.runtime import Runtime
from edge_tts.tuning.parallel import tune_layout
from edge_tts.tuning.search import Search
from edge_tts.tuning.trial import on_this_board, voices_in_use

_LONG_TEXT_SHARE = 0.25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--voice", action="append", help="tune its model instead of those in use; may be repeated"
    )
    parser.add_argument("--seconds", type=float, default=60, help="about how long to measure (default: 60)")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    check_number("--seconds", args.seconds, 1, 3600)
    with Runtime(on_this_board(load_config(args.config))) as runtime:
        voices = [runtime.selector.named(name) for name in args.voice or ()] or voices_in_use(runtime)
    runtime.profiles.measurements.check_writable()
    print("Measuring. Keep the board otherwise idle.", file=sys.stderr)
    results = [_tune(runtime, voice, args.seconds / len(voices)) for voice in voices]
    if args.json:
        print_json(results)
        return 0
    print_table(
        ("model", "variant", "threads", "window", "first audio ms", "real-time factor", "chosen"),
        (
            (
                result["model"],
                *(row[key] for key in ("variant", "threads", "window_frames")),
                f"{row['first_audio_s'] * 1000:.0f}",
                f"{row['real_time_factor']:.3f}",
                "yes" if row["chosen"] else "",
            )
            for result in results
            for row in result["candidates"]
        ),
    )
    for result in results:
        for row in (row for row in result["long_texts"] if row["chosen"]):
            print(f"Long texts with {result['model']}: {row['workers']} workers x {row['threads']} threads")
    print(
        f"Saved in {runtime.profiles.measurements.path}. A running service uses it after a reload.",
        file=sys.stderr,
    )
    return 0


def _tune(runtime: Runtime, voice: Voice, seconds: float) -> dict[str, Any]:
    config, hardware = runtime.config, runtime.hardware
    measured = Search(config, hardware, voice, seconds * (1 - _LONG_TEXT_SHARE)).run()
    runtime.profiles.measurements.save(voice.model.sha256, measured)
    best = Profiles(config, hardware).live(voice.model)
    chosen = best.variant.name, best.threads, best.window_frames
    candidates = [
        dataclasses.asdict(each) | {"chosen": (each.variant, each.threads, each.window_frames) == chosen}
        for each in measured
    ]
    layouts = tune_layout(runtime, voice, seconds * _LONG_TEXT_SHARE)
    return {"model": voice.model.name, "candidates": candidates, "long_texts": layouts}
