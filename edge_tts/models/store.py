"""The models folder: turns a voice's name into its checked files."""

import contextlib
import difflib
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from edge_tts.errors import InputError, ModelError, VoiceError
from edge_tts.files import read_text, write_atomic
from edge_tts.models import catalogue
from edge_tts.models.blend import parse_blend
from edge_tts.models.checksums import Ledger
from edge_tts.models.derived import Derived
from edge_tts.models.discovery import KokoroFiles, PiperFiles, discover, kokoro_symbol_ids
from edge_tts.models.trained import lacking_variants
from edge_tts.models.voice import Model, Voice, VoiceInfo, kokoro_language
from edge_tts.request import language_of

_PIPER_NAME = re.compile(r"[a-z]{2,3}_[A-Z]{2}-\w+-(x_low|low|medium|high)")
_KOKORO_RATE = 24_000
_STYLE_ROW_BYTES = 256 * 4
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile)


class VoiceStore:
    def __init__(self, models_dir: Path, spare_dir: Path | None = None) -> None:
        """What is derived from the models lies in their folder, or in `spare_dir` if that is read-only."""
        self.dir = models_dir
        self._derived = Derived(models_dir, spare_dir)
        self.ledger = Ledger(models_dir, self._derived.file("checksums.json"))
        self._catalogue = catalogue.entries()

    def installed(self) -> list[VoiceInfo]:
        return [self._info(name, files) for name, files in sorted(discover(self.dir).items())]

    def voice(self, name: str, *, reread: bool = False) -> Voice:
        """`name` is a voice, `VOICE#SPEAKER` or a blend. `reread` hashes even files that look unchanged."""
        found = discover(self.dir)
        base, _, speaker = (name, "", "") if name in found else name.partition("#")
        files = found.get(base)
        if isinstance(files, PiperFiles):
            return self._piper_voice(base, speaker, files, reread)
        if files is None and "+" not in name:
            raise self._unknown(base, found)
        if files is not None and speaker:
            raise VoiceError(f"{base} has no speakers to choose from. Leave out '#{speaker}'.")
        parts: dict[str, tuple[KokoroFiles, float]] = {}
        for part, weight in ({name: 1.0} if name in found else parse_blend(name)).items():
            if part not in found:
                raise self._unknown(part, found)
            if not isinstance(kokoro := found[part], KokoroFiles):
                raise VoiceError(f"{part} is a Piper voice, and only Kokoro voices can be blended.")
            parts[part] = kokoro, weight
        return self._kokoro_voice(name, parts, reread)

    def verified(self, path: Path, voice_name: str, *, reread: bool = False) -> str:
        """The SHA-256 of a file of this voice."""
        with self._reading(path, voice_name):
            sha256, size = self.ledger.sha256(path, reread=reread), path.stat().st_size
        expected = self.ledger.installed_sha256(path)
        # A file that the user brought may be their own; with a published one's name and size it is a copy.
        entry = self._catalogue.get(voice_name)
        for file in entry.files if entry else ():
            algorithm, _, digest = (file.checksum or "").partition(":")
            if self.dir / file.path == path and file.size == size and algorithm == "sha256":
                expected = digest
        if expected not in (None, sha256):
            raise self.damaged(path, voice_name, "its checksum is wrong")
        return sha256

    def damaged(self, path: Path, voice_name: str, cause: str) -> ModelError:
        # Piper's index is not at hand offline, and a bundle may have brought somebody's own voice.
        pulled = _PIPER_NAME.fullmatch(voice_name) and self.ledger.installed_sha256(path)
        published = voice_name in self._catalogue or pulled
        cure = f"Mend it with `edgetts voices pull {voice_name}`" if published else "Copy it there again"
        cure += ", or import a bundle that has it."
        return ModelError(f"{path} is damaged ({cause}). {cure}", reason="damaged_voice")

    def _info(self, name: str, files: PiperFiles | KokoroFiles) -> VoiceInfo:
        licence = self._catalogue[name].info.licence if name in self._catalogue else catalogue.UNKNOWN_LICENCE
        if isinstance(files, KokoroFiles):
            language = kokoro_language(name)
            return VoiceInfo(name, "kokoro", language.languages, language.locale, licence)
        with contextlib.suppress(*_MALFORMED):
            settings = json.loads(read_text(files.config, "utf-8"))
            language_code, locale = _piper_language(settings)
            speakers = tuple(settings.get("speaker_id_map") or ())
            return VoiceInfo(name, "piper", (language_code,), locale, licence, speakers)
        # Still listed, so that choosing it tells what is wrong with it.
        return VoiceInfo(name, "piper", (name.partition("_")[0],), name.partition("-")[0], licence)

    def _piper_voice(self, name: str, speaker: str, files: PiperFiles, reread: bool) -> Voice:
        sha256 = self.verified(files.model, name, reread=reread)
        with self._reading(files.config, name):
            settings = json.loads(read_text(files.config, "utf-8"))
            language, locale = _piper_language(settings)
            phoneme_type = phoneme_type_of(settings)
            model = Model(
                name=name,
                family="piper",
                path=files.model,
                sha256=sha256,
                sample_rate=int(settings["audio"]["sample_rate"]),
                alphabet="pinyin" if phoneme_type == "pinyin" else "espeak",
                prepared_dir=self._derived.folder(sha256[:16]),
                symbol_ids={symbol: tuple(ids) for symbol, ids in settings["phoneme_id_map"].items()},
                settings=settings,
            )
            espeak_voice = "en-us" if phoneme_type == "pinyin" else str(settings["espeak"]["voice"])
            count, named = int(settings.get("num_speakers", 1)), dict(settings.get("speaker_id_map") or {})
            default_speaker = int(settings.get("default_speaker_id", 0))
            if not 4000 <= model.sample_rate <= 192_000:
                raise ValueError(model.sample_rate)
        check_phoneme_type(name, phoneme_type)
        number = _speaker_number(name, speaker, count, named) if speaker else default_speaker
        speaker_id = number if count > 1 else None
        clusters = filter(None, [settings.get("vowel_clusters")])
        fingerprint = _fingerprint(
            sha256, speaker_id, settings.get("inference"), settings.get("phoneme_map"), *clusters
        )
        full_name = f"{name}#{speaker}" if speaker else name
        return Voice(full_name, model, (language,), locale, espeak_voice, fingerprint, speaker=speaker_id)

    def _kokoro_voice(self, name: str, parts: dict[str, tuple[KokoroFiles, float]], reread: bool) -> Voice:
        heaviest = max(parts, key=lambda part: parts[part][1])
        files = parts[heaviest][0]
        if any(other.model != files.model for other, _ in parts.values()):
            raise VoiceError(f"The voices in {name!r} belong to different models. Blend voices of one model.")
        sha256 = self.verified(files.model, heaviest, reread=reread)
        with self._reading(files.folder / "tokenizer.json", heaviest):
            symbol_ids = kokoro_symbol_ids(files.folder)
        model = Model(
            name=files.folder.name if files.model.stem == "model" else files.model.stem,
            family="kokoro",
            path=files.model,
            sha256=sha256,
            sample_rate=_KOKORO_RATE,
            alphabet="zhuyin" if "ㄅ" in symbol_ids else "kokoro",
            prepared_dir=self._derived.folder(sha256[:16]),
            symbol_ids=symbol_ids,
            settings={},
            lacks=lacking_variants(sha256, parts),
        )
        styles, sound = [], []
        for part, (part_files, weight) in sorted(parts.items()):
            digest = self.verified(part_files.style, part, reread=reread)
            styles.append((self._style_file(part, part_files, digest), weight))
            sound.append((part, digest, round(weight, 6)))
        return Voice(
            name, model, *kokoro_language(heaviest), _fingerprint(sha256, sound), styles=tuple(styles)
        )

    def _style_file(self, name: str, files: KokoroFiles, digest: str) -> Path:
        path = files.style
        with self._reading(files.style, name):
            if files.in_archive:
                path = self._derived.folder("styles") / f"{_fingerprint(digest, name)}.bin"
                if not path.exists():
                    import numpy as np

                    with np.load(files.style) as archive:
                        write_atomic(path, archive[name].astype("<f4").tobytes())
            size = path.stat().st_size
        if size == 0 or size % _STYLE_ROW_BYTES:
            raise self.damaged(files.style, name, "it is not a table of style vectors")
        return path

    @contextlib.contextmanager
    def _reading(self, path: Path, voice_name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
        except _MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else "it cannot be read"
            raise self.damaged(path, voice_name, cause) from error

    def _unknown(self, name: str, found: dict[str, PiperFiles | KokoroFiles]) -> VoiceError:
        if name in self._catalogue or _PIPER_NAME.fullmatch(name):
            message = f"The voice {name} is not installed. Get it with `edgetts voices pull {name}`."
            return VoiceError(message, reason="voice_missing")
        if name.endswith(".onnx"):
            return VoiceError(
                "A voice is a name, not a file. Put its files in the folder that models.dir names."
            )
        close = difflib.get_close_matches(name, [*found, *self._catalogue], 1)
        hint = f"Did you mean {close[0]}? " if close else ""
        return VoiceError(f"There is no voice {name!r} here. {hint}`edgetts voices list` shows them all.")


def phoneme_type_of(settings: dict[str, Any]) -> str:
    return str(settings.get("phoneme_type", "espeak")).lower().rpartition(".")[2]


def check_phoneme_type(name: str, phoneme_type: str) -> None:
    if phoneme_type not in ("espeak", "pinyin"):
        raise VoiceError(f"{name} needs {phoneme_type!r} phonemes. Choose an espeak or pinyin voice.")


def _piper_language(settings: dict[str, Any]) -> tuple[str, str]:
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


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
