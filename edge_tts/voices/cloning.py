"""Installs a voice that is taken from a recording and its transcript."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from edge_tts.audio.recordings import read_recording
from edge_tts.errors import InputError, ModelError, VoiceError
from edge_tts.files import write_atomic
from edge_tts.voices import catalogue
from edge_tts.voices.store import FoundModel, VoiceStore

# It becomes a file's name, and "+", "." and "#" would make it a blend or a speaker.
_PLAIN_NAME = re.compile(r"[^\W_][\w-]{0,39}")
_MEANS_NO_VOICE = ("auto", "default", "默认")  # in the config, or in a sheet of prompts
_LONGEST_RECORDING_S = 60  # with its silence; a family has its own limit for the speech


def add_voice(store: VoiceStore, name: str, clip: Path, transcript: str, model: str | None) -> list[Path]:
    """Returns the voice's own files. `model` names a folder, and is needed only if there are several."""
    _check_name(store, name)
    family, model_files = _choose_model(store, model)
    samples, rate = read_recording(clip, _LONGEST_RECORDING_S)
    files = family.clone(name, model_files, samples, rate, transcript, store)
    if taken := [path for path in files if path.exists()]:
        raise VoiceError(f"{taken[0]} is already there. Remove it, or choose another name.")
    _write(store, files)
    return list(files)


def _check_name(store: VoiceStore, name: str) -> None:
    if not _PLAIN_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a voice. Use up to 40 letters, digits, _ and -, "
            "and start with a letter or a digit."
        )
    if name.casefold() in _MEANS_NO_VOICE:
        raise InputError(f"{name} already means the voice that is chosen for you. Choose another name.")
    # Capitals do not tell two files apart on a FAT card.
    for other, (_, files) in store.find().items():
        if other.casefold() == name.casefold():
            remove = f", or first remove {' and '.join(map(str, files.private))}" if files.private else ""
            raise VoiceError(f"There is already a voice {other}. Choose another name{remove}.")
    if name.casefold() in map(str.casefold, store.catalogue) or catalogue.guess(name):
        raise VoiceError(f"{name} is the name of a published voice or model. Choose another name.")


def _choose_model(store: VoiceStore, wanted: str | None) -> FoundModel:
    models = store.cloning_models()
    if not models:
        published = next(name for name, entry in store.catalogue.items() if catalogue.is_model(entry))
        raise VoiceError(
            "No installed model takes a voice from a recording. "
            f"Get one with `edgetts voices pull {published}`."
        )
    exact = [folder for folder in models if wanted and folder == store.dir / wanted]
    matching = exact or [folder for folder in models if wanted is None or folder.name == wanted]
    if len(matching) != 1:
        cause = "Several models could take this voice" if matching else f"There is no model {wanted!r}"
        choices = ", ".join(str(folder.relative_to(store.dir)) for folder in models)
        raise VoiceError(f"{cause}. Name one of these with --model: {choices}.")
    return models[matching[0]]


def _write(store: VoiceStore, files: Mapping[Path, bytes]) -> None:
    try:
        for path, content in files.items():
            write_atomic(path, content, private=True)
            store.checksums.record_install(path)
    except OSError as error:
        for path in files:  # half a voice would block its name
            with contextlib.suppress(OSError):
                path.unlink()
        raise ModelError(
            f"Cannot add the voice in {store.dir}: {error.strerror or error}. "
            "Check the folder's permissions and free space, or set models.dir."
        ) from error
