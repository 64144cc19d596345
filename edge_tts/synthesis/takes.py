"""The sentences of a long text while they are rendered, and afterwards, in case they come again."""

import collections
import dataclasses
from collections.abc import Iterator

import numpy as np

from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import from_pcm16, to_pcm16
from edge_tts.errors import Error
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, Speech, Urgency
from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language
from edge_tts.text.types import Sentence

_KEPT_BYTES = 6 << 20  # over two minutes of speech
_KEPT_TAKES = 256
_CACHED_SENTENCES = 8  # more than this is no announcement, and would flush the phrase cache
_TURN_S = 3600.0  # longer than any job's audio
_NO_SAMPLES = np.zeros(0, np.float32)


def start_in_turn(runtime: Runtime, speech: Speech, text: str | list[Sentence], turn: int) -> Job:
    """A job that gets a worker only when none of an earlier turn can use it."""
    job = runtime.start(speech, text)
    job.deadline += turn * _TURN_S
    return job


class Take:
    """One sentence's audio. The first pass over it follows its job; later ones replay it."""

    def __init__(self, job: Job, sample_rate: int) -> None:
        self.error: Error | None = None
        self.unpronounced, self.warnings = job.unpronounced, job.warnings
        self.real_time_factor = 0.0
        self.size = 0
        self._job: Job | None = job
        self._sample_rate = sample_rate
        self._recorded: list[tuple[Chunk, bytes]] = []

    def chunks(self) -> Iterator[Chunk]:
        if self._job is None:
            self.real_time_factor = 0.0
            for chunk, pcm in self._recorded:
                yield dataclasses.replace(chunk, samples=from_pcm16(pcm), cached=True)
            return
        try:
            for chunk in self._at_one_rate(self._job):
                self.real_time_factor = self._job.own_real_time_factor
                self._recorded.append(
                    (dataclasses.replace(chunk, samples=_NO_SAMPLES), to_pcm16(chunk.samples))
                )
                self.size += 2 * len(chunk.samples)
                yield chunk
        except Error as error:
            self.error = None if error.reason == "nothing_to_say" else error
        self._job = None

    def cancel(self) -> None:
        if job := self._job:
            job.cancel()

    def _at_one_rate(self, job: Job) -> Iterator[Chunk]:
        """A local voice that stands in for an upstream server may have another rate."""
        resampler = None
        for chunk in job:
            resampler = resampler or Resampler(chunk.sample_rate, self._sample_rate)
            if len(samples := resampler.process(chunk.samples, last=chunk.clause_remaining_s == 0)):
                yield dataclasses.replace(chunk, samples=samples, sample_rate=self._sample_rate)


class Takes:
    """Starts sentences in order. One that was met lately is neither read nor rendered again."""

    def __init__(self, runtime: Runtime, speech: Speech, sample_rate: int) -> None:
        self._runtime, self._speech, self._sample_rate = runtime, speech, sample_rate
        self._recent: collections.OrderedDict[object, Take] = collections.OrderedDict()
        self._started = 0
        self._language: str | None = None  # of the last sentence that had words

    def start(self, sentence: Sentence) -> Take:
        # Its pauses are the caller's, so it is the same sentence wherever it stands in a paragraph.
        bare = dataclasses.replace(sentence, pause_before_s=None)
        self._language = detect_language(readable(bare.text)) or self._language
        key = (bare.text, bare.marks, bare.rate, self._language) if self._speech.cache else self._started
        take = self._recent[key] = self._recent.pop(key) if key in self._recent else self._render(bare)
        while len(self._recent) > _KEPT_TAKES or sum(t.size for t in self._recent.values()) > _KEPT_BYTES:
            self._recent.popitem(last=False)
        return take

    def cancel(self) -> None:
        for take in list(self._recent.values()):
            take.cancel()

    def _render(self, sentence: Sentence) -> Take:
        turn, speech = self._started, self._speech
        self._started += 1
        # Only the first sentence is worth cutting short to be heard sooner.
        urgency = Urgency.FILE if turn else speech.urgency
        speech = dataclasses.replace(
            speech,
            lang_before=self._language,
            urgency=urgency,
            cache=speech.cache and turn < _CACHED_SENTENCES,
        )
        return Take(start_in_turn(self._runtime, speech, [sentence], turn), self._sample_rate)
