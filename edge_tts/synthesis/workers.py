"""Keeps several workers busy on one text: each sentence is a job of its own, started ahead of its turn."""

import collections
import dataclasses
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from edge_tts.audio.samples import from_pcm16, to_pcm16
from edge_tts.errors import Error
from edge_tts.synthesis.job import Job, Steps
from edge_tts.synthesis.pipeline import Sentences
from edge_tts.synthesis.scheduler import Lane
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency
from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language
from edge_tts.text.types import Sentence

_KEPT_BYTES, _KEPT_SENTENCES = 6 << 20, 256  # for repeats: over two minutes of speech
_CACHED_SENTENCES = 8  # more than this is no announcement, and would flush the phrase cache
_NO_SAMPLES = np.zeros(0, np.float32)


class _Started:
    """One sentence's audio. The first pass over it follows its job; later ones replay it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.size = 0
        self._recorded: list[tuple[Chunk, bytes]] = []

    def chunks(self) -> Iterator[Chunk]:
        for chunk, pcm in self._recorded:
            yield dataclasses.replace(chunk, samples=from_pcm16(pcm), cached=True)
        for chunk in self.job:
            self._recorded.append((dataclasses.replace(chunk, samples=_NO_SAMPLES), to_pcm16(chunk.samples)))
            self.size += 2 * len(chunk.samples)
            yield chunk


class Workers:
    def __init__(
        self,
        start: Callable[[SynthesisOptions, Sequence[Sentence]], Job],
        job: Job,
        options: SynthesisOptions,
        sample_rate: int,
    ) -> None:
        self.sample_rate = sample_rate
        self._start = start
        self._job = job
        self._options = options
        self._sentences: Sentences = iter(())
        self._has_ended = False
        self._ahead: collections.deque[tuple[Sentence, _Started]] = collections.deque()
        self._recent: dict[object, _Started] = {}  # oldest first
        self._turn = 0
        self._room = 1  # until it is heard, the first sentence has the cores to itself
        self._language: str | None = None  # of the last sentence that had words

    def take(self, sentences: Sentences) -> Iterator[Sentence | Lane | None]:
        self._sentences = sentences
        try:
            while self._start_more() or not self._has_ended:
                if self._ahead:
                    yield Lane.WAIT
                    yield self._ahead[0][0]
                    self._ahead.popleft()
                else:
                    yield None
        finally:
            for _, started in self._ahead:
                started.job.cancel()

    def speak(self, sentence: Sentence) -> Steps:
        started = self._ahead[0][1]
        try:
            for chunk in started.chunks():
                self._job.own_real_time_factor = started.job.own_real_time_factor
                self._room = 2 * self._options.workers + 2
                yield chunk
                self._start_more()
        except Error as error:
            if error.reason != "nothing_to_say":
                raise
        self._job.note(started.job.unpronounced, started.job.warnings)
        self._job.fell_back |= started.job.fell_back

    def finish(self) -> None:
        """Each sentence's job has done that."""

    def _start_more(self) -> bool:
        while len(self._ahead) < self._room and not self._has_ended:
            if isinstance(sentence := next(self._sentences, True), Sentence):
                self._ahead.append((sentence, self._started(sentence)))
            elif sentence is None:
                break
            else:
                self._has_ended = True
        return bool(self._ahead)

    def _started(self, sentence: Sentence) -> _Started:
        """One that was met lately is neither read nor rendered again."""
        options, turn, recent = self._options, self._turn, self._recent
        self._language = detect_language(readable(sentence.text)) or self._language
        key = (sentence.text, sentence.marks, sentence.rate, self._language) if options.cache else turn
        if (started := recent.pop(key, None)) is None:
            self._turn += 1
            options = dataclasses.replace(
                options,
                lang_before=self._language,
                urgency=Urgency.FILE if turn else options.urgency,  # only the first is worth cutting short
                cache=options.cache and turn < _CACHED_SENTENCES,
                sample_rate=self.sample_rate,
                keep_going=False,
                workers=0,
                turn=turn,
            )
            started = _Started(self._start(options, [dataclasses.replace(sentence, pause_before_s=None)]))
        recent[key] = started
        while len(recent) > _KEPT_SENTENCES or sum(each.size for each in recent.values()) > _KEPT_BYTES:
            del recent[next(iter(recent))]
        return started
