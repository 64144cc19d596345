"""A text of any length: one job per sentence, a few at a time, joined in order.

splitter thread -> bounded queue of jobs (phonemiser thread, then N inference workers) -> the caller
"""

import dataclasses
import logging
import queue
import threading
from collections.abc import Generator, Iterable, Iterator

import numpy as np

from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import Error, InputError
from edge_tts.models.voice import Voice
from edge_tts.request import language_of
from edge_tts.synthesis.rendering import PAUSE_S
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.takes import Take, Takes
from edge_tts.synthesis.types import Chunk, Speech
from edge_tts.text.sentences import sentences_in
from edge_tts.text.types import Sentence

_log = logging.getLogger(__name__)

_HEAD_CHARS = 2000
_HOPELESS_AFTER = 10  # failures before any sound: the voice is at fault, not the sentences
_MAX_UNPRONOUNCED = 100
_RAMP_S = 0.003


def lead_voice(runtime: Runtime, speech: Speech, head: str) -> Voice:
    """The voice of a text that starts with `head`. Other voices speak only what it cannot."""
    casting, head = runtime.casting, head[:_HEAD_CHARS]
    if speech.voice:
        return casting.named(speech.voice, speech.offload)
    return casting.for_text(head, language_of(speech.lang), speech.offload)


class LongText:
    """`chunks` gives the audio, once, all at `sample_rate`. `speech` must name the lead voice.

    A sentence that fails is logged and counted, and the rest is spoken; if none can be, the error is raised.
    """

    def __init__(self, runtime: Runtime, speech: Speech, blocks: Iterable[str], workers: int = 1) -> None:
        self.sample_rate = runtime.sample_rate(speech)
        self.real_time_factor = 0.0
        self.failures = 0
        self.unpronounced: list[str] = []
        self.warnings: list[str] = []
        self._speed = speech.speed
        self._blocks = blocks
        self._takes = Takes(runtime, speech, self.sample_rate)
        self._queue: queue.Queue[tuple[Sentence, Take] | Exception | None] = queue.Queue(2 * workers)
        self._heard = threading.Event()  # until then the first sentence has the cores to itself
        self._closed = False
        self._unreported: list[tuple[int, Sentence, Error]] = []
        self._errors: list[Error] = []  # before any sound, and not for want of readable words
        self._has_spoken = False
        self._pause_s = 0.0  # owed before the next sound
        self._last_sample = 0.0

    def chunks(self) -> Generator[Chunk, None, None]:
        threading.Thread(target=self._split, name="splitter", daemon=True).start()
        try:
            for index, item in enumerate(iter(self._queue.get, None)):
                if isinstance(item, Exception):
                    raise item
                yield from self._speak(index, *item)
                self._heard.set()
        finally:
            self._close()
        if self._errors:
            raise self._errors[0]
        if not self._has_spoken:
            raise _nothing_to_say("The text")

    def _split(self) -> None:
        try:
            for sentence in sentences_in(self._blocks):
                self._queue.put((sentence, self._takes.start(sentence)))
                self._heard.wait()
                if self._closed:
                    return self._takes.cancel()
            self._queue.put(None)
        except Exception as error:  # raised again in the caller's thread
            self._queue.put(error)

    def _close(self) -> None:
        self._closed = True
        self._heard.set()
        self._takes.cancel()
        while not self._queue.empty():  # frees a splitter that waits for room
            self._queue.get()

    def _speak(self, index: int, sentence: Sentence, take: Take) -> Iterator[Chunk]:
        if sentence.pause_before_s is not None:
            self._pause_s = sentence.pause_before_s
        if not sentence.text:  # a break that ends the text
            yield from self._pause(index, sentence, 0.0)
            return
        spoke = False
        for chunk in take.chunks():
            if chunk.is_pause:
                self._pause_s += len(chunk.samples) / chunk.sample_rate
                continue
            self.real_time_factor = take.real_time_factor
            yield from self._pause(index, sentence, float(chunk.samples[0]))
            self._last_sample, self._has_spoken, spoke = float(chunk.samples[-1]), True, True
            yield dataclasses.replace(chunk, sentence_index=index, sentence=sentence)
            self._heard.set()
        if spoke:
            self._pause_s = PAUSE_S[sentence.boundary] / (self._speed * sentence.rate)
        self.unpronounced = list(dict.fromkeys(self.unpronounced + take.unpronounced))[:_MAX_UNPRONOUNCED]
        self.warnings = list(dict.fromkeys(self.warnings + take.warnings))
        if take.error is not None:
            self._unreported.append((index, sentence, take.error))
            self._errors.append(take.error)
        elif not spoke and any(map(str.isalpha, "".join(take.unpronounced))):  # words, not an ornament
            self._unreported.append((index, sentence, _nothing_to_say("It")))
        self._report_failures()

    def _pause(self, index: int, sentence: Sentence, next_sample: float) -> Iterator[Chunk]:
        samples, self._pause_s = silence(self._pause_s, self.sample_rate), 0.0
        if len(samples):
            _bridge(samples, self._last_sample, next_sample, round(_RAMP_S * self.sample_rate))
            self._last_sample = next_sample
            yield Chunk(samples, self.sample_rate, index, sentence, is_pause=True)

    def _report_failures(self) -> None:
        if self._has_spoken:
            for index, sentence, error in self._unreported:
                _log.error("Sentence %d was not spoken: %r. %s", index + 1, sentence.text, error)
            self.failures += len(self._unreported)
            self._unreported.clear()
            self._errors.clear()
        elif len(self._errors) >= _HOPELESS_AFTER:
            raise self._errors[0]


def _nothing_to_say(what: str) -> InputError:
    cure = "Give some words in the voice's language, or check --encoding."
    return InputError(f"{what} has nothing that can be pronounced. {cure}", reason="nothing_to_say")


def _bridge(pause: Samples, before: float, after: float, ramp: int) -> None:
    """Glide from the sound before a pause and into the sound after it, where a step would click."""
    if ramp := min(ramp, len(pause) // 2):
        pause[:ramp] = np.linspace(before, 0, ramp)
        pause[-ramp:] = np.linspace(0, after, ramp)
