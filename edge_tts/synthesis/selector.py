"""Decides which voice speaks: by name, by language, here or upstream."""

import dataclasses
import functools
import logging
import re
from typing import TYPE_CHECKING, NamedTuple

from edge_tts.config import Config
from edge_tts.errors import Error, VoiceError
from edge_tts.families import FAMILIES
from edge_tts.families.voice import Voice, VoiceInfo, base_name
from edge_tts.profile.data import assumptions
from edge_tts.profile.types import Profile
from edge_tts.profile.voices import Contender, choose_voice
from edge_tts.request import language_of
from edge_tts.synthesis.profiles import Profiles
from edge_tts.synthesis.types import Selection, SynthesisOptions
from edge_tts.text.languages import detect_language, is_detectable
from edge_tts.text.scripts import HAN_CHARACTER, LATIN
from edge_tts.voices import catalogue
from edge_tts.voices.store import VoiceStore

if TYPE_CHECKING:
    from edge_tts.families.remote.family import Upstreams

_log = logging.getLogger(__name__)

_CONFIGURED = "set in the config"
_LATIN_WORD = re.compile(f"[{LATIN}]{{2}}")
_KEPT = 128  # voices


class _Kind(NamedTuple):
    """All that decides a text's voice."""

    voice: str | None
    lang: str | None
    detected: str | None
    default: str | None
    languages: frozenset[str | None]


class VoiceSelector:
    def __init__(self, config: Config, profiles: Profiles, upstreams: "Upstreams | None") -> None:
        self.store = VoiceStore(config.models.dir, config.cache.dir)
        self.upstreams = upstreams
        self.chosen_default = config.voice.default
        self.by_language = config.voice.by_language
        self._profiles = profiles
        self._local = functools.lru_cache(maxsize=_KEPT)(self.store.voice)
        self._known: set[_Kind] = set()
        self._best: dict[tuple[str, tuple[str, ...]], tuple[str, str]] = {}

    def voices(self) -> list[VoiceInfo]:
        local = {info.name: info for info in self.store.installed()}
        offered = [
            dataclasses.replace(info, blendable=self._guess(name).blendable)
            for name, info in self._offered(True).items()
            if name not in local
        ]
        return [*local.values(), *offered]

    def named(self, name: str, offload: bool = True) -> Voice:
        """The local voice, unless this board cannot keep up with it and an upstream server has it."""
        offered = self._offered(offload).get(base_name(name))
        try:
            voice = self._local(name)
        except VoiceError:
            if self.upstreams is None or not offload:
                raise
            # A voice that the config relies on, or that a silent server may have, falls back instead.
            configured = name in (self.chosen_default, *self.by_language.values())
            if offered is None and not configured and self.upstreams.all_described():
                raise
            if offered is not None and not configured:
                self.upstreams.check_speaker(name, offered)
            return self.upstreams.voice(name, offered or self._guess(name))
        if self.upstreams is not None and offered is not None and not self._keeps_up(voice):
            return self.upstreams.voice(name, offered)
        needed_mb, budget_mb = self._profiles.live(voice.model).variant.memory_mb, self._profiles.budget_mb
        if needed_mb > budget_mb:
            raise VoiceError(
                f"There is too little memory: {name} needs about {needed_mb} MB of the {max(budget_mb, 0)} "
                "MB for models. Choose a smaller voice or variant, name a server in offload.upstreams, "
                "or raise models.memory_mb.",
                reason="out_of_memory",
            )
        return voice

    def default(self, offload: bool = True) -> tuple[Voice, str]:
        """The voice for text that shows no language, and why."""
        if voice := self._configured_voice(self.chosen_default, offload):
            return voice, _CONFIGURED
        try:
            return self._for_language(next(iter(self.by_language), "en"), offload)
        except VoiceError:
            if not (installed := [info for info in self.store.installed() if not info.slow]):
                raise
            return self._for_language(installed[0].languages[0], offload)

    def for_language(self, language: str, offload: bool = True) -> tuple[Voice, str]:
        default = self._configured_voice(self.chosen_default, offload)
        # Mandarin voices are meant to read English too; English ones read Mandarin with an accent.
        suits = (
            default is not None and language in default.languages and default.languages[0] in (language, "zh")
        )
        if default is not None and suits and language not in self.by_language:
            return default, _CONFIGURED
        try:
            return self._for_language(language, offload)
        except VoiceError:
            if default is None or language not in default.languages:
                raise
            return default, _CONFIGURED

    def has_voice_for(self, language: str, offload: bool = True) -> bool:
        try:
            self.for_language(language, offload)
        except VoiceError:
            return False
        return True

    def lacks_only_mandarin(self, text: str, offload: bool = True) -> bool:
        """No voice speaks Mandarin, but the text has other words to say."""
        return bool(_LATIN_WORD.search(text)) and not self.has_voice_for("zh", offload)

    def configured(self) -> list[Voice]:
        """The default voice first."""
        return [self.default()[0], *map(self.named, self.by_language.values())]

    def residents(self) -> list[Voice]:
        """The configured voices, their local stand-ins, and Mandarin where it costs no second model."""
        voices = self.configured()
        for language in dict.fromkeys(("en", "zh", *(voice.languages[0] for voice in voices))):
            try:
                voice = self.for_language(language, offload=False)[0]
            except Error:
                continue
            stands_in = any(v.model.is_remote and v.languages[0] == language for v in voices)
            if stands_in or (self.chosen_default is None and voice.model == voices[0].model):
                voices.append(voice)
        return list(dict.fromkeys(voices))

    def local_residents(self) -> list[Voice]:
        return [voice for voice in self.residents() if not voice.model.is_remote]

    def for_text(self, text: str, language: str | None, offload: bool = True) -> Voice:
        """One voice for the whole text, where one can speak it all."""
        has_han = bool(HAN_CHARACTER.search(text))
        if language is None and has_han and self.lacks_only_mandarin(text, offload):
            language, has_han = "en", False
            if not is_detectable(self.default(offload)[0].languages[0]):
                return self.default(offload)[0]
        elif language is None:
            language = detect_language(text)
            if language is None or (not has_han and not is_detectable(self.default(offload)[0].languages[0])):
                return self.default(offload)[0]
        try:
            voice = self.for_language(language, offload)[0]
        except VoiceError:
            if language != "en" or "zh" not in self.default(offload)[0].languages:
                raise
            return self.default(offload)[0]  # it spells out or reports what it cannot say
        if language == "en" and has_han and "zh" not in voice.languages and self.has_voice_for("zh", offload):
            mandarin = self.for_language("zh", offload)[0]
            return mandarin if "en" in mandarin.languages else voice
        return voice

    def knows(self, text: str, options: SynthesisOptions) -> bool:
        """Whether `select` has met its like, and so needs no disk."""
        return self._kind_of(text, options) in self._known

    def select(self, text: str, options: SynthesisOptions) -> Selection:
        """The text's voice. It may read the disk, and raises what would stop all of the text."""
        under, language, offload = (self, self.chosen_default), language_of(options.lang), options.offload
        if options.selection is not None and options.selection.under == under:
            return options.selection
        voice = (
            self.named(options.voice, offload) if options.voice else self.for_text(text, language, offload)
        )
        if language is None and voice.languages == ("en",) and HAN_CHARACTER.search(text):
            language = None if _LATIN_WORD.search(text) else "zh"
        if language is not None and language not in voice.languages:
            self.for_language(language, offload)
        kind = self._kind_of(text, options)
        if (
            kind.languages <= {None, *voice.languages}
            and self.upstreams is None
            and len(self._known) < _KEPT // 2
        ):
            self._known.add(kind)
        return Selection(voice, under)

    def _kind_of(self, text: str, options: SynthesisOptions) -> _Kind:
        detected, has_han = detect_language(text), HAN_CHARACTER.search(text)
        languages = frozenset((language_of(options.lang), detected, has_han and "zh"))
        return _Kind(options.voice, options.lang, detected, self.chosen_default, languages)

    def _configured_voice(self, name: str | None, offload: bool) -> Voice | None:
        if name is None:
            return None
        # Without its server, a voice that is configured for one gives way to the board's own.
        if not offload and self.upstreams is not None and self.named(name).model.is_remote:
            return None
        return self.named(name, offload)

    def _for_language(self, language: str, offload: bool) -> tuple[Voice, str]:
        if voice := self._configured_voice(self.by_language.get(language), offload):
            return voice, _CONFIGURED
        offered = self._offered(offload)
        key = language, tuple(offered)
        if key not in self._best:
            self._best[key] = self._choose(language, offered)
        name, why = self._best[key]
        return self.named(name, offload), why

    def _choose(self, language: str, offered: dict[str, VoiceInfo]) -> tuple[str, str]:
        speaking = [info for info in self.store.installed() if language in info.languages]
        installed = [info for info in speaking if not info.slow]
        preferred = assumptions().preferred_voices.get(language, ())
        installed.sort(key=lambda info: (info.name not in preferred, info.languages[0] != language))
        # The voices of one model all run alike, so a few stand for the rest.
        trials = [
            info
            for family in FAMILIES
            for info in [each for each in installed if each.family == family.name][
                : 2 if family.voices_share_a_model else None
            ]
        ]
        contenders, damage = [], None
        for info in trials:
            try:
                profile = self._profiles.live(self._local(info.name).model, throttled=False)
            except Error as error:
                _log.warning("%s", damage := error)
                continue
            native = info.languages[0] == language
            fits, last_resort = self._fits(profile), profile.variant.last_resort
            contenders.append(Contender(info.name, native, profile.real_time_factor, fits, last_resort))
        remote = [info for info in offered.values() if language in info.languages]
        for info in remote:
            if not info.slow and (info.name in preferred or not any(c.fits for c in contenders)):
                contenders.append(Contender(info.name, info.languages[0] == language, 0.0, True))
        if choice := choose_voice(language, contenders):
            return choice
        slow = [info.name for info in (*speaking, *remote) if info.slow]
        raise damage or _no_voice(language, too_large=bool(contenders), slow=slow)

    def _guess(self, name: str) -> VoiceInfo:
        """For a voice of an upstream server that has not described it."""
        entry = self.store.catalogue.get(name := base_name(name))
        return (entry and entry.info) or catalogue.guess(name) or VoiceInfo(name, "", ("en", "zh"), "en")

    def _offered(self, offload: bool) -> dict[str, VoiceInfo]:
        return self.upstreams.voices() if self.upstreams is not None and offload else {}

    def _keeps_up(self, voice: Voice) -> bool:
        profile = self._profiles.live(voice.model, throttled=False)
        is_quick = profile.real_time_factor <= assumptions().keeps_up
        return is_quick and self._fits(profile) and not profile.variant.last_resort

    def _fits(self, profile: Profile) -> bool:
        return profile.variant.memory_mb <= self._profiles.budget_mb


def _no_voice(language: str, too_large: bool, slow: list[str]) -> VoiceError:
    small = assumptions().offered_voices.get(language, ())
    if too_large:
        cause = f"The installed voices for the language {language!r} need more memory than this board has."
        pull = f"Get a small one with `edgetts voices pull {small[0]}`" if small else "Install a smaller one"
        return VoiceError(f"{cause} {pull}, or name a server in offload.upstreams.", reason="no_voice")
    suggested = [*assumptions().preferred_voices.get(language, ()), *small]
    cure = (
        "`edgetts voices pull`" if language == "en" else f"`edgetts voices pull {(suggested or ['NAME'])[0]}`"
    )
    if slow:
        return VoiceError(
            f"No voice is chosen for the language {language!r}: {slow[0]} is slow, and speaks only when it "
            f"is named. Name it with --voice, in the request or as voice.default, "
            f"or get another with {cure}.",
            reason="no_voice",
        )
    return VoiceError(
        f"No installed voice speaks the language {language!r}. Get one with {cure}; "
        "`edgetts voices list --all` shows them all.",
        reason="no_voice",
    )
