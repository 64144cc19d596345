"""Synthesises a phrase and judges whether it sounds like speech. Nothing is played."""

import asyncio
import time
from typing import Any

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.errors import Error
from edge_tts.synthesis.limits import synthesis_limit_s
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from edge_tts.text.languages import phrases_for

_FRAME_S = 0.02
_MIN_SECONDS = 0.3
_MIN_LEVEL = 0.003  # of the loud frames: -50 dB
_MAX_FLATNESS = 0.35  # white noise has 0.56, and speech under 0.1
_MIN_SWING = 2.0  # between loud and soft frames: 6 dB


async def deep_check(runtime: Runtime) -> dict[str, Any]:
    """`ok`, `seconds`, and an `error` if not ok."""
    began = time.monotonic()
    try:
        samples, rate = await _synthesise(runtime)
        error = defect(samples, rate)
    except Error as failure:
        error = str(failure)
    except TimeoutError:
        error = "The test phrase was not synthesised in time. Check the board's load, or restart the service."
    result = {"ok": error is None, "seconds": round(time.monotonic() - began, 2)}
    return result if error is None else {**result, "error": error}


async def _synthesise(runtime: Runtime) -> tuple[Samples, int]:
    voice = runtime.selector.default()[0]
    phrase = phrases_for(voice.languages[0]).health_check
    options = SynthesisOptions(voice.name, urgency=Urgency.FILE, cache=False, offload=False)
    job = runtime.start(options, phrase)
    try:
        async with asyncio.timeout(synthesis_limit_s(len(phrase), 1.0, runtime.stats().real_time_factor)):
            parts = [chunk.samples async for chunk in job if not chunk.is_pause]
    finally:
        job.cancel()
    return np.concatenate([np.zeros(0, np.float32), *parts]), runtime.sample_rate(options)


def defect(samples: Samples, rate: int) -> str | None:
    """What shows that this is not speech."""
    if (kind := _kind_of_defect(samples, rate)) is None:
        return None
    return f'The voice made {kind}. Run `edgetts doctor`, or set profile.precision = "fp32".'


def _kind_of_defect(samples: Samples, rate: int) -> str | None:
    if not np.isfinite(samples).all():
        return "samples that are not numbers (NaN)"
    if len(samples) < _MIN_SECONDS * rate:
        return "next to no sound"
    size = round(_FRAME_S * rate)
    frames = samples[: len(samples) // size * size].reshape(-1, size).astype(np.float64)
    levels = frames.std(axis=1)
    soft, middle, loud = np.percentile(levels, [10, 50, 90])
    if loud < _MIN_LEVEL:
        return "silence"
    power = np.abs(np.fft.rfft(frames[levels >= middle] * np.hanning(size))) ** 2 + 1e-20
    flatness = np.exp(np.log(power).mean(axis=1)) / power.mean(axis=1)
    if np.median(flatness) > _MAX_FLATNESS or loud < _MIN_SWING * soft:
        return "noise instead of speech"
    return None
