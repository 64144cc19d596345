"""The runtime: what every command and front end synthesises through. It is thread-safe."""

import atexit
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from edge_tts.config import Config
from edge_tts.errors import ConfigError, Error, InputError
from edge_tts.models.voice import Voice, VoiceInfo
from edge_tts.profile import board
from edge_tts.profile.data import assumptions
from edge_tts.profile.types import Profile
from edge_tts.request import Request, language_of
from edge_tts.synthesis.cache import PhraseCache
from edge_tts.synthesis.casting import Casting
from edge_tts.synthesis.engine_pool import EnginePool
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.levels import Levels
from edge_tts.synthesis.narration import Narration, Studio
from edge_tts.synthesis.phrase_lists import configured_phrases
from edge_tts.synthesis.profiles import Profiles
from edge_tts.synthesis.reading import Reader
from edge_tts.synthesis.rendering import Renderer
from edge_tts.synthesis.sample_texts import level_texts, warming_text
from edge_tts.synthesis.scheduler import Scheduler
from edge_tts.synthesis.types import Speech, Urgency
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.sentences import split_sentences
from edge_tts.text.types import Sentence
from hwprobe import Hardware, probe

if TYPE_CHECKING:
    from edge_tts.engines.upstream import Upstreams

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stats:
    real_time_factor: float
    cache_hits: int
    cache_misses: int
    loaded_models: tuple[str, ...]
    step_age_s: float


class Runtime:
    def __init__(self, config: Config, workers: int = 1, hardware: Hardware | None = None) -> None:
        self.hardware = hardware or probe()
        board.require_64_bit(self.hardware)
        self.config = config
        self.phrase_problems: list[str] = []  # as of the last reading of the lists
        self._pool = EnginePool(board.memory_budget_mb(self.hardware, config.models.memory_mb))
        self._studio = self._build(config, PhraseCache(config.cache, config.state.dir))
        cpus = board.cpus_for(self.hardware, (config.profile.threads or 1) * workers)
        self._scheduler = Scheduler(workers, cpus)
        self._pinning: threading.Event | None = None  # set to end the current pass over the phrase lists
        self._one_pass = threading.Lock()
        self._closed = False
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        self._scheduler.close()
        self._studio.cache.close()
        if self.casting.upstreams is not None:
            self.casting.upstreams.close()
        self._pool.close()

    @property
    def casting(self) -> Casting:
        return self._studio.casting

    @property
    def profiles(self) -> Profiles:
        return self._studio.renderer.profiles

    def check(self, request: Request) -> None:
        self.casting.check(request.voice, request.text, language_of(request.lang))

    def start(self, speech: Speech, text: str | Sequence[Sentence] | None = None) -> Job:
        """Without `text`, the job takes it through `feed` and `end`."""
        return self._start(self._studio, speech, text)

    def voices(self) -> list[VoiceInfo]:
        return self.casting.voices()

    def default_voice(self, lang: str | None = None) -> str:
        return self._voice(Speech(lang=lang)).name

    def set_default_voice(self, name: str) -> None:
        """Blocks until the voice is warm; requests use the old one meanwhile."""
        self._warm_voice(self._studio, self.casting.named(name))
        self.casting.chosen_default = name
        self._settle()

    def profile_of(self, voice_name: str | None = None) -> Profile:
        return self.profiles.live(self._voice(Speech(voice_name)).model)

    def sample_rate(self, speech: Speech) -> int:
        return self._voice(speech).model.sample_rate

    def stats(self) -> Stats:
        cache = self._studio.cache
        age_s = self._scheduler.step_age_s()
        return Stats(
            self.profiles.latest_real_time_factor, cache.hits, cache.misses, self._pool.names(), age_s
        )

    def explain(self, text: str, speech: Speech) -> list[dict[str, Any]]:
        """Each stage of reading, per sentence."""
        reader = Reader(self.casting, self._studio.lexicon, speech, text)
        readings = [(each, reader.read(each)) for each in split_sentences(text)]
        return [
            {
                "text": sentence.text,
                "spoken": reading.spoken.text,
                "spans": [{"text": span.text, "lang": span.lang} for span in reading.spoken.spans],
                "parts": [
                    {"voice": p.voice.name, "phonemes": "".join(p.phonemes.symbols)} for p in reading.parts
                ],
                "unpronounced": list(reading.unpronounced),
                **reading.spoken.account(),
            }
            for sentence, reading in readings
        ]

    def warm(self) -> None:
        """Load the configured voices, and run each once."""
        self._warm(self._studio)
        self._settle()

    def reconfigure(self, config: Config) -> None:
        """Switch to `config` once its voices are warm; if it is unusable, raise and change nothing."""
        old = self._studio
        same_cache = (config.cache, config.state) == (self.config.cache, self.config.state)
        studio = self._build(config, old.cache if same_cache else PhraseCache(config.cache, config.state.dir))
        studio.renderer.profiles.throttled = self.profiles.throttled
        try:
            for problem in configured_phrases(config.cache, ())[1]:
                raise ConfigError(problem)
            self._warm(studio)
            self.config, self._studio, studio = config, studio, old
        finally:
            if studio.casting.upstreams is not None:
                studio.casting.upstreams.close()
            if not same_cache:
                studio.cache.close()
        self._pool.budget_mb = self.profiles.budget_mb
        self._settle()

    def set_throttled(self, throttled: bool) -> None:
        """Move to the variants that suit a slowed board, or back, once they are loaded."""

        def switch() -> None:
            self._load_residents(throttled)
            self.profiles.throttled = throttled
            self._settle(repin=False)

        _in_background("Adapting to the board's speed", switch)

    def warm_phrases(self) -> None:
        """Pin the phrase lists, rendering what is missing whenever the cores are idle."""
        if self._pinning is not None:
            self._pinning.set()
        outdated = self._pinning = threading.Event()
        _in_background("Rendering the phrase lists", lambda: self._pin_listed(outdated))

    def listed_phrases(self, voice_name: str | None = None) -> list[str]:
        """The user's phrases, and the built-in ones in each language that this site is set up to speak."""
        voices = [self.casting.named(voice_name)] if voice_name else self.casting.residents()
        languages = [voice.languages[0] for voice in voices]
        if not voice_name and self.casting.chosen_default is None:
            languages += [each for each in assumptions().preferred_voices if self.casting.has_voice_for(each)]
        phrases, self.phrase_problems = configured_phrases(self.config.cache, dict.fromkeys(languages))
        for problem in self.phrase_problems:
            _log.error("%s", problem)
        return phrases

    def pin(self, phrase: str, urgency: Urgency = Urgency.FILE, voice: str | None = None) -> None:
        _finish(self.start(Speech(voice, urgency=urgency, exact=True, pin=True), phrase))

    def keep_pins(self) -> None:
        """What this runtime has pinned stays so, though no configured list holds it."""
        self._studio.cache.keep_pins()

    def _pin_listed(self, outdated: threading.Event) -> None:
        with self._one_pass:
            cache = self._studio.cache
            cache.begin_pinning()
            try:
                for phrase in self.listed_phrases() if self.config.cache.disk_mb else ():
                    try:
                        self.pin(phrase, Urgency.IDLE)
                    except InputError as error:
                        _log.warning("A listed phrase was not rendered: %s", error)
                    if outdated.is_set() or self._closed:
                        return
                if not self.phrase_problems:  # a slip in a list must not cost what it held
                    cache.release_stale_pins()
            finally:
                if not self._closed:
                    self._settle(repin=False)
                    self._load_residents(self.profiles.throttled)  # a phrase's voice may have displaced one

    def _load_residents(self, throttled: bool) -> None:
        for voice in self.casting.local_residents():
            self._pool.load(voice.model, self.profiles.live(voice.model, throttled))

    def _build(self, config: Config, cache: PhraseCache) -> Studio:
        profiles = Profiles(config, self.hardware)
        casting = Casting(config, profiles, _upstreams(config))
        lexicon = Lexicon(config.lexicon_path)
        return Studio(
            casting, lexicon, Renderer(self._pool, profiles, casting), cache, Levels(config.state.dir)
        )

    def _start(self, studio: Studio, speech: Speech, text: str | Sequence[Sentence] | None) -> Job:
        if self._closed:
            raise Error("The synthesizer is closed. Create a new one.", reason="closed")
        job = Job(self._scheduler, speech.urgency, lambda job: Narration(studio, job, speech, text).steps())
        self._scheduler.add(job)
        return job

    def _voice(self, speech: Speech) -> Voice:
        if speech.voice:
            return self.casting.named(speech.voice, speech.offload)
        language = language_of(speech.lang)
        return (self.casting.for_language(language) if language else self.casting.default())[0]

    def _warm(self, studio: Studio) -> None:
        for voice in studio.casting.local_residents():
            self._warm_voice(studio, voice)

    def _warm_voice(self, studio: Studio, voice: Voice) -> None:
        if voice.model.family != "upstream":
            text = warming_text(voice) if studio.levels.knows(voice) else " ".join(level_texts(voice))
            _finish(self._start(studio, Speech(voice.name, cache=False, offload=False), text))

    def _settle(self, repin: bool = True) -> None:
        """After a change of voices: drop superseded variants, and pin the new voices' phrases."""
        profiles = self.profiles
        self._pool.set_resident((v.model, profiles.live(v.model)) for v in self.casting.local_residents())
        self._pool.unload_others(keep=lambda model, variant: variant == profiles.live(model).variant.name)
        if repin and self._pinning is not None:
            self.warm_phrases()


def _upstreams(config: Config) -> "Upstreams | None":
    if not config.offload.upstreams:
        return None
    from edge_tts.engines.upstream import Upstreams

    return Upstreams(config.offload.addresses(), config.offload.timeout_s)


def _finish(job: Job) -> None:
    try:
        for _ in job:
            pass
    finally:
        job.cancel()


def _in_background(what: str, work: Callable[[], None]) -> None:
    def guarded() -> None:
        try:
            work()
        except Error as error:
            if error.reason != "closed":
                _log.warning("%s failed: %s", what, error)

    threading.Thread(target=guarded, name="upkeep", daemon=True).start()
