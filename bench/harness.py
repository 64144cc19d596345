"""Times speech synthesisers side by side, each in a process of its own, taking turns text by text.

A contender names a factory, "module:function". Called with the contender's options, the factory loads a
model and returns `speak(text)`, which yields `(float samples, sample rate)` as audio becomes available.
Peers import this module too, so it needs nothing but numpy.
"""

import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
PEER_PYTHON = ROOT / ".cache/peers/bin/python"
AUDIBLE = 0.01  # of the utterance's peak: -40 dB
_SETTLE_S = 0.05  # lets the previous contender's threads stop spinning

Speak = Callable[[str], Iterable[tuple[np.ndarray, int]]]


@dataclass(frozen=True)
class Contender:
    name: str
    factory: str
    options: Mapping[str, object] = field(default_factory=dict)
    python: str | Path = sys.executable


@dataclass(frozen=True)
class Timing:
    first_audible_s: float  # until its chunk is returned, plus the silence that plays before it
    total_s: float
    audio_s: float
    stall_s: float  # how long playback would wait, had it begun with the first chunk
    peak_rss_mb: float  # of the process so far


@dataclass
class Result:
    name: str
    load_s: float
    timings: dict[str, list[Timing]] = field(default_factory=dict)  # by group of texts

    def percentile(self, group: str, measure: str, percent: float = 50) -> float:
        return float(np.percentile([getattr(timing, measure) for timing in self.timings[group]], percent))


def time_speech(speak: Speak, text: str) -> Timing:
    started = time.perf_counter()
    chunks = [(time.perf_counter() - started, samples, rate) for samples, rate in speak(text)]
    total_s = time.perf_counter() - started
    rate = chunks[0][2]
    returned_s = np.array([at for at, _, _ in chunks])
    ends = np.cumsum([len(samples) for _, samples, _ in chunks])
    level = np.abs(np.concatenate([samples for _, samples, _ in chunks]))
    if not level.any():
        raise RuntimeError(f"Only silence came back for {text!r}")
    audible = int(np.argmax(level > AUDIBLE * level.max()))
    first_audible_s = returned_s[np.searchsorted(ends, audible, side="right")] + audible / rate
    due_s = returned_s[0] + np.concatenate([[0], ends[:-1]]) / rate
    return Timing(first_audible_s, total_s, ends[-1] / rate, (returned_s - due_s).max(), peak_rss_mb())


def peak_rss_mb(pid: int | str = "self") -> float:
    # getrusage would count the parent's peak too.
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def cpu_percent(pid: int, seconds: float) -> float:
    """Of one core, over the next `seconds`."""

    def used_s() -> float:
        threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

    before = used_s()
    time.sleep(seconds)
    return 100 * (used_s() - before) / seconds


def compare(
    contenders: Sequence[Contender], texts: Mapping[str, Sequence[str]], repeats: int = 1
) -> list[Result]:
    """Time every contender on every group of texts, after one warming sentence."""
    with ExitStack() as stack:
        children = [stack.enter_context(_child(contender)) for contender in contenders]
        for _, ask in children:
            ask(next(iter(texts.values()))[0])
        for group, members in texts.items():
            for text in [*members] * repeats:
                for result, ask in children:
                    time.sleep(_SETTLE_S)
                    result.timings.setdefault(group, []).append(ask(text))
                children.append(children.pop(0))  # nobody always goes first
    by_name = {result.name: result for result, _ in children}
    return [by_name[contender.name] for contender in contenders]


def report(results: Sequence[Result], baseline: str) -> str:
    """A Markdown table for each group of texts. Ratios are the baseline's median over the contender's."""
    base = next(result for result in results if result.name == baseline)
    header = ["First audible, ms (p95)", "Sooner", "Total, ms (p95)", "Faster", "Audio, s", "Worst stall, ms"]
    tables = []
    for group, timings in base.timings.items():
        rows = []
        for result in results:
            row = [result.name]
            for measure in ("first_audible_s", "total_s"):
                median, p95 = (result.percentile(group, measure, percent) for percent in (50, 95))
                row += [
                    f"{median * 1e3:.0f} ({p95 * 1e3:.0f})",
                    f"{base.percentile(group, measure) / median:.2f}x",
                ]
            row.append(f"{result.percentile(group, 'audio_s'):.2f}")
            row.append(f"{result.percentile(group, 'stall_s', 100) * 1e3:.0f}")
            rows.append([*row, f"{result.percentile(group, 'peak_rss_mb', 100):.0f}"])
        tables.append(table([f"{group}, n={len(timings)}", *header, "Peak RSS, MB"], rows))
    loads = ", ".join(f"{result.name} {result.load_s:.2f} s" for result in results)
    return "\n\n".join([*tables, f"Import and load: {loads}"])


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def synthesizer(**options: object) -> Speak:
    """The factory for this project: `options` go to `Synthesizer`, and the cache is off."""
    from edge_tts import Synthesizer

    tts = Synthesizer(**options, cache=False)
    return lambda text: ((chunk.samples, chunk.sample_rate) for chunk in tts.stream(text))


@contextmanager
def _child(contender: Contender) -> Iterator[tuple[Result, Callable[[str], Timing]]]:
    command = [contender.python, "-m", "bench.harness", contender.factory, json.dumps(contender.options)]
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def reply():
            if line := process.stdout.readline():
                return json.loads(line)
            raise SystemExit(f"{contender.name} ended early; its error is above.")

        def ask(text: str) -> Timing:
            print(json.dumps(text), file=process.stdin, flush=True)
            return Timing(**reply())

        yield Result(contender.name, reply()), ask


def _serve(factory: str, options: str) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply
    started = time.perf_counter()
    module, function = factory.split(":")
    speak = getattr(importlib.import_module(module), function)(**json.loads(options))
    print(time.perf_counter() - started, file=replies)
    for line in sys.stdin:
        print(json.dumps(asdict(time_speech(speak, json.loads(line)))), file=replies)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
