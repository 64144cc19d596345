"""One sentence's audio: read it, take each part from the cache or an engine, and level it."""

import dataclasses
import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edge_tts.audio.leveller import Leveller
from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import UpstreamError, VoiceError
from edge_tts.families.voice import Voice
from edge_tts.synthesis.cache.disk import Recording
from edge_tts.synthesis.cache.phrases import PhraseCache, phrase_key
from edge_tts.synthesis.job import Job, Steps
from edge_tts.synthesis.levels import Levels, level_texts
from edge_tts.synthesis.pipeline import Sentences
from edge_tts.synthesis.reading import Part, Reader
from edge_tts.synthesis.rendering import PAUSE_S, Renderer, Window
from edge_tts.synthesis.scheduler import Lane
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.types import Boundary, Sentence

_log = logging.getLogger(__name__)

_LEVEL_FROM_S = (1.0, 10.0)  # the least and the most speech


@dataclass(frozen=True)
class Resources:
    """What a job works with. A reload makes new ones; jobs under way keep theirs."""

    selector: VoiceSelector
    lexicon: Lexicon | None
    renderer: Renderer
    cache: PhraseCache
    levels: Levels


class SentenceSynthesis:
    """Speaks the sentences of one text, in the steps of its own job."""

    def __init__(self, resources: Resources, job: Job, options: SynthesisOptions, whole_text: str) -> None:
        self.sample_rate = options.sample_rate if isinstance(options.sample_rate, int) else 0
        self._resources = resources
        self._job = job
        self._options = options
        self._reader = Reader(resources.selector, resources.lexicon, options, whole_text)
        self._chunks = 0  # that it has made
        self._heard: dict[Voice, list[Samples]] = {}  # of voices whose level is not known yet

    def take(self, sentences: Sentences) -> Sentences:
        return sentences

    def speak(self, sentence: Sentence) -> Steps:
        before = self._chunks
        try:
            yield from self._speak(sentence)
        except UpstreamError as failure:
            _log.info("%s A local voice speaks instead.", failure)
            self._job.fell_back = True
            yield Lane.TEXT
            if not self._stop_offloading(sentence):
                raise
            if self._chunks > before:
                yield self._pause(PAUSE_S["sentence"])
            yield from self._speak(sentence)

    def finish(self) -> None:
        for voice, heard in self._heard.items():
            is_enough = sum(map(len, heard)) >= _LEVEL_FROM_S[0] * voice.model.sample_rate
            if is_enough and not self._resources.levels.knows(voice):
                self._resources.levels.learn(voice, np.concatenate(heard))

    def _stop_offloading(self, sentence: Sentence) -> bool:
        """The board's own voice keeps up; after it comes the one that was asked for, then any."""
        asked = self._options
        lang = asked.lang or self._reader.foreign_language()
        for voice, language in ((None, lang), (asked.voice, asked.lang), (None, asked.lang)):
            self._options = dataclasses.replace(
                asked, voice=voice, lang=language, offload=False, selection=None
            )
            self._reader.restart(self._options)
            try:
                self._reader.read(sentence)
            except VoiceError:
                continue
            return True
        return False

    def _speak(self, sentence: Sentence) -> Steps:
        reading, speed = self._reader.read(sentence), self._options.speed_of(sentence)
        self._job.note(reading.unpronounced, reading.warnings)
        self.sample_rate = self.sample_rate or reading.lead.model.sample_rate
        for part in reading.parts:
            voice, symbols = part.voice, part.phonemes.symbols
            yield from self._speak_part(part, reading.lead, speed)
            self._job.note(warnings=voice.model.family.warnings(sentence.text, symbols, voice, speed))
            if part is not reading.parts[-1]:
                yield self._pause(PAUSE_S[_join_of(part)] / speed)

    def _pause(self, seconds: float) -> Chunk:
        return Chunk(silence(seconds, self.sample_rate), self.sample_rate, is_pause=True)

    def _speak_part(self, part: Part, lead: Voice, speed: float) -> Steps:
        voice, levels, rate = part.voice, self._resources.levels, part.voice.model.sample_rate
        leveller, gain = Leveller(rate, levels.of(voice)) if self._options.even_loudness else None, 1.0
        if leveller is None and voice != lead:
            yield from self._measure_level(voice)
            yield from self._measure_level(lead)
            gain = levels.gain(voice) / levels.gain(lead)
        if self._options.sample_rate == "own":
            self.sample_rate = rate
        resampler = Resampler(rate, self.sample_rate)

        def shaped(window: Window) -> Steps:
            samples, rest_s = window.samples, window.remaining_s
            samples = leveller.process(samples, rest_s) if leveller else samples * np.float32(gain)
            if len(samples := resampler.process(samples, last=rest_s == 0)):
                self._chunks += 1
                words = window.words if self._options.timed_words else ()
                yield Chunk(
                    samples,
                    self.sample_rate,
                    clause_remaining_s=rest_s,
                    is_pause=window.is_pause,
                    cached=window.cached,
                    words=words,
                )

        for item in self._windows(part, speed):
            if isinstance(item, Lane):
                yield item
            else:
                self._listen(voice, item.samples)
                yield from shaped(item)
        yield from shaped(Window(np.zeros(0, np.float32)))

    def _listen(self, voice: Voice, samples: Samples) -> None:
        """A new voice's level is learnt from what it says anyway, so that nobody waits for a measurement."""
        if not self._resources.levels.knows(voice):
            heard = self._heard.setdefault(voice, [])
            if sum(map(len, heard)) < _LEVEL_FROM_S[1] * voice.model.sample_rate:
                heard.append(samples)

    def _windows(self, part: Part, speed: float) -> Iterator[Window | Lane]:
        options, cache, renderer = self._options, self._resources.cache, self._resources.renderer
        profile = renderer.profile(part.voice, options.exact)
        key, distance_db = phrase_key(part.voice, part.phonemes.symbols, speed), profile.variant.distance_db
        if options.pin:
            if cache.pin(key, distance_db):
                yield Window(silence(PAUSE_S["word"], part.voice.model.sample_rate), is_pause=True)
                return
        elif options.cache and not options.timed_words and (recording := cache.get(key, distance_db)):
            yield Window(recording.samples(), cached=True)
            return
        hurry = not (self._chunks or options.exact) and self._job.urgency <= Urgency.LIVE
        rendered: list[Samples] = []
        for item in renderer.render(self._job, part, profile, speed, hurry):
            if isinstance(item, Window):
                rendered.append(item.samples)
            yield item
        if any(map(len, rendered)) and (options.pin or options.cache):
            recording = Recording.of(np.concatenate(rendered), part.voice.model.sample_rate, distance_db)
            if options.pin:
                yield Lane.WAIT
                cache.pin(key, distance_db, recording)
            else:
                cache.put(key, recording)

    def _measure_level(self, voice: Voice) -> Iterator[Lane]:
        levels, renderer = self._resources.levels, self._resources.renderer
        if levels.knows(voice) or voice.model.is_remote:
            return
        reader = Reader(self._resources.selector, None, SynthesisOptions(voice.name, offload=False))
        rendered = [np.zeros(0, np.float32)]
        for part in (part for text in level_texts(voice) for part in reader.read(Sentence(text)).parts):
            for item in renderer.render(self._job, part, renderer.profile(voice, False), 1.0):
                if isinstance(item, Window):
                    rendered.append(item.samples)
                yield item if isinstance(item, Lane) else Lane.CORES
        levels.learn(voice, np.concatenate(rendered))


def _join_of(part: Part) -> Boundary:
    """Where one voice hands over to another inside a sentence, only punctuation makes a pause."""
    ending = "".join(part.phonemes.symbols).rstrip()[-1:]
    return "clause" if ending in ",;:.!?…—，；：。！？、" else "word"
