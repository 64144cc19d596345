"""Finds the voice that `--model` means. It never downloads one."""

import argparse
from pathlib import Path

from edge_tts.errors import InputError, VoiceError
from edge_tts.families.piper.overrides import PiperWithNoise, files_at
from edge_tts.families.voice import Voice
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.voices.store import Found


def find_voice(selector: VoiceSelector, args: argparse.Namespace) -> Voice:
    """A file, then NAME.onnx in the working folder or a data folder, then any installed voice."""
    store, name, family = selector.store, args.model, PiperWithNoise(args.noise_scale, args.noise_w_scale)
    places = [Path(name), *(folder / f"{name}.onnx" for folder in (Path(), *args.data_dir))]
    path = next(filter(Path.is_file, places), None)
    if path is None and (installed := store.find().get(name)) and installed.family.name == family.name:
        path = installed.files.model["model"]
    if path is not None:
        name = path.name.replace("#", "_")  # with its extension, so that it hides no installed voice
        if path.suffix == ".json":
            raise VoiceError(f"{path} holds a voice's settings. Give -m the .onnx file.")
        if not (files := files_at(path, args.config)).settings[0].exists():
            raise VoiceError(
                f"{files.settings[0]} is missing. Put the voice's JSON there, or name it with -c."
            )
        store.outside[name] = Found(family, files)
    elif name.endswith(".onnx") or "/" in name:
        raise VoiceError(f"There is no model file {name}. Check the path.")
    elif args.config or args.noise_scale is not None or args.noise_w_scale is not None:
        store.voice(name)  # a voice that is missing is the better news
        raise InputError(f"{name} is not a Piper model. Leave out --config and the noise scales.")
    voice = selector.named(name, offload=False)
    if args.tashkeel_model and voice.languages[0] == "ar":
        raise InputError("--tashkeel_model is not supported. Leave it out, and send text with vowel marks.")
    return voice
