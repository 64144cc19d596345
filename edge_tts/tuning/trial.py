"""Times one voice, run one way, through the same path that a request takes."""

import dataclasses
import statistics
import time
from dataclasses import dataclass

from edge_tts.config import Config
from edge_tts.config.synthesis import OffloadConfig
from edge_tts.families.voice import Voice
from edge_tts.profile.types import Profile
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from edge_tts.text.languages import phrases_for

_MAX_RUNS = 9


@dataclass(frozen=True)
class Trial:
    profile: Profile
    load_s: float
    first_audio_s: float  # medians over `runs`
    real_time_factor: float
    runs: int


@dataclass(frozen=True)
class Timing:
    first_audio_s: float
    total_s: float
    audio_s: float


def on_this_board(config: Config) -> Config:
    return dataclasses.replace(config, offload=OffloadConfig())


def voices_in_use(runtime: Runtime) -> list[Voice]:
    """One voice for each model that this config speaks with."""
    selector = runtime.selector
    voices = selector.configured()
    voices += [
        selector.for_language(language)[0] for language in ("en", "zh") if selector.has_voice_for(language)
    ]
    by_model = {voice.model: voice for voice in reversed(voices)}
    return [voice for voice in dict.fromkeys(voices) if by_model[voice.model] == voice]


def run_trial(config: Config, voice_name: str, seconds: float) -> Trial:
    """Speak a sentence as often as fits in `seconds`, and at least once."""
    options = SynthesisOptions(voice_name, cache=False)
    started = time.perf_counter()
    with Runtime(on_this_board(config)) as runtime:
        voice = runtime.selector.named(voice_name)
        time_speech(runtime, options, phrases_for(voice.languages[0]).short[0])
        load_s = time.perf_counter() - started
        text = phrases_for(voice.languages[0]).live
        deadline = time.perf_counter() + seconds
        runs = [time_speech(runtime, options, text)]
        while len(runs) < _MAX_RUNS and time.perf_counter() + runs[-1].total_s < deadline:
            runs.append(time_speech(runtime, options, text))
        return Trial(
            runtime.profile_of(voice_name),
            load_s,
            statistics.median(run.first_audio_s for run in runs),
            statistics.median(run.total_s / run.audio_s for run in runs),
            len(runs),
        )


def time_speech(runtime: Runtime, options: SynthesisOptions, *texts: str) -> Timing:
    """Of all the texts together, started at once and heard in order."""
    started = time.perf_counter()
    jobs = [runtime.start(dataclasses.replace(options, turn=turn), text) for turn, text in enumerate(texts)]
    chunks = [(time.perf_counter(), len(chunk.samples) / chunk.sample_rate) for job in jobs for chunk in job]
    return Timing(chunks[0][0] - started, chunks[-1][0] - started, sum(seconds for _, seconds in chunks))
