"""Piper's files, voices and catalogue."""

import functools
import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edge_tts.errors import InputError, VoiceError
from edge_tts.families.base import LocalFamily, Store
from edge_tts.families.piper.alphabets import alphabet_of, phoneme_type
from edge_tts.families.published import Entry, Published, hub_urls
from edge_tts.families.voice import UNKNOWN_LICENCE, Model, Voice, VoiceFiles, VoiceInfo, digest_of
from edge_tts.files import read_text
from edge_tts.profile.types import Profile
from edge_tts.request import language_of

if TYPE_CHECKING:
    from edge_tts.families.engine import Engine

_PUBLISHED_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-\w+-(?:x_low|low|medium|high)")
_BARE_ARABIC = re.compile("[\u0621-\u064a]{4}")  # with vowel marks, no word has so many letters in a row


class Piper(LocalFamily[VoiceFiles]):
    """A voice's `data` is its speaker's number, where the model has several."""

    name = "piper"
    maker = {"name": "Piper", "url": "https://huggingface.co/rhasspy/piper-voices"}  # noqa: RUF012
    layout = "Piper needs NAME.onnx beside NAME.onnx.json."
    level_sentences = 3  # from one to the next it varies by 6 dB

    def find(self, folder: Path, names: Sequence[str]) -> Iterator[tuple[str, VoiceFiles]]:
        for model in (folder / name for name in names if name.endswith(".onnx")):
            if configs := [each for each in (f"{model.name}.json", f"{model.stem}.json") if each in names]:
                yield model.stem, VoiceFiles({"model": model}, (folder / configs[0],))

    def describe(self, name: str, files: VoiceFiles) -> VoiceInfo:
        try:
            settings = json.loads(read_text(files.settings[0], "utf-8"))
            language, locale = _language(settings)
            speakers = tuple(settings.get("speaker_id_map") or ())
        except (ValueError, KeyError, TypeError, AttributeError):
            language, locale, speakers = name.partition("_")[0], name.partition("-")[0], ()
        return VoiceInfo(name, self.name, (language,), locale, speakers=speakers)

    def voice(self, name: str, files: VoiceFiles, store: Store) -> Voice:
        return self.speaker(name, "", files, store)

    def speaker(self, name: str, speaker: str, files: VoiceFiles, store: Store) -> Voice:
        with store.reading(files.settings[0], name):
            settings = json.loads(read_text(files.settings[0], "utf-8"))
            language, locale = _language(settings)
            model = self.model(
                name,
                files,
                store,
                name=name,
                sample_rate=int(settings["audio"]["sample_rate"]),
                symbol_ids={symbol: tuple(ids) for symbol, ids in settings["phoneme_id_map"].items()},
                settings=settings,
                size=str(settings["audio"].get("quality")),
            )
            alphabet = alphabet_of(settings)
            count, named = int(settings.get("num_speakers", 1)), dict(settings.get("speaker_id_map") or {})
            default_speaker = int(settings.get("default_speaker_id", 0))
            if not 4000 <= model.sample_rate <= 192_000:
                raise ValueError(model.sample_rate)
        _check_phoneme_type(name, settings)
        number = _speaker_number(name, speaker, count, named) if speaker else default_speaker
        speaker_id = number if count > 1 else None
        clusters = filter(None, [settings.get("vowel_clusters")])
        sound = speaker_id, settings.get("inference"), settings.get("phoneme_map"), *clusters
        name = f"{name}#{speaker}" if speaker else name
        return Voice(name, model, (language,), locale, alphabet, digest_of(model.sha256, *sound), speaker_id)

    def catalogue(self) -> dict[str, Entry]:
        return {
            name: self._entry(name, row["model"], row["config"], row["licence"])
            for name, row in _hub()["voices"].items()
        }

    def index(self) -> Published:
        return Published(".downloads/piper-voices.json", hub_urls(_hub(), "voices.json"), *_hub()["index"])

    def indexed(self, index: bytes) -> dict[str, Entry]:
        entries = {}
        for name, row in json.loads(index).items():
            pins = {path: (f["size_bytes"], f"md5:{f['md5_digest']}") for path, f in row["files"].items()}
            model = next(path for path in pins if path.endswith(".onnx"))
            folder = model.rpartition("/")[0]
            entries[name] = self._entry(name, pins[model], pins[f"{model}.json"], UNKNOWN_LICENCE, folder)
        return entries

    def guess(self, name: str) -> VoiceInfo | None:
        match = _PUBLISHED_NAME.fullmatch(name)
        return VoiceInfo(name, self.name, (match[2],), match[1]) if match else None

    def prepare(self, model: Model, profile: Profile) -> Path:
        from edge_tts.families.piper import loading

        return loading.prepare(model, profile)

    def load(self, model: Model, profile: Profile) -> "Engine":
        from edge_tts.families.piper import loading

        return loading.load(model, profile)

    def warnings(self, text: str, symbols: Sequence[str], voice: Voice, speed: float) -> list[str]:
        if voice.languages[0] == "ar" and _BARE_ARABIC.search(text):
            return ["This voice was trained on Arabic with vowel marks, and guesses without them. Add them."]
        return []

    def _entry(
        self, name: str, model: Sequence[Any], config: Sequence[Any], licence: str, folder: str = ""
    ) -> Entry:
        locale, dataset, quality = name.split("-")
        language = locale.partition("_")[0]
        folder = folder or f"{language}/{locale}/{dataset}/{quality}"
        files = tuple(
            Published(file, hub_urls(_hub(), f"{folder}/{file}"), *pin)
            for file, pin in ((f"{name}.onnx", model), (f"{name}.onnx.json", config))
        )
        info = VoiceInfo(name, self.name, (language,), locale, licence)
        return Entry(info, files, lambda settings: _check_phoneme_type(name, json.loads(settings)))


@functools.cache
def _hub() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))


def _check_phoneme_type(name: str, settings: dict[str, Any]) -> None:
    if (needed := phoneme_type(settings)) not in ("espeak", "pinyin"):
        raise VoiceError(f"{name} needs {needed!r} phonemes. Choose an espeak or pinyin voice.")


def _language(settings: dict[str, Any]) -> tuple[str, str]:
    tag = (settings.get("language") or {}).get("code") or settings.get("espeak", {}).get("voice", "zh")
    try:
        language = language_of(tag) or "en"
    except InputError:
        language = str(tag)
    return language, tag if "_" in tag else language


def _speaker_number(name: str, speaker: str, count: int, named: dict[str, int]) -> int:
    if speaker in named or (speaker.isdecimal() and int(speaker) < count):
        return int(named.get(speaker, speaker))
    choices = ", ".join([*named][:8]) or "it has no named speakers"
    raise VoiceError(f"{name} has no speaker {speaker!r}. Use a number below {count} or a name ({choices}).")
