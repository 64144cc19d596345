"""Renders one part of a sentence with its engine, piece by piece and window by window."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from edge_tts.audio.samples import Samples, silence
from edge_tts.errors import AbortedError, ModelError
from edge_tts.families.engine import Utterance
from edge_tts.families.voice import Voice
from edge_tts.profile.types import Profile
from edge_tts.synthesis.engine_pool import Begin, EnginePool
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.profiles import Profiles
from edge_tts.synthesis.reading import Part
from edge_tts.synthesis.scheduler import Lane
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.synthesis.types import TimedWord, Urgency
from edge_tts.text.pieces import split_phonemes
from edge_tts.text.types import Boundary, Phonemes

PAUSE_S: dict[Boundary, float] = {"word": 0.03, "clause": 0.15, "sentence": 0.32, "paragraph": 0.65}
_UNKNOWN_REST_S = 0.25


@dataclass(frozen=True)
class Window:
    """Audio at the voice's own rate and level."""

    samples: Samples
    remaining_s: float = 0.0
    is_pause: bool = False
    cached: bool = False
    words: tuple[TimedWord, ...] = ()


class Renderer:
    def __init__(self, pool: EnginePool, profiles: Profiles, selector: VoiceSelector) -> None:
        self._pool = pool
        self.profiles = profiles
        self._selector = selector

    def profile(self, voice: Voice, exact: bool) -> Profile:
        if exact and self._pool.fits(voice.model, best := self.profiles.exact(voice.model)):
            return best
        return self.profiles.live(voice.model)

    def render(
        self, job: Job, part: Part, profile: Profile, speed: float, hurry: bool = False
    ) -> Iterator[Window | Lane]:
        """With `hurry`, a long sentence is cut at its first clause to be heard sooner."""
        voice = part.voice
        begin = yield from self._engine(voice, profile)
        first_limit = profile.first_chunk_symbols if hurry else None
        before: Phonemes | None = None
        for piece in split_phonemes(part.phonemes, profile.chunk_symbols, first_limit, voice.alphabet):
            if before is not None:
                yield Window(
                    silence(PAUSE_S[before.boundary] / speed, voice.model.sample_rate), is_pause=True
                )
            before = piece
            while True:
                job.own_real_time_factor = self.profiles.real_time_factor(voice.model, profile)
                try:
                    yield from self._render_piece(job, begin, Part(voice, piece), profile, speed)
                    break
                except AbortedError:
                    if job.cancelled:
                        raise
                finally:
                    job.restartable = False

    def _engine(self, voice: Voice, profile: Profile) -> Generator[Lane, None, Begin]:
        if voice.model.is_remote:
            return voice.model.family.load(voice.model, profile).begin
        if begin := self._pool.loaded(voice.model, profile):
            return begin
        yield Lane.WAIT
        try:
            return self._pool.load(voice.model, profile)
        except ModelError:
            self._selector.store.voice(voice.name, reread=True)  # names a file that has rotted unnoticed
            raise

    def _render_piece(
        self, job: Job, begin: Begin, piece: Part, profile: Profile, speed: float
    ) -> Iterator[Window | Lane]:
        model = piece.voice.model
        lane = Lane.WAIT if model.is_remote else Lane.CORES
        job.restartable = True
        yield lane
        started = time.perf_counter()
        utterance = begin(piece.phonemes.symbols, piece.voice, speed, job.abort)
        words = _timed_words(piece.phonemes, utterance, model.sample_rate)
        # Idle work may be aborted at any window, so it hands a piece over only when it is whole.
        withheld: list[Window] | None = [] if job.urgency is Urgency.IDLE else None
        work_s, done = 0.0, 0
        for samples in utterance.windows:
            if not np.isfinite(samples).all():
                raise ModelError(
                    f"{model.name} produced invalid audio. Run `edgetts doctor` to check its files."
                )
            work_s += time.perf_counter() - started
            if not len(samples):  # more urgent work may come between two steps, and none looks stuck
                job.note_progress()
                yield lane
                started = time.perf_counter()
                continue
            done += len(samples)
            remaining_s = max(0, utterance.length - done) / model.sample_rate
            if model.is_remote:  # its length is a guess, and 0 would mark the end of the clause
                remaining_s = max(remaining_s, _UNKNOWN_REST_S)
            window = Window(samples, remaining_s, words=words)
            words = ()
            if withheld is None:
                job.restartable = False
                yield window
            else:
                withheld.append(window)
                yield lane
            started = time.perf_counter()
        job.restartable = False
        self.profiles.record(model, profile, work_s, done / model.sample_rate)
        yield from withheld or ()


def _timed_words(piece: Phonemes, utterance: Utterance, sample_rate: int) -> tuple[TimedWord, ...]:
    if utterance.symbol_edges is None:
        return ()
    seconds = (np.clip(utterance.symbol_edges, 0, utterance.length) / sample_rate).tolist()
    return tuple(TimedWord(word.text, seconds[word.start], seconds[word.end]) for word in piece.words)
