"""The work that is done on both machines: `python -m tests.arm.guest TASK OUT.npz ARGS`."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path

import numpy as np

import edge_tts
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families.session import Abort
from edge_tts.profile.choose import choose_profile
from edge_tts.text.phonemes import phonemize
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence
from edge_tts.voices.store import VoiceStore
from hwprobe import probe

WORD = "Hi."
# Kokoro costs ten times as much to emulate, and half the audio runs the same operators.
_SPEED = {"piper": 1.0, "kokoro": 2.0}


def speak(models, voice_name, variant, precision):
    voice = VoiceStore(Path(models)).voice(voice_name)
    choice = ProfileConfig(variant=variant, precision=precision, threads=1)
    profile = choose_profile(probe(), voice.model, choice)
    symbols = _symbols(WORD, "en", voice)
    utterance = voice.model.family.load(voice.model, profile).begin(
        symbols, voice, _SPEED[voice.model.family.name], Abort()
    )
    return {
        "samples": np.concatenate(list(utterance.windows)),
        "rate": voice.model.sample_rate,
        "symbols": "".join(symbols),
        "variant": profile.variant.name,
        "int8_flavour": profile.int8_flavour,
    }


def libraries(models, voice_name):
    """The native code that speaking one English word does not reach, and the Mandarin front end."""
    import soundfile

    from edge_tts.audio.resample import Resampler

    for module in pkgutil.walk_packages(edge_tts.__path__, "edge_tts."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    for name in ("chardet", "cpuinfo", "openpyxl"):  # imported only when they are needed
        importlib.import_module(name)
    sweep = 0.3 * np.sin(np.linspace(5, 60, 8000) ** 2).astype(np.float32)
    resampled = Resampler(22_050, 24_000).process(sweep, last=True)
    decoded = []
    for container, codec in (("FLAC", "PCM_16"), ("MP3", "MPEG_LAYER_III"), ("OGG", "OPUS")):
        file = io.BytesIO()
        soundfile.write(file, resampled, 24_000, codec, format=container)
        decoded.append(soundfile.read(io.BytesIO(file.getvalue()), dtype="float32")[0])
    symbols = _symbols("银行的门开了, it is -3°C.", "zh", VoiceStore(Path(models)).voice(voice_name))
    return {"samples": np.concatenate(decoded), "rate": 24_000, "symbols": "".join(symbols)}


def _symbols(text, lang, voice):
    return phonemize(spoken_form(Sentence(text), lang).spans, voice.alphabet).symbols


if __name__ == "__main__":
    task, target, *arguments = sys.argv[1:]
    np.savez(target, **{"speak": speak, "libraries": libraries}[task](*arguments))
