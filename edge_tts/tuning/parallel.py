"""How work that nobody waits for shares the cores: one wide worker, or several narrow ones."""

import dataclasses
import logging
from dataclasses import dataclass
from typing import Any

from edge_tts.families.voice import Voice
from edge_tts.profile import board
from edge_tts.profile.measurements import TIE, Measurement
from edge_tts.profile.types import Profile
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from edge_tts.text.languages import phrases_for
from edge_tts.tuning.trial import time_speech

_log = logging.getLogger(__name__)

_TIMED_SHARE = 0.7  # the rest of the time goes to loading
_WORKER_SHARE = 0.5  # of a variant's memory: workers share the weights, but not what they compute
_MAX_ROUNDS = 24


@dataclass(frozen=True)
class Layout:
    workers: int
    threads: int  # of each

    def runtime(self, scout: Runtime) -> Runtime:
        """A runtime like `scout` that works this way."""
        profile = dataclasses.replace(scout.config.profile, threads=self.threads)
        return Runtime(dataclasses.replace(scout.config, profile=profile), self.workers, scout.hardware)


def candidates(runtime: Runtime, voice: Voice) -> list[Layout]:
    """Those that fit the cores and the memory, from the widest to the narrowest."""
    profile, cores = _profile(runtime, voice), board.usable_threads(runtime.hardware)
    wide = Layout(1, max(1, profile.threads))
    if voice.model.is_remote:
        return [wide]
    memory_mb = profile.variant.memory_mb
    most = min(cores, 1 + int((runtime.profiles.budget_mb - memory_mb) / (memory_mb * _WORKER_SHARE)))
    counts = [workers for workers in range(2, most + 1) if cores % workers == 0]
    return [wide, *(Layout(workers, cores // workers) for workers in counts[:1] + counts[1:][-2:])]


def layout_for(runtime: Runtime, voice: Voice) -> Layout:
    """The fastest that was measured; before that the narrowest, whose threads wait least for each other."""
    if threads := runtime.config.profile.threads:
        return Layout(1, threads)
    possible = candidates(runtime, voice)
    measured = {
        Layout(layout.workers, each.threads): each.real_time_factor
        for layout in possible
        for each in runtime.profiles.measurements.of(_subject(voice, layout))
    }
    return _best(measured) if measured else possible[-1]


def measure(runtime: Runtime, voice: Voice, layout: Layout, seconds: float) -> Measurement:
    """The workers together, over as many rounds of a sentence each as fit in `seconds`."""
    exact = runtime.config.profile.wants_exact
    options = SynthesisOptions(voice.name, urgency=Urgency.FILE, exact=exact, cache=False, offload=False)
    one_round = [phrases_for(voice.languages[0]).file] * layout.workers
    with layout.runtime(runtime) as working:
        time_speech(working, options, *[phrases_for(voice.languages[0]).short[0]] * layout.workers)
        first = whole = time_speech(working, options, *one_round)
        if (rounds := min(int(seconds / first.total_s) - 1, _MAX_ROUNDS)) > 0:
            whole = time_speech(working, options, *one_round * rounds)
        profile = _profile(working, voice)
    factor = whole.total_s / whole.audio_s
    return Measurement(
        profile.variant.name, layout.threads, profile.window_frames, first.first_audio_s, factor
    )


def tune_layout(runtime: Runtime, voice: Voice, seconds: float) -> list[dict[str, Any]]:
    """Measure and remember the candidates: rows of workers, threads, real_time_factor and chosen."""
    possible = candidates(runtime, voice)
    if len(possible) == 1:
        return []
    results = {}
    for layout in possible:
        results[layout] = measure(runtime, voice, layout, _TIMED_SHARE * seconds / len(possible))
        _log.info(
            "%s: %d x %d threads for files: real-time factor %.3f",
            *(voice.model.name, layout.workers, layout.threads, results[layout].real_time_factor),
        )
    for layout, result in results.items():
        runtime.profiles.measurements.save(_subject(voice, layout), [result])
    factors = {layout: result.real_time_factor for layout, result in results.items()}
    return [
        dataclasses.asdict(layout) | {"real_time_factor": factor, "chosen": layout == _best(factors)}
        for layout, factor in factors.items()
    ]


def _profile(runtime: Runtime, voice: Voice) -> Profile:
    profiles = runtime.profiles
    return profiles.exact(voice.model) if runtime.config.profile.wants_exact else profiles.live(voice.model)


def _best(factors: dict[Layout, float]) -> Layout:
    """Fewer workers win a tie: they need less memory."""
    fastest = min(factors.values())
    return next(layout for layout, factor in factors.items() if factor <= fastest * TIE)


def _subject(voice: Voice, layout: Layout) -> str:
    """Kept apart from the model's measurements for live speech."""
    return f"{voice.model.sha256} with {layout.workers} workers"
