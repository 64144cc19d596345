"""An installed voice, and the model that speaks it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

Family = Literal["piper", "kokoro", "upstream"]
AlphabetKind = Literal["espeak", "pinyin", "kokoro", "zhuyin", "text"]  # an upstream server is sent text


@dataclass(frozen=True)
class Model:
    """One file of weights. Many voices may share it."""

    name: str
    family: Family
    path: Path
    sha256: str
    sample_rate: int
    alphabet: AlphabetKind
    prepared_dir: Path  # holds the graphs that are built from it
    symbol_ids: Mapping[str, tuple[int, ...]] = field(compare=False, repr=False)
    settings: Mapping[str, Any] = field(compare=False, repr=False)  # a Piper voice's .onnx.json
    lacks: frozenset[str] = field(default=frozenset(), compare=False)  # variants that cannot speak its voice


@dataclass(frozen=True)
class Voice:
    name: str
    model: Model
    languages: tuple[str, ...]  # its own first, such as ("zh", "en")
    locale: str  # such as "en_US"
    espeak_voice: str
    fingerprint: str  # changes with anything that changes how it sounds
    speaker: int | None = None  # of a multi-speaker Piper model
    styles: tuple[tuple[Path, float], ...] = ()  # Kokoro style files, with weights that sum to 1


@dataclass(frozen=True)
class VoiceInfo:
    """What a list of voices shows."""

    name: str
    family: Family
    languages: tuple[str, ...]
    locale: str
    licence: str
    speakers: tuple[str, ...] = ()


class KokoroLanguage(NamedTuple):
    languages: tuple[str, ...]
    locale: str
    espeak_voice: str


_KOKORO_LANGUAGES = {
    "a": KokoroLanguage(("en", "zh"), "en_US", "en-us"),
    "b": KokoroLanguage(("en", "zh"), "en_GB", "en-gb"),
    "z": KokoroLanguage(("zh", "en"), "zh_CN", "en-us"),
    "e": KokoroLanguage(("es",), "es_ES", "es"),
    "f": KokoroLanguage(("fr",), "fr_FR", "fr-fr"),
    "h": KokoroLanguage(("hi",), "hi_IN", "hi"),
    "i": KokoroLanguage(("it",), "it_IT", "it"),
    "j": KokoroLanguage(("ja",), "ja_JP", "ja"),
    "p": KokoroLanguage(("pt",), "pt_BR", "pt-br"),
}


def kokoro_language(voice_name: str) -> KokoroLanguage:
    """Published names start with a language and a sex, as in `zf_`; any other voice is taken as American."""
    letter = voice_name[0] if voice_name[1:3] in ("f_", "m_") else "a"
    return _KOKORO_LANGUAGES.get(letter, _KOKORO_LANGUAGES["a"])


def distinct_models(models: Iterable[Model]) -> list[Model]:
    """One for each way of running them: the voices of one file may lack different variants."""
    return list({(model, model.lacks): model for model in models}.values())


def base_name(name: str) -> str:
    """The listed voice behind a name, which may be a blend or name a speaker."""
    return name.partition("+")[0].partition(".")[0] if "+" in name else name.partition("#")[0]
