"""Where a Kokoro sentence's time goes, by graph and operator; with --plot, also its windows."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from bench.harness import PEER_PYTHON, ROOT, table
from bench.speed.kokoro import variant
from bench.speed.kokoro_texts import TEXTS, VOICES

_TEXT = TEXTS["en"]["Sentences"][0]
_RUNS = 4


def operator_times(name: str, threads: int, folder: Path) -> str:
    import onnxruntime as ort

    sessions = {}

    class Profiled(ort.InferenceSession):
        def __init__(self, path: str, options: ort.SessionOptions, **settings: object) -> None:
            options.enable_profiling, options.profile_file_prefix = True, str(folder / Path(path).stem)
            super().__init__(path, options, **settings)
            sessions[Path(path).stem] = self

    with patch.object(ort, "InferenceSession", Profiled):
        speak = variant(name, voice=VOICES["en"], threads=threads)
    began_us = time.time_ns() / 1000
    for _ in range(_RUNS):
        seconds = sum(len(samples) / rate for samples, rate in speak(_TEXT))
    rows = []
    for graph, session in sessions.items():
        since, spent = began_us - session.get_profiling_start_time_ns() / 1000, Counter()
        for event in json.loads(Path(session.end_profiling()).read_bytes()):
            if event["name"].endswith("_kernel_time") and event["ts"] >= since:
                spent[event["args"]["op_name"]] += event["dur"] / 1000 / _RUNS
        largest = ", ".join(f"{op} {ms:.0f}" for op, ms in spent.most_common(9) if ms >= 1)
        rows += [[graph, f"{spent.total():.0f}", largest]] if spent else []
    return f"{name}, {seconds:.2f} s of speech\n\n{table(['Graph', 'ms', 'Largest operators, ms'], rows)}"


def plot(name: str, threads: int, folder: Path, target: Path) -> None:
    arrays = {}
    for role, each in (("exact", "exact"), ("ours", name)):
        speak = variant(each, voice=VOICES["en"], threads=threads)
        began = time.perf_counter()
        chunks = [(time.perf_counter() - began, samples) for samples, _ in speak(_TEXT)]
        arrays[role] = np.concatenate([samples for _, samples in chunks])
        arrays[f"{role}_times"] = np.array([at for at, _ in chunks])
        arrays[f"{role}_ends"] = np.cumsum([len(samples) for _, samples in chunks])
    np.savez(folder / "plot.npz", **arrays)
    command = [PEER_PYTHON, "-m", "bench.speed.kokoro_plot", folder / "plot.npz", name, target.absolute()]
    subprocess.run(command, cwd=ROOT, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", default="int8")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(operator_times(args.variant, args.threads, Path(folder)))
        if args.plot:
            plot(args.variant, args.threads, Path(folder), args.plot)


if __name__ == "__main__":
    main()
