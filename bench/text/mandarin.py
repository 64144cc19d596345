"""Scores Mandarin readings beside pypinyin, on our household sentences and on CPP."""

import argparse
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.harness import table
from edge_tts.text.languages.zh.readings import pinyin

HOUSEHOLD_SETS = sorted(Path(__file__).with_suffix("").glob("*.txt"))


@dataclass(frozen=True)
class Case:
    text: str
    index: int
    reading: str
    sandhi: bool  # the reading is the tone as spoken, not the dictionary's


def household_cases(path: Path) -> Iterator[Case]:
    sandhi = False
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            sandhi = line == "[sandhi]"
        elif label := re.search(r"\{(\w+)\}", line):
            yield Case(line.replace(label[0], ""), label.start() - 1, label[1], sandhi)


def jsonl_cases(path: Path) -> Iterator[Case]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        yield Case(row["text"], row["index"], row["pinyin"], row.get("kind") == "sandhi")


def is_for_tuning(case: Case) -> bool:
    return hashlib.sha256(case.text.encode()).digest()[0] % 2 == 0


def ours(case: Case) -> str | None:
    return pinyin(case.text, sandhi=case.sandhi)[case.index]


def peer(case: Case) -> str | None:
    from pypinyin import Style, lazy_pinyin

    options = {"neutral_tone_with_five": True, "tone_sandhi": case.sandhi, "errors": list}
    return lazy_pinyin(case.text, Style.TONE3, **options)[case.index]


def score(read: Callable[[Case], str | None], cases: list[Case]) -> str:
    right = sum(read(case) == case.reading for case in cases)
    return f"{right / len(cases):.1%} ({right})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="folder with cpp_dev.jsonl and home_pinyin.jsonl")
    parser.add_argument("--held-out", action="store_true", help="also score the CPP rows kept from tuning")
    parser.add_argument("--misses", action="store_true", help="list misses, except in the held-out rows")
    args = parser.parse_args()
    sets = {path.name: list(household_cases(path)) for path in HOUSEHOLD_SETS}
    if args.data:
        cpp = list(jsonl_cases(args.data / "cpp_dev.jsonl"))
        sets["home_pinyin.jsonl"] = list(jsonl_cases(args.data / "home_pinyin.jsonl"))
        sets["CPP, tuning rows"] = [case for case in cpp if is_for_tuning(case)]
    if args.misses:
        for case in (case for cases in sets.values() for case in cases if ours(case) != case.reading):
            print(case.text, case.text[case.index], case.reading, "read as", ours(case))
    if args.data and args.held_out:
        sets["CPP, held-out rows"] = [case for case in cpp if not is_for_tuning(case)]
    rows = [[name, str(len(cases)), score(ours, cases), score(peer, cases)] for name, cases in sets.items()]
    print(table(["Set", "Rows", "Ours", "pypinyin"], rows))


if __name__ == "__main__":
    main()
