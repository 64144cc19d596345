"""The runtime: what every command and front end synthesises through. It is thread-safe."""

import atexit
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from edge_tts.config import Config
from edge_tts.errors import ConfigError, Error, InputError
from edge_tts.families.voice import Voice, VoiceInfo
from edge_tts.profile import board
from edge_tts.profile.data import assumptions
from edge_tts.profile.types import Profile
from edge_tts.request import language_of
from edge_tts.synthesis.cache.lists import configured_phrases
from edge_tts.synthesis.cache.phrases import PhraseCache
from edge_tts.synthesis.engine_pool import EnginePool
from edge_tts.synthesis.job import Job, Steps
from edge_tts.synthesis.levels import Levels, level_texts
from edge_tts.synthesis.pipeline import Pipeline, SentenceSpeaker
from edge_tts.synthesis.profiles import Profiles
from edge_tts.synthesis.reading import Reader
from edge_tts.synthesis.rendering import Renderer
from edge_tts.synthesis.scheduler import Scheduler
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.synthesis.sentence import Resources, SentenceSynthesis
from edge_tts.synthesis.types import SynthesisOptions, Urgency
from edge_tts.synthesis.workers import Workers
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.sentences import split_sentences
from edge_tts.text.types import Sentence
from hwprobe import Hardware, probe

if TYPE_CHECKING:
    from edge_tts.families.remote.family import Upstreams

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stats:
    real_time_factor: float
    cache_hits: int
    cache_misses: int
    step_age_s: float


class Runtime:
    def __init__(self, config: Config, workers: int = 1, hardware: Hardware | None = None) -> None:
        self.hardware = hardware or probe()
        board.require_64_bit(self.hardware)
        self.config = config
        self.is_hot = False  # the board is slowing itself down
        self.phrase_problems: list[str] = []  # as of the last reading of the lists
        self._pool = EnginePool(board.memory_budget_mb(self.hardware, config.models.memory_mb))
        self._resources = self._build(config, PhraseCache(config.cache, config.state.dir))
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
        self._resources.cache.close()
        if self.selector.upstreams is not None:
            self.selector.upstreams.close()
        self._pool.close()

    @property
    def selector(self) -> VoiceSelector:
        return self._resources.selector

    @property
    def profiles(self) -> Profiles:
        return self._resources.renderer.profiles

    def start(self, options: SynthesisOptions, text: str | Sequence[Sentence] | None = None) -> Job:
        """Without `text`, the job takes it through `feed` and `end`."""
        return self._start(self._resources, options, text)

    def voices(self) -> list[VoiceInfo]:
        return self.selector.voices()

    def default_voice(self, lang: str | None = None) -> str:
        return self._voice(SynthesisOptions(lang=lang)).name

    def set_default_voice(self, name: str) -> None:
        """Blocks until the voice is warm; requests use the old one meanwhile."""
        self._warm_voice(self._resources, self.selector.named(name))
        self.selector.chosen_default = name
        self._settle()

    def profile_of(self, voice_name: str | None = None) -> Profile:
        return self.profiles.live(self._voice(SynthesisOptions(voice_name)).model)

    def sample_rate(self, options: SynthesisOptions) -> int:
        return self._voice(options).model.sample_rate

    def stats(self) -> Stats:
        cache = self._resources.cache
        age_s = self._scheduler.step_age_s()
        return Stats(self.profiles.latest_real_time_factor, cache.hits, cache.misses, age_s)

    def explain(self, text: str, options: SynthesisOptions) -> list[dict[str, Any]]:
        """Each stage of reading, per sentence."""
        reader = Reader(self.selector, self._resources.lexicon, options, text)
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
        self._warm(self._resources)
        self._settle()

    def reconfigure(self, config: Config) -> None:
        """Switch to `config` once its voices are warm; if it is unusable, raise and change nothing."""
        old = self._resources
        same_cache = (config.cache, config.state) == (self.config.cache, self.config.state)
        resources = self._build(
            config, old.cache if same_cache else PhraseCache(config.cache, config.state.dir)
        )
        resources.renderer.profiles.throttled = self.profiles.throttled
        try:
            for problem in configured_phrases(config.cache, ())[1]:
                raise ConfigError(problem)
            self._warm(resources)
            self.config, self._resources, resources = config, resources, old
        finally:
            if resources.selector.upstreams is not None:
                resources.selector.upstreams.close()
            if not same_cache:
                resources.cache.close()
        self._pool.budget_mb = self.profiles.budget_mb
        self._settle()

    def set_throttled(self, throttled: bool) -> None:
        """Move to the variants that suit a slowed board, or back, once they are loaded."""
        self.is_hot = throttled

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
        voices = [self.selector.named(voice_name)] if voice_name else self.selector.residents()
        languages = [voice.languages[0] for voice in voices]
        if not voice_name and self.selector.chosen_default is None:
            languages += [
                each for each in assumptions().preferred_voices if self.selector.has_voice_for(each)
            ]
        phrases, self.phrase_problems = configured_phrases(self.config.cache, dict.fromkeys(languages))
        for problem in self.phrase_problems:
            _log.error("%s", problem)
        return phrases

    def pin(self, phrase: str, urgency: Urgency = Urgency.FILE, voice: str | None = None) -> None:
        _finish(self.start(SynthesisOptions(voice, urgency=urgency, exact=True, pin=True), phrase))

    def keep_pins(self) -> None:
        """What this runtime has pinned stays so, though no configured list holds it."""
        self._resources.cache.keep_pins()

    def _pin_listed(self, outdated: threading.Event) -> None:
        with self._one_pass:
            cache = self._resources.cache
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
        for voice in self.selector.local_residents():
            self._pool.load(voice.model, self.profiles.live(voice.model, throttled))

    def _build(self, config: Config, cache: PhraseCache) -> Resources:
        profiles = Profiles(config, self.hardware)
        selector = VoiceSelector(config, profiles, _upstreams(config))
        lexicon = Lexicon(config.lexicon_path)
        return Resources(
            selector, lexicon, Renderer(self._pool, profiles, selector), cache, Levels(config.state.dir)
        )

    def _start(
        self, resources: Resources, options: SynthesisOptions, text: str | Sequence[Sentence] | None
    ) -> Job:
        if self._closed:
            raise Error("The synthesizer is closed. Create a new one.", reason="closed")

        def steps(job: Job) -> Steps:
            speaker: SentenceSpeaker
            if options.workers:
                speaker = Workers(self.start, job, options, self.sample_rate(options))
            else:
                speaker = SentenceSynthesis(resources, job, options, text if isinstance(text, str) else "")
            return Pipeline(job, options, text, speaker).steps()

        job = Job(self._scheduler, options, steps)
        self._scheduler.add(job)
        return job

    def _voice(self, options: SynthesisOptions) -> Voice:
        if options.voice:
            return self.selector.named(options.voice, options.offload)
        language = language_of(options.lang)
        return (self.selector.for_language(language) if language else self.selector.default())[0]

    def _warm(self, resources: Resources) -> None:
        for voice in resources.selector.local_residents():
            self._warm_voice(resources, voice)

    def _warm_voice(self, resources: Resources, voice: Voice) -> None:
        if not voice.model.is_remote:
            text = " ".join(level_texts(voice)[: 1 if resources.levels.knows(voice) else None])
            _finish(self._start(resources, SynthesisOptions(voice.name, cache=False, offload=False), text))

    def _settle(self, repin: bool = True) -> None:
        """After a change of voices: drop superseded variants, and pin the new voices' phrases."""
        profiles = self.profiles
        self._pool.set_resident((v.model, profiles.live(v.model)) for v in self.selector.local_residents())
        self._pool.unload_others(keep=lambda model, variant: variant == profiles.live(model).variant.name)
        if repin and self._pinning is not None:
            self.warm_phrases()


def _upstreams(config: Config) -> "Upstreams | None":
    if not config.offload.upstreams:
        return None
    from edge_tts.families.remote.family import Upstreams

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
