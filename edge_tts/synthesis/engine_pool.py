"""The loaded models, kept within a memory budget."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from edge_tts.families.engine import Engine, Utterance
from edge_tts.families.memory import return_free_memory
from edge_tts.families.session import Abort
from edge_tts.families.voice import Model, Voice
from edge_tts.profile.types import Profile

_log = logging.getLogger(__name__)

Begin = Callable[[Sequence[str], Voice, float, Abort], Utterance]


class _Key(NamedTuple):
    """What makes two loaded engines differ."""

    model: Model
    variant: str
    int8_flavour: str
    threads: int
    window_frames: int


def _key(model: Model, profile: Profile) -> _Key:
    return _Key(model, profile.variant.name, profile.int8_flavour, profile.threads, profile.window_frames)


@dataclass
class _Loaded:
    engine: Engine
    memory_mb: int
    used_at: float


class EnginePool:
    """An unloaded engine lives on until the utterances that it is rendering end."""

    def __init__(self, budget_mb: int) -> None:
        self.budget_mb = budget_mb
        self._loaded: dict[_Key, _Loaded] = {}  # replaced, never changed, so that readers need no lock
        self._resident: set[_Key] = set()
        self._loading: dict[_Key, int] = {}  # the memory that is set aside for each
        self._changed = threading.Condition()

    def loaded(self, model: Model, profile: Profile) -> Begin | None:
        """How to start an utterance, if that needs no loading."""
        if entry := self._loaded.get(_key(model, profile)):
            entry.used_at = time.monotonic()
            return entry.engine.begin
        if profile.variant.distance_db == 0:
            # An approximating engine may carry the exact path on the same weights.
            for key, entry in self._loaded.items():
                if key.model == model and key.variant != profile.variant.name:
                    begin: Begin | None = getattr(entry.engine, "begin_exact", None)
                    if begin is not None:
                        return begin
        return None

    def load(self, model: Model, profile: Profile) -> Begin:
        """A first load builds graphs, which may take minutes, so other engines load beside it."""
        key, memory_mb = _key(model, profile), profile.variant.memory_mb
        with self._changed:
            self._changed.wait_for(lambda: self.loaded(model, profile) or self._may_load(key, profile))
            if begin := self.loaded(model, profile):
                return begin
            self._make_room(memory_mb + sum(self._loading.values()))
            self._loading[key] = memory_mb
        engine = None
        try:
            engine = model.family.load(model, profile)
        finally:
            with self._changed:
                if engine is not None:
                    self._loaded = self._loaded | {key: _Loaded(engine, memory_mb, time.monotonic())}
                del self._loading[key]
                self._changed.notify_all()
        return_free_memory()
        return engine.begin

    def fits(self, model: Model, profile: Profile) -> bool:
        """Whether it can run without unloading a resident engine."""
        resident_mb = sum(entry.memory_mb for key, entry in self._loaded.items() if key in self._resident)
        return bool(self.loaded(model, profile)) or resident_mb + profile.variant.memory_mb <= self.budget_mb

    def set_resident(self, engines: Iterable[tuple[Model, Profile]]) -> None:
        """Name the engines of the configured voices, which are the last to be unloaded."""
        self._resident = {_key(model, profile) for model, profile in engines}

    def unload_others(self, keep: Callable[[Model, str], bool]) -> None:
        """Unload what is neither resident nor wanted by `keep(model, variant)`."""
        with self._changed:
            self._unload(
                [k for k in self._loaded if k not in self._resident and not keep(k.model, k.variant)]
            )

    def close(self) -> None:
        self._unload(list(self._loaded))

    def _may_load(self, key: _Key, profile: Profile) -> bool:
        """Not while an engine that may serve as well is on its way, nor beside others without the memory."""
        is_exact = profile.variant.distance_db == 0
        if any(other == key or (is_exact and other.model == key.model) for other in self._loading):
            return False
        return not self._loading or sum(self._loading.values()) + profile.variant.memory_mb <= self.budget_mb

    def _make_room(self, needed_mb: int) -> None:
        for key in sorted(self._loaded, key=lambda key: (key in self._resident, self._loaded[key].used_at)):
            if sum(entry.memory_mb for entry in self._loaded.values()) + needed_mb > self.budget_mb:
                _log.info("Unloading %s to stay within %d MB.", key.model.name, self.budget_mb)
                self._unload([key])

    def _unload(self, keys: Sequence[_Key]) -> None:
        if keys:
            self._loaded = {key: entry for key, entry in self._loaded.items() if key not in keys}
            gc.collect()
            return_free_memory()
