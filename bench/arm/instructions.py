"""Counts the instructions of each variant on emulated Cortex cores, and estimates Raspberry Pis from them."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, get_args

from bench.arm.counts import Count, board_profile, count_published, count_variant
from bench.arm.emulator import CPUS
from bench.arm.estimates import BOARDS, ratios
from bench.harness import ROOT, table
from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import ConfigError, Error
from edge_tts.families import family_named
from edge_tts.families.voice import Voice
from edge_tts.profile.types import Precision
from edge_tts.voices.store import VoiceStore
from tests.arm.checks import VOICES
from tests.arm.machine import ARM_DIR

PUBLISHED = "published"
_PRECISIONS = get_args(Precision)
_FP16_CPU = "a76"  # the others have no such arithmetic
_FP32_CPU = "a72"  # onnxruntime has the same float kernels for all three cores


class Row(NamedTuple):
    family: str
    variant: str
    precision: str
    cpu: str

    @property
    def counted_as(self) -> "Row":
        return self._replace(cpu=_FP32_CPU) if self.precision == "fp32" else self

    @property
    def name(self) -> str:
        return f"{self.family} {self.variant} ({self.precision})"


def main() -> None:
    args = _arguments()
    store = VoiceStore(load_config().models.dir)
    voices = {family: store.voice(VOICES[family]) for family in args.family}
    rows = [row for voice in voices.values() for row in _rows(voice)]
    chosen = [
        row.counted_as
        for row in rows
        if row.variant in args.variant and row.precision in args.precision and row.cpu in args.cpu
    ]
    for row in [] if args.report else dict.fromkeys(chosen):
        if args.again or row not in read_counts(args.results):
            print(f"Counting {row.name} on a Cortex-{row.cpu.upper()}", file=sys.stderr)
            _note(args.results, row, _count(row, voices[row.family]))
    print(report(rows, read_counts(args.results)))


def _arguments() -> argparse.Namespace:
    variants = [
        PUBLISHED,
        *dict.fromkeys(name for each in VOICES for name in family_named(each).profile_data.variants),
    ]
    parser = argparse.ArgumentParser("script/bench arm/instructions", description=__doc__)
    choices = {"family": list(VOICES), "variant": variants, "precision": _PRECISIONS, "cpu": CPUS}
    for name, every in choices.items():
        parser.add_argument(f"--{name}", nargs="+", choices=every, default=every)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--again", action="store_true", help="count the chosen rows anew, after a change")
    action.add_argument("--report", action="store_true", help="count nothing; show the rows counted so far")
    parser.add_argument("--results", type=Path, default=ARM_DIR / "instructions.jsonl")
    return parser.parse_args()


def _rows(voice: Voice) -> Iterator[Row]:
    family = voice.model.family.name
    yield from (Row(family, PUBLISHED, "fp32", cpu) for cpu in CPUS)
    for variant in voice.model.profile_data.variants:
        for precision in _PRECISIONS:
            with suppress(ConfigError):  # the variant does not come in this precision
                board_profile(voice, _FP32_CPU, ProfileConfig(variant=variant, precision=precision))
                cpus = [_FP16_CPU] if precision == "fp16" else CPUS
                yield from (Row(family, variant, precision, cpu) for cpu in cpus)


def _count(row: Row, voice: Voice) -> Count:
    if row.variant == PUBLISHED:
        return count_published(voice, row.cpu)
    choice = ProfileConfig(variant=row.variant, precision=row.precision)
    return count_variant(voice, row.cpu, board_profile(voice, row.cpu, choice))


def _note(path: Path, row: Row, count: Count) -> None:
    commit = subprocess.getoutput(f"git -C '{ROOT}' describe --always --dirty")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        print(json.dumps({"row": row, "count": asdict(count), "commit": commit}), file=file)


def read_counts(path: Path) -> dict[Row, Count]:
    """A later line takes the place of an earlier one."""
    lines = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {Row(*line["row"]): Count(**line["count"]) for line in lines}


def report(rows: list[Row], counts: dict[Row, Count]) -> str:
    known = {row: counts[row.counted_as] for row in rows if row.counted_as in counts}
    published = {row.family: each for row, each in counts.items() if row.variant == PUBLISHED}
    lines = []
    for row, each in known.items():
        if row == row.counted_as:
            millions = [f"{value / 1e6:.0f}" for value in (each.total / each.speech_s, each.first)]
            shares = ratios(each, published[row.family]) if row.family in published else ()
            core = "all" if row.precision == "fp32" else row.cpu.upper()
            lines.append([row.name, core, *millions, *([f"{x:.3f}" for x in shares] or "--"), each.method])
    header = ["Millions of instructions", "Core", "A second of speech", "First sound", "cost", "first_audio"]
    counted = table([*header, "Method"], lines)
    if set(published) != set(VOICES):
        return f"{counted}\n\nThe estimates need both published graphs: run with --variant {PUBLISHED}."
    return "\n\n".join([counted, _estimates(known, published), _anchors(published)])


def _estimates(known: dict[Row, Count], published: dict[str, Count]) -> str:
    lines = []
    for row in dict.fromkeys(each._replace(cpu="") for each in known):
        counts = ((board, known.get(row._replace(cpu=board.cpu))) for board in BOARDS)
        cells = (
            "{:.2f}, {:.2f} s".format(*b.estimate(each, published)) if each else "-" for b, each in counts
        )
        lines.append([row.name, *cells])
    return table(["Estimated real-time factor, first sound", *(board.name for board in BOARDS)], lines)


def _anchors(published: dict[str, Count]) -> str:
    rates = [board.rates(published) for board in BOARDS]
    lines = [[f"by {family}", *(f"{each[family] / 1e9:.2f}" for each in rates)] for family in VOICES]
    lines.append(["apart by", *(f"{max(each.values()) / min(each.values()) - 1:.0%}" for each in rates)])
    return table(["Billions of instructions a second", *(board.name for board in BOARDS)], lines)


if __name__ == "__main__":
    try:
        main()
    except Error as error:
        sys.exit(str(error))
