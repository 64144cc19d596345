"""What Piper's own programs let a caller choose: the files, a speaker's id, the scales, and phonemes."""

import dataclasses
import html
import json
import re
from pathlib import Path
from typing import Any

from edge_tts.errors import InputError
from edge_tts.families.base import Store
from edge_tts.families.piper.family import Piper
from edge_tts.families.piper.inputs import OVERRIDES, own_scales
from edge_tts.families.voice import Voice, VoiceFiles, VoiceInfo, base_name, digest_of
from edge_tts.files import read_text
from edge_tts.request import MAX_SPEED, MIN_SPEED, check_number

_RAW_PHONEMES = re.compile(r"\[\[([^\[\]]+)\]\]")


class PiperWithNoise(Piper):
    """Its voices have these noise scales in place of their own, and share the prepared graphs."""

    def __init__(self, noise: float | None, duration_noise: float | None) -> None:
        asked = {"noise_scale": noise, "noise_w": duration_noise}
        self._scales = {key: value for key, value in asked.items() if value is not None}
        for key, value in self._scales.items():
            check_number(key, value, 0, 10)

    def speaker(self, name: str, speaker: str, files: VoiceFiles, store: Store) -> Voice:
        voice = super().speaker(name, speaker, files, store)
        if not self._scales:
            return voice
        model = dataclasses.replace(voice.model, settings={**voice.model.settings, OVERRIDES: self._scales})
        return dataclasses.replace(voice, model=model, fingerprint=digest_of(voice.fingerprint, self._scales))


def files_at(model: Path, settings: Path | None) -> VoiceFiles:
    beside = [Path(f"{model}.json"), model.with_suffix(".json")]
    settings = settings or next(filter(Path.exists, beside), beside[0])
    return VoiceFiles({"model": model.absolute()}, (settings.absolute(),))


def speed_for(voice: Voice, length_scale: Any) -> float:
    """A length scale takes the place of the voice's own, which is not always 1."""
    if length_scale is None:
        return 1.0
    own = own_scales(voice.model)[1]
    check_number("length_scale", length_scale, own / MAX_SPEED, own / MIN_SPEED)
    return own / float(length_scale)


def with_speaker(voice: Voice, speaker: int | str | None) -> str:
    """The name of the voice with that speaker's id or name. A voice with one speaker ignores it."""
    settings = voice.model.settings
    if speaker is None or not (voice.model.is_remote or int(settings.get("num_speakers", 1)) > 1):
        return voice.name
    written = str(speaker)
    # Some voices' speakers have numbers for names, and after # a name goes before an id.
    while isinstance(speaker, int) and written in (settings.get("speaker_id_map") or ()):
        written = f"0{written}"
    return f"{base_name(voice.name)}#{written}"


def phonemes_as_ssml(text: str) -> str:
    """Piper takes IPA between [[ and ]]."""
    return _RAW_PHONEMES.sub(lambda ipa: f'<phoneme ph="{html.escape(ipa[1].strip())}">ipa</phoneme>', text)


def settings_of(info: VoiceInfo, files: VoiceFiles | None) -> Any:
    """A voice's .onnx.json. For a voice that has none, the keys by which clients list it."""
    if files is not None and info.family == Piper.name:
        try:
            return json.loads(read_text(files.settings[0], "utf-8"))
        except (InputError, ValueError):
            pass  # it is still listed, so that choosing it tells what is wrong
    return {
        "language": {"code": info.locale, "family": info.languages[0]},
        "num_speakers": max(1, len(info.speakers)),
        "speaker_id_map": {name: number for number, name in enumerate(info.speakers)},
    }
