"""Runs a function of `bench.arm.guest` on an emulated Cortex core, and counts its instructions."""

import json
import pickle
import subprocess
from functools import cache

from bench.harness import ROOT
from tests.arm.machine import ARM_DIR, Machine

CPUS = ("a53", "a72", "a76")
_COUNTER = ARM_DIR / "counter"


@cache
def _set_up() -> None:
    if subprocess.run([ROOT / "script/setup-arm-counter"]).returncode:
        raise SystemExit("The emulator could not be set up; the cause is above.")


def count(cpu: str, task: str, *arguments: object) -> list[tuple[int, dict]]:
    """For each step that the task yields, its instructions and what it yielded."""
    _set_up()
    root = ARM_DIR / "root"
    qemu = [_COUNTER / "bin/qemu-execve-aarch64", "-plugin", _COUNTER / "counter.so", "-L", root]
    done = subprocess.run(
        [*qemu, root / "usr/bin/python3.13", "-m", "bench.arm.guest"],
        env=Machine(cpu).environment() | {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
        input=pickle.dumps((task, arguments)),
        stdout=subprocess.PIPE,
    )
    if done.returncode:
        raise SystemExit(
            f"The emulated Cortex-{cpu.upper()} ended with {done.returncode}; its error is above."
        )
    lines = [line.partition(" ") for line in done.stdout.decode().splitlines()]
    marks = [int(rest) for kind, _, rest in lines if kind == "instructions"]
    steps = [json.loads(rest) for kind, _, rest in lines if kind == "step"]
    return [(end - start, step) for start, end, step in zip(marks[::2], marks[1::2], steps, strict=True)]
