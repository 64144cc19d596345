"""Speaks a line with the speaker, pace, silences and volume that the flags ask for."""

import argparse
import dataclasses
import logging
from collections.abc import Iterator

import numpy as np

from edge_tts.audio.limiter import Limiter
from edge_tts.audio.samples import silence
from edge_tts.cli.piper.lines import Line
from edge_tts.cli.say.sinks import without_clicks
from edge_tts.errors import InputError, VoiceError
from edge_tts.families.piper.overrides import phonemes_as_ssml, speed_for, with_speaker
from edge_tts.families.voice import Voice
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.levels import level_texts
from edge_tts.synthesis.rendering import PAUSE_S
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import Chunk, SynthesisOptions, Urgency

log = logging.getLogger(__name__)


class Speech:
    def __init__(self, runtime: Runtime, voice: Voice, args: argparse.Namespace, is_live: bool) -> None:
        self._runtime = runtime
        self._voice = runtime.selector.named(with_speaker(voice, args.speaker), offload=False)
        self._rate = voice.model.sample_rate
        self._silence_s, self._volume = args.sentence_silence, np.float32(args.volume)
        self._options = SynthesisOptions(
            self._voice.name,
            speed=speed_for(voice, args.length_scale),
            urgency=Urgency.LIVE if is_live else Urgency.FILE,
            exact=not is_live and runtime.config.profile.wants_exact,
            cache=False,  # people run piper again to get another take
            offload=False,
            even_loudness=not args.no_normalize,
            sample_rate=self._rate,
        )

    def warm(self) -> None:
        for _ in self.chunks(self.start(Line(level_texts(self._voice)[0]))):
            pass

    def start(self, line: Line) -> Job:
        name = with_speaker(self._voice, line.speaker)
        try:
            self._runtime.selector.named(name, offload=False)
        except VoiceError as error:  # its sender waits for a file, and has more lines
            log.warning("%s", error)
            name = self._voice.name
        return self._runtime.start(
            dataclasses.replace(self._options, voice=name), phonemes_as_ssml(line.text)
        )

    def chunks(self, job: Job) -> Iterator[Chunk]:
        limiter = Limiter(self._rate)
        for chunk in without_clicks(self._with_silences(job)):
            samples = chunk.samples * self._volume
            if self._volume > 1:
                samples = limiter.process(samples, last=chunk.is_pause)
            if len(samples):
                yield dataclasses.replace(chunk, samples=samples)

    def _with_silences(self, job: Job) -> Iterator[Chunk]:
        latest = None
        try:
            for chunk in job:
                if latest not in (None, chunk.sentence_index) and self._silence_s:
                    yield self._pause(self._silence_s)
                latest = chunk.sentence_index
                yield chunk
        except InputError as error:  # a line without words still gets its file
            if error.reason not in ("nothing_to_say", "no_voice"):
                raise
            log.warning("%s", error)
        # Speech is trimmed here, so without this the next line would run into it.
        yield self._pause(PAUSE_S["clause"] / self._options.speed + self._silence_s)

    def _pause(self, seconds: float) -> Chunk:
        return Chunk(silence(max(seconds, 1 / self._rate), self._rate), self._rate, is_pause=True)
