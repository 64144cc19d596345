"""onnxruntime sessions that keep to the profile's cores, sleep when idle, and can be aborted."""

import atexit
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import onnxruntime as ort
from numpy.typing import NDArray

from edge_tts.errors import AbortedError, ModelError
from edge_tts.profile.types import Profile

_LOG_FATAL_ONLY = 4

# A thread that is still loading a graph when the interpreter exits would crash it, so the exit waits.
_creating = threading.RLock()
atexit.register(_creating.acquire)


class Abort:
    """Ends the inference that it is passed to, between two operators, from any thread."""

    def __init__(self) -> None:
        self.options = ort.RunOptions()
        self.options.log_severity_level = _LOG_FATAL_ONLY

    def set(self) -> None:
        self.options.terminate = True

    def clear(self) -> None:
        self.options.terminate = False

    def is_set(self) -> bool:
        return bool(self.options.terminate)

    def raise_if_set(self) -> None:
        if self.is_set():
            raise AbortedError("Synthesis was aborted.") from None


@contextmanager
def pinned(cpus: Sequence[int]) -> Iterator[None]:
    """Keep the calling thread on `cpus` for a while. Threads that it starts meanwhile stay there for good.

    They share the set rather than get one each, so the kernel can still move them away from other work.
    """
    before = os.sched_getaffinity(0) if cpus and hasattr(os, "sched_getaffinity") else set()
    wanted = before.intersection(cpus)
    if not wanted or wanted == before:
        yield
        return
    with suppress(OSError):  # a sandbox may forbid it, and a core may have gone offline
        os.sched_setaffinity(0, wanted)
    try:
        yield
    finally:
        with suppress(OSError):
            os.sched_setaffinity(0, before)


class Session:
    """One graph, ready to run on any thread, or on several at once.

    With `keep_memory`, working memory is kept for the next run, which is faster. Turn it off for a graph
    whose needs grow with the text, or one long sentence would hold its memory for ever.
    """

    def __init__(self, path: Path, profile: Profile, *, keep_memory: bool = True) -> None:
        options = ort.SessionOptions()
        options.log_severity_level = _LOG_FATAL_ONLY
        options.intra_op_num_threads = profile.threads
        options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = keep_memory
        options.enable_mem_pattern = False  # it plans one more block for every new input length
        # Threads spin between the operators of one run, which is faster, and never after it.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._path = path
        self._cpus = profile.cpus
        try:
            with _creating, pinned(self._cpus):
                self._session = ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError(f"Cannot load {path}: {error}. Check it with `edgetts doctor`.") from error
        self.input_types: dict[str, str] = {each.name: each.type for each in self._session.get_inputs()}
        self.output_names: list[str] = [each.name for each in self._session.get_outputs()]

    def run(self, inputs: Mapping[str, NDArray[Any]], abort: Abort) -> list[NDArray[Any]]:
        """Of `inputs`, the graph is given those that it takes."""
        abort.raise_if_set()
        try:
            taken = {name: inputs[name] for name in self.input_types}
            with pinned(self._cpus):
                outputs: list[NDArray[Any]] = self._session.run(self.output_names, taken, abort.options)
        except Exception as error:
            abort.raise_if_set()
            raise ModelError(f"{self._path} failed to run: {error}") from error
        return outputs

    def run_by_name(self, inputs: Mapping[str, NDArray[Any]], abort: Abort) -> dict[str, NDArray[Any]]:
        return dict(zip(self.output_names, self.run(inputs, abort), strict=True))
