"""The steps of every job, short or long: split the text, speak each sentence, and pause between them."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Protocol

from edge_tts.audio.samples import silence
from edge_tts.errors import AbortedError, Error, InputError, VoiceError
from edge_tts.synthesis.job import Job, Steps
from edge_tts.synthesis.rendering import PAUSE_S
from edge_tts.synthesis.scheduler import Lane
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Unspoken
from edge_tts.text.sentences import SentenceSplitter
from edge_tts.text.types import Sentence

_HOPELESS_AFTER = 10  # faults before any sound: the voice is to blame, not the sentences

Sentences = Iterator[Sentence | None]  # None while the next one has not been written


class SentenceSpeaker(Protocol):
    sample_rate: int  # known once a sentence has been read

    def take(self, sentences: Sentences) -> Iterator[Sentence | Lane | None]:
        """The sentences that `speak` will be given."""

    def speak(self, sentence: Sentence) -> Steps:
        """It yields nothing for one that has no sound."""

    def finish(self) -> None: ...


class Pipeline:
    """Without `text`, it is fed through the job."""

    def __init__(
        self,
        job: Job,
        options: SynthesisOptions,
        text: str | Sequence[Sentence] | None,
        speaker: SentenceSpeaker,
    ) -> None:
        self._job = job
        self._options = options
        self._text = text
        self._speaker = speaker
        self._has_spoken = self._has_break = False
        self._pause_s = 0.0  # owed before the next sound

    def steps(self) -> Steps:
        index = 0
        for item in self._speaker.take(self._sentences()):
            if not isinstance(item, Sentence):
                yield item or self._job.wait_for_text()
                continue
            if index >= self._options.skip_sentences:
                try:
                    yield from self._speak(index, item)
                except Error as error:
                    self._note_failure(index, item, error)
                yield Lane.TEXT
            index += 1
        self._speaker.finish()
        asks_for_silence = self._has_break and not self._job.unspoken
        if not (self._has_spoken or asks_for_silence or self._options.skip_sentences):
            lacking = (each.error for each in self._job.unspoken if isinstance(each.error, VoiceError))
            raise self._job.fault or next(lacking, _nothing_to_say("The text"))

    def _sentences(self) -> Sentences:
        if not isinstance(self._text, str | None):
            yield from self._text
            return
        splitter = SentenceSplitter(eager=self._options.eager)
        for fragment in (
            iter(self._job.next_fragment, None) if self._text is None else filter(None, [self._text])
        ):
            yield from splitter.feed(fragment) if fragment else [None]
        yield from splitter.finish()

    def _speak(self, index: int, sentence: Sentence) -> Steps:
        spoke, omitted = False, len(self._job.unpronounced)
        if sentence.pause_before_s is not None:
            self._pause_s, self._has_break = sentence.pause_before_s, True
        for item in self._speaker.speak(sentence):
            yield from self._pause(index, sentence)  # it plays while the sentence is being made
            if isinstance(item, Chunk):
                spoke = self._has_spoken = True
                item = dataclasses.replace(item, sentence_index=index, sentence=sentence)
            yield item
        if sentence.pause_before_s is not None:
            yield from self._pause(index, sentence)
        if spoke:
            self._pause_s = PAUSE_S[sentence.boundary] / self._options.speed_of(sentence)
        elif any(map(str.isalpha, "".join(self._job.unpronounced[omitted:]))):  # words, not an ornament
            self._job.unspoken.append(Unspoken(index, sentence, _nothing_to_say("It"), is_fault=False))

    def _pause(self, index: int, sentence: Sentence) -> Steps:
        seconds, self._pause_s, rate = self._pause_s, 0.0, self._speaker.sample_rate
        if len(samples := silence(seconds, rate)):
            yield Chunk(samples, rate, index, sentence, is_pause=True)

    def _note_failure(self, index: int, sentence: Sentence, error: Error) -> None:
        job, is_fault = self._job, not (isinstance(error, VoiceError) and self._options.partial)
        if is_fault and (isinstance(error, AbortedError) or not self._options.keep_going):
            raise error
        if not is_fault:
            job.note([sentence.text], [str(error)])
        job.unspoken.append(Unspoken(index, sentence, error, is_fault))
        if not self._has_spoken and sum(each.is_fault for each in job.unspoken) >= _HOPELESS_AFTER:
            raise job.fault or error


def _nothing_to_say(what: str) -> InputError:
    return InputError(f"{what} has nothing that can be pronounced. Give some words.", reason="nothing_to_say")
