"""The work that is counted. It runs on the emulated core, where every import is slow."""

import json
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import onnxruntime as ort

from bench.arm.kernels import blank_onnxruntime
from edge_tts.families.session import Abort


@contextmanager
def _counted() -> Iterator[dict]:
    """counter.c prints its count at each getsid. What is put in the dictionary goes to the host."""
    facts = {}
    os.getsid(0)
    yield facts
    os.getsid(0)
    print("step", json.dumps(facts, default=np.ndarray.tolist), flush=True)


def graphs(runs: list[tuple[str, dict, dict]], keep_output: bool = False) -> None:
    """One step for each (path, inputs to warm it with, inputs to count)."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    loaded = None
    for path, warming, inputs in runs:
        if path != loaded:
            session, loaded = ort.InferenceSession(path, options), path
            names = [each.name for each in session.get_inputs()]
            session.run(None, {name: warming[name] for name in names})
        with _counted() as facts:
            outputs = session.run(None, {name: inputs[name] for name in names})
            facts["samples"] = outputs[0].ravel() if keep_output else []


def warmed(voice, profile, warming: tuple):
    """An engine that has begun one (symbols, speed). It draws the same durations on any machine."""

    ort.set_seed(0)
    engine = voice.model.family.load(voice.model, profile)
    engine.begin(warming[0], voice, warming[1], Abort())
    return engine


def whole(voice, profile, warming: tuple, requests: list[tuple]) -> None:
    """One step for each (symbols, speed)."""
    engine = warmed(voice, profile, warming)
    for symbols, speed in requests:
        with _counted():
            list(engine.begin(symbols, voice, speed, Abort()).windows)


def windows(voice, profile, warming: tuple, symbols: list[str]) -> None:
    """One step for the beginning, which decides the lengths, then one for each blanked window."""
    engine = warmed(voice, profile, warming)
    with _counted() as facts:
        utterance = engine.begin(symbols, voice, 1.0, Abort())
        facts["length"] = utterance.length
    blank_onnxruntime()
    window = ()
    while window is not None:
        with _counted() as facts, np.errstate(all="ignore"):
            window = next(utterance.windows, None)
            facts["samples"] = 0 if window is None else len(window)


if __name__ == "__main__":
    ort.set_seed(0)
    task, arguments = pickle.load(sys.stdin.buffer)
    {"graphs": graphs, "whole": whole, "windows": windows}[task](*arguments)
