"""Renders prompts on all workers, and hands them over in order."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.errors import Error
from edge_tts.prompts import checks, mastering
from edge_tts.prompts.plan import Order
from edge_tts.prompts.short_words import with_full_stop
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk


@dataclass(frozen=True)
class Recording:
    samples: Samples  # at `mastering.RATE`, with tight ends
    warnings: list[str]


def recordings(
    runtime: Runtime, orders: Sequence[Order], workers: int
) -> Iterator[tuple[Order, Recording | Error]]:
    started: collections.deque[Job] = collections.deque()
    for turn, order in enumerate(orders):
        for ahead in range(turn + len(started), min(turn + 2 * workers + 1, len(orders))):
            text = with_full_stop(orders[ahead].prompt.text, orders[ahead].entry.reading)
            started.append(runtime.start(replace(orders[ahead].speech, turn=ahead), text))
        result: Recording | Error
        try:
            result = _recording(order, started.popleft())
        except Error as error:
            result = error
        yield order, result


def _recording(order: Order, job: Job) -> Recording:
    chunks = list(job)
    whole = np.concatenate([chunk.samples for chunk in chunks])
    rate = chunks[0].sample_rate
    checks.check_not_silent(whole, rate)
    samples = mastering.tight(whole, rate)
    before, after = _leading_pause(chunks), _leading_pause(chunks[::-1])
    pauses = sum(len(chunk.samples) for chunk in chunks if chunk.is_pause) / rate - before - after
    warnings = [
        *checks.clipping(whole),
        *checks.implausible_length(
            len(samples) / mastering.RATE - pauses, order.entry.reading, order.speech.speed
        ),
        *(f"{text!r} could not be pronounced." for text in dict.fromkeys(job.unpronounced)),
        *job.warnings,
    ]
    # Only an SSML break puts a pause at an end, and that one is wanted.
    return Recording(
        np.pad(samples, (round(before * mastering.RATE), round(after * mastering.RATE))), warnings
    )


def _leading_pause(chunks: list[Chunk]) -> float:
    return len(chunks[0].samples) / chunks[0].sample_rate if chunks[0].is_pause else 0.0
