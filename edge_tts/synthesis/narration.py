"""The steps of a job: sentences, the cache or an engine, pauses, then one level and sample rate."""

import dataclasses
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from edge_tts.audio.leveller import Leveller
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import AbortedError, Error, InputError, UpstreamError, VoiceError
from edge_tts.models.voice import Voice
from edge_tts.request import MAX_SPEED, MIN_SPEED
from edge_tts.synthesis.cache import PhraseCache, phrase_key
from edge_tts.synthesis.cache_disk import Recording
from edge_tts.synthesis.casting import Casting
from edge_tts.synthesis.job import Job, Steps
from edge_tts.synthesis.levels import Levels
from edge_tts.synthesis.reading import Part, Reader, Reading
from edge_tts.synthesis.rendering import PAUSE_S, Renderer, Window
from edge_tts.synthesis.sample_texts import level_texts
from edge_tts.synthesis.scheduler import Lane
from edge_tts.synthesis.types import Chunk, Speech, Urgency
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.sentences import SentenceSplitter
from edge_tts.text.types import Boundary, Sentence

_log = logging.getLogger(__name__)

_LEVEL_FROM_S = (1.0, 10.0)  # the least and the most speech


@dataclass(frozen=True)
class Studio:
    """What a job works with. A reload makes a new one; jobs under way keep theirs."""

    casting: Casting
    lexicon: Lexicon | None
    renderer: Renderer
    cache: PhraseCache
    levels: Levels


class Narration:
    def __init__(
        self, studio: Studio, job: Job, speech: Speech, text: str | Sequence[Sentence] | None
    ) -> None:
        self._studio = studio
        self._job = job
        self._speech = speech
        self._text = text
        self._reader = Reader(studio.casting, studio.lexicon, speech, text if isinstance(text, str) else "")
        self._sample_rate = 0  # the first voice's
        self._has_spoken = False
        self._heard: dict[Voice, list[Samples]] = {}  # of voices whose level is not known yet
        self._pause_s = 0.0  # owed before the next sound
        self._index, self._sentence = 0, Sentence("")

    def steps(self) -> Steps:
        count, lacking = 0, None
        for item in self._sentences():
            if isinstance(item, Lane):
                yield item
                continue
            self._index, self._sentence, count = count, item, count + 1
            if self._index < self._speech.skip_sentences:
                continue
            try:
                yield from self._speak_or_fall_back()
            except Error as error:
                if isinstance(error, VoiceError) and self._speech.partial:
                    lacking = lacking or error
                    self._job.unpronounced.append(item.text)
                    self._warn([str(error)])
                elif self._speech.keep_going and not isinstance(error, AbortedError):
                    self._job.failures.append((item, error))
                else:
                    raise
            yield Lane.TEXT
        self._learn_levels()
        if not (self._has_spoken or self._speech.skip_sentences or self._job.failures):
            raise lacking or InputError(
                "The text has nothing that can be pronounced. Give some words.", reason="nothing_to_say"
            )

    def _warn(self, warnings: Iterable[str]) -> None:
        self._job.warnings.extend(each for each in warnings if each not in self._job.warnings)

    def _sentences(self) -> Iterator[Sentence | Lane]:
        if not isinstance(self._text, str | None):
            yield from self._text
            return
        splitter = SentenceSplitter()
        for fragment in iter(self._job.next_fragment, None) if self._text is None else [self._text]:
            if not fragment:
                yield Lane.TEXT
            yield from splitter.feed(fragment)
        yield from splitter.finish()

    def _speak_or_fall_back(self) -> Steps:
        try:
            yield from self._speak()
        except UpstreamError as failure:
            _log.info("%s A local voice speaks instead.", failure)
            self._job.fell_back = True
            self._pause_s = PAUSE_S["sentence"] if self._has_spoken else 0.0
            asked = self._speech
            yield Lane.TEXT
            # The board's own voice keeps up; after it comes the one that was asked for, then any.
            lang = asked.lang or self._reader.foreign_language()
            for voice, language in ((None, lang), (asked.voice, asked.lang), (None, asked.lang)):
                self._speech = dataclasses.replace(asked, voice=voice, lang=language, offload=False)
                self._reader.stop_offloading(self._speech)
                try:
                    self._reader.read(self._sentence)
                except VoiceError:
                    continue
                yield from self._speak()
                return
            raise

    def _speak(self) -> Steps:
        sentence = self._sentence
        reading = self._reader.read(sentence)
        self._job.unpronounced.extend(reading.unpronounced)
        self._warn(reading.warnings)
        self._sample_rate = self._sample_rate or reading.lead.model.sample_rate
        speed = min(max(self._speech.speed * sentence.rate, MIN_SPEED), MAX_SPEED)
        if sentence.pause_before_s is not None:
            self._pause_s = sentence.pause_before_s
            self._has_spoken = True
            yield from self._pause()
        for part in reading.parts:
            yield from self._pause()
            yield from self._speak_part(part, reading, speed)
            if part.voice.model.family == "upstream" and (upstreams := self._studio.casting.upstreams):
                self._warn(upstreams.not_honoured(part.phonemes.symbols, part.voice, speed))
            last = part is reading.parts[-1]
            self._pause_s = PAUSE_S[sentence.boundary if last else _join_of(part)] / speed

    def _pause(self) -> Steps:
        samples, self._pause_s = silence(self._pause_s, self._sample_rate), 0.0
        if len(samples):
            yield Chunk(samples, self._sample_rate, self._index, self._sentence, is_pause=True)

    def _speak_part(self, part: Part, reading: Reading, speed: float) -> Steps:
        voice, levels, rate = part.voice, self._studio.levels, part.voice.model.sample_rate
        leveller, gain = Leveller(rate, levels.of(voice)) if self._speech.even_loudness else None, 1.0
        if leveller is None and voice != reading.lead:
            yield from self._measure_level(voice)
            yield from self._measure_level(reading.lead)
            gain = levels.gain(voice) / levels.gain(reading.lead)
        resampler = Resampler(rate, self._sample_rate)

        def shaped(window: Window, cached: bool) -> Steps:
            samples = (
                leveller.process(window.samples, window.remaining_s)
                if leveller
                else window.samples * np.float32(gain)
            )
            if len(samples := resampler.process(samples, last=window.remaining_s == 0)):
                yield self._chunk(dataclasses.replace(window, samples=samples), cached)

        for item, cached in self._windows(part, speed):
            if isinstance(item, Lane):
                yield item
            else:
                self._listen(voice, item.samples)
                yield from shaped(item, cached)
        yield from shaped(Window(np.zeros(0, np.float32)), cached=False)
        self._has_spoken = True

    def _listen(self, voice: Voice, samples: Samples) -> None:
        """A new voice's level is learnt from what it says anyway, so that nobody waits for a measurement."""
        if not self._studio.levels.knows(voice):
            heard = self._heard.setdefault(voice, [])
            if sum(map(len, heard)) < _LEVEL_FROM_S[1] * voice.model.sample_rate:
                heard.append(samples)

    def _learn_levels(self) -> None:
        for voice, heard in self._heard.items():
            is_enough = sum(map(len, heard)) >= _LEVEL_FROM_S[0] * voice.model.sample_rate
            if is_enough and not self._studio.levels.knows(voice):
                self._studio.levels.learn(voice, np.concatenate(heard))

    def _chunk(self, window: Window, cached: bool) -> Chunk:
        self._has_spoken = True
        words = window.words if self._speech.timed_words else ()
        place = self._sample_rate, self._index, self._sentence
        return Chunk(window.samples, *place, window.remaining_s, window.is_pause, cached, words)

    def _windows(self, part: Part, speed: float) -> Iterator[tuple[Window | Lane, bool]]:
        """The part's audio, each window with whether it came from the cache."""
        speech, studio, voice = self._speech, self._studio, part.voice
        profile = studio.renderer.profile(voice, speech.exact)
        key, distance_db = phrase_key(voice, part.phonemes.symbols, speed), profile.variant.distance_db
        if speech.pin:
            if studio.cache.pin(key, distance_db):
                return
        elif speech.cache and not speech.timed_words and (recording := studio.cache.get(key, distance_db)):
            yield Window(recording.samples()), True
            return
        hurry = not (self._has_spoken or speech.exact) and self._job.urgency <= Urgency.LIVE
        rendered: list[Samples] = []
        for item in studio.renderer.render(self._job, part, profile, speed, hurry):
            if isinstance(item, Window):
                rendered.append(item.samples)
            yield item, False
        if not rendered or not len(samples := np.concatenate(rendered)):
            return
        if speech.pin:
            yield Lane.WAIT, False
            studio.cache.pin(key, distance_db, Recording.of(samples, voice.model.sample_rate, distance_db))
        elif speech.cache:
            studio.cache.put(key, Recording.of(samples, voice.model.sample_rate, distance_db))

    def _measure_level(self, voice: Voice) -> Iterator[Lane]:
        studio = self._studio
        if studio.levels.knows(voice) or voice.model.family == "upstream":
            return
        reader = Reader(studio.casting, None, Speech(voice.name, offload=False))
        rendered = [np.zeros(0, np.float32)]
        for part in (part for text in level_texts(voice) for part in reader.read(Sentence(text)).parts):
            for item in studio.renderer.render(self._job, part, studio.renderer.profile(voice, False), 1.0):
                if isinstance(item, Window):
                    rendered.append(item.samples)
                yield item if isinstance(item, Lane) else Lane.CORES
        studio.levels.learn(voice, np.concatenate(rendered))


def _join_of(part: Part) -> Boundary:
    """Where one voice hands over to another inside a sentence, only punctuation makes a pause."""
    ending = "".join(part.phonemes.symbols).rstrip()[-1:]
    return "clause" if ending in ",;:.!?…—，；：。！？、" else "word"
