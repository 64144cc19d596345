"""The work that is counted. It runs on the emulated core, where every import is slow."""

import json
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import onnxruntime as ort


@contextmanager
def _counted() -> Iterator[dict]:
    """arm_counter.c prints its count at each getsid. What is put in the dictionary goes to the host."""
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


def engine(voice, profile, warming: tuple, requests: list[tuple], most_windows: int | None) -> None:
    """One step for the beginning of each (symbols, speed), and one for each of its windows."""
    from edge_tts.engines.registry import load_engine
    from edge_tts.engines.session import Abort

    loaded = load_engine(voice.model, profile)
    list(loaded.begin(warming[0], voice, warming[1], Abort()).windows)
    for symbols, speed in requests:
        with _counted() as facts:
            utterance = loaded.begin(symbols, voice, speed, Abort())
            facts["length"] = utterance.length
        windows, window = islice(utterance.windows, most_windows), ()
        while window is not None:
            with _counted() as facts:
                facts["samples"] = window = next(windows, None)


if __name__ == "__main__":
    ort.set_seed(0)
    task, arguments = pickle.load(sys.stdin.buffer)
    {"graphs": graphs, "engine": engine}[task](*arguments)
