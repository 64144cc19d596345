"""How often written text is spoken right, and what that costs, beside wetext.

    script/bench text/spoken_forms [--data DIR] [--misses]
    script/bench text/spoken_forms --only FILE --peer-python '' [--misses | --all]

DIR holds home_text.jsonl, tn_en.jsonl and tn_zh.jsonl; without it only the sets beside this file are scored.
A sentence is right if all its patterns are found in its spoken form, no forbidden one is, and no digit or
markup is left. Conventions that a listener does not mind are made equal first, for both systems.
docs/text.md gives the format of a set.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]  # importing the harness's would load numpy before the timing
SETS_DIR = Path(__file__).with_suffix("")
_LEFT_OVER = re.compile("[0-9*#_\u2600-\u27bf\U0001f000-\U0001faff]")
_CONVENTIONS = {
    "en": (
        (r"\b(hundred|thousand|million) and\b", r"\1"),
        (r"(?<!c )\b(?:oh|o)\b(?! clock)", "zero"),
        ("o clock", "oclock"),
        (r"\b([ap]) m\b", r"\1m"),
        ("negative", "minus"),
        ("(met|lit)re", r"\1er"),
        ("per cent", "percent"),
    ),
    "zh": (("幺", "一"), ("〇", "零"), ("兩", "两")),
}
_HOSTILE = (
    "1",
    "1,",
    "1.",
    "1-",
    "1:",
    "1 ",
    "a.",
    "a_",
    "a@",
    "*a",
    "[",
    "(",
    "<",
    '<speak a="',
    "$1",
    "2个",
    " ",
    "😀",
)


@dataclass(frozen=True)
class Case:
    lang: str
    text: str
    is_right: Callable[[str], bool]


def words(spoken: str, lang: str) -> str:
    plain = re.sub(r"[\W_]+", " ", re.sub("['’]", "", spoken.lower())).strip()
    return plain.replace(" ", "") if lang == "zh" else plain


def _matches(spoken: str, lang: str, patterns: list[str]) -> bool:
    said = words(spoken, lang)
    for convention, usual in _CONVENTIONS[lang]:
        said = re.sub(convention, usual, said)
    edge = r"\b" if lang == "en" else ""
    found = (
        bool(re.search(f"{edge}(?:{each.lstrip('!')}){edge}", said)) != (each[0] == "!") for each in patterns
    )
    return all(found) and not _LEFT_OVER.search(spoken)


def written_cases(path: Path) -> Iterator[Case]:
    lang = "en"
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        if section := re.fullmatch(r"\[((?:en|zh)(?:-[A-Z]{2})?) \w+\]", line):
            lang = section[1]
        elif line.strip():
            text, patterns = line.rsplit(" => ", 1)
            yield Case(
                lang,
                text.replace("\\n", "\n"),
                lambda s, g=lang[:2], p=patterns: _matches(s, g, p.split(" ; ")),
            )


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _sample_case(row: dict) -> Case:
    def is_right(spoken: str) -> bool:
        said = words(spoken, row["lang"])
        has_all = all(any(each in said for each in options) for options in row["must"])
        return has_all and not any(each in said for each in row["must_not"]) and not _LEFT_OVER.search(spoken)

    return Case(row["lang"], row["text"], is_right)


def _exact_case(row: dict, lang: str) -> Case:
    return Case(lang, row["text"], lambda spoken: words(spoken, "zh") == words(row["spoken"], "zh"))


def _sets(data: Path | None) -> dict[str, list[Case]]:
    sets = {path.stem: list(written_cases(path)) for path in sorted(SETS_DIR.glob("*.txt"))}
    if data:
        sets["home_text"] = [_sample_case(row) for row in _rows(data / "home_text.jsonl")]
        for lang in ("en", "zh"):
            sets[f"tn_{lang} (exact)"] = [_exact_case(row, lang) for row in _rows(data / f"tn_{lang}.jsonl")]
    return sets


def _normalizer(system: str) -> Callable[[str, str], str]:
    if system == "wetext":
        from wetext import Normalizer

        by_language = {lang: Normalizer(lang=lang, operator="tn") for lang in ("en", "zh")}
        return lambda text, lang: by_language[lang[:2]].normalize(text)
    from edge_tts.text import normalize

    return normalize


def _child(system: str) -> None:
    """In a process of its own, so that the time to load is real."""
    inputs = json.load(sys.stdin)
    start = time.perf_counter()
    normalize = _normalizer(system)
    normalize("It is 5 pm.", "en")
    normalize("现在5点。", "zh")
    load_s, outputs, times = time.perf_counter() - start, [], []
    for text, lang in inputs:
        start = time.perf_counter()
        try:
            outputs.append(normalize(text, lang))
        except Exception as error:  # a crash is a miss
            outputs.append(f"#{type(error).__name__}")
        times.append(time.perf_counter() - start)
    json.dump({"outputs": outputs, "load_s": load_s, "times": times}, sys.stdout)


def _run(python: str, system: str, cases: list[Case]) -> dict:
    inputs = json.dumps([(case.text, case.lang) for case in cases])
    command = [python, "-m", "bench.text.spoken_forms", "--child", system]
    done = subprocess.run(command, input=inputs, stdout=subprocess.PIPE, text=True, check=True, cwd=_ROOT)
    return json.loads(done.stdout)


def _print_growth() -> None:
    normalize = _normalizer("ours")

    def cost_s(text: str) -> float:
        start = time.thread_time()
        for lang in ("en", "zh"):
            normalize(text, lang)
        return (time.thread_time() - start) / 2

    cost_s("1")
    costs = {each: [cost_s(each * (size // len(each))) for size in (10_000, 40_000)] for each in _HOSTILE}
    slowest = max(costs, key=lambda each: costs[each][0])
    growth = sum(long for _, long in costs.values()) / sum(short for short, _ in costs.values())
    print(f"Repetitive input: 4 times the length costs {growth:.1f} times as much.", end=" ")
    print(f"The slowest 10,000 characters, {slowest!r} repeated, take {costs[slowest][0] * 1000:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path)
    parser.add_argument("--peer-python", default=".cache/peers/bin/python", help="empty to leave wetext out")
    parser.add_argument("--misses", action="store_true", help="list our misses instead of timing long input")
    parser.add_argument("--only", type=Path, metavar="FILE", help="score this set alone")
    parser.add_argument("--all", action="store_true", help="list every reading, to look for changed meanings")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        _child(args.child)
        return
    sets = {args.only.stem: list(written_cases(args.only))} if args.only else _sets(args.data)
    for system, python in (("ours", sys.executable), ("wetext", args.peer_python)):
        if not python:
            continue
        result = _run(python, system, [case for cases in sets.values() for case in cases])
        outputs, times = iter(result["outputs"]), iter(result["times"])
        print(f"{system}: loads both languages in {result['load_s']:.2f} s")
        for name, cases in sets.items():
            readings = list(zip(cases, outputs, strict=False))
            misses = [(case, spoken) for case, spoken in readings if not case.is_right(spoken)]
            right, median_ms = len(cases) - len(misses), statistics.median(next(times) for _ in cases) * 1000
            print(f"  {name}: {right}/{len(cases)} ({right / len(cases):.1%}), median {median_ms:.2f} ms")
            listed = readings if args.all else misses if args.misses else []
            for case, spoken in listed if system == "ours" else ():
                print(f"    {'ok  ' if case.is_right(spoken) else 'MISS'} {case.text!r} -> {spoken}")
    if not (args.misses or args.only):
        _print_growth()


if __name__ == "__main__":
    main()
