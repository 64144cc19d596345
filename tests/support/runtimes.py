"""Runtimes on generated voices, and an engine whose steps a test can hold."""

import threading
import time

import numpy as np

from edge_tts.config import load_config
from edge_tts.errors import AbortedError
from edge_tts.families.engine import Utterance
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions


def runtime_for(models, **keys):
    """Config keys are written `section__key`."""
    overrides = {name.replace("__", "."): value for name, value in keys.items()}
    return Runtime(load_config(None, {"models.dir": models, **overrides}))


def speak(runtime, text, **speech):
    return list(runtime.start(SynthesisOptions(**speech), text))


def select(runtime, request):
    return runtime.selector.select(request.text, SynthesisOptions.of(request))


def loaded_models(pool):
    return tuple(f"{key.model.name} ({key.variant})" for key in pool._loaded)


def joined(chunks):
    return np.concatenate([chunk.samples for chunk in chunks])


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)


class GatedEngine:
    """Makes four windows of one second per piece, each when the test allows it. Speeds tell jobs apart."""

    def __init__(self):
        self.log = []
        self.waiting = None
        self._permits = threading.Semaphore(0)

    def allow(self, windows):
        self._permits.release(windows)

    def begin(self, symbols, voice, speed, abort):
        rate = voice.model.sample_rate
        return Utterance((self._window(speed, rate, abort) for _ in range(4)), 4 * rate)

    def _window(self, speed, rate, abort):
        self.waiting = speed
        while not self._permits.acquire(timeout=0.005):
            if abort.is_set():
                self.waiting = None
                self.log.append(("aborted", speed))
                raise AbortedError("aborted")
        self.waiting = None
        self.log.append(speed)
        return np.full(rate, 0.1, np.float32)
