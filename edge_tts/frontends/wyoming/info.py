"""The answer to `describe`."""

from typing import Any

from edge_tts import __version__
from edge_tts.frontends.remote.voice_list import Offer
from edge_tts.models.voice import VoiceInfo

_PROGRAM = {"name": "edgetts", "url": ""}
_MAKERS = {
    "piper": {"name": "Piper", "url": "https://huggingface.co/rhasspy/piper-voices"},
    "kokoro": {"name": "Kokoro", "url": "https://huggingface.co/onnx-community/Kokoro-82M-v1.0-ONNX"},
}


def info(offer: Offer, site: str, own_voices_only: bool) -> dict[str, Any]:
    defaults = {offer.default, *offer.by_language.values()}
    # Home Assistant takes a language's first voice, so a foreign accent is offered only for want of a native.
    taken = set() if own_voices_only else {voice.languages[0] for voice in offer.voices}
    voices = [
        _voice(voice, voice.name in defaults, taken)
        for voice in offer.named_voices()
        if not (own_voices_only and voice.family == "upstream")
    ]
    program = {
        # Home Assistant shows nothing else that tells two boards apart. Another instance seeks the bare name.
        "name": "edgetts" if own_voices_only else f"edgetts-{site}",
        "description": "Offline Mandarin and English speech",
        "attribution": _PROGRAM,
        "installed": True,
        "version": __version__,
        "voices": voices,
        "supports_synthesize_streaming": True,
    }
    return {"tts": [program]}


def _voice(voice: VoiceInfo, is_default: bool, taken: set[str]) -> dict[str, Any]:
    languages = [voice.languages[0], *(each for each in voice.languages[1:] if each not in taken)]
    return {
        "name": voice.name,
        # Menus that sort by description keep the defaults on top.
        "description": f"(default) {voice.name}" if is_default else voice.name,
        "attribution": _MAKERS.get(voice.family, _PROGRAM),
        "installed": True,
        "version": None,
        # Home Assistant matches a tag exactly, and people write it both ways.
        "languages": list(dict.fromkeys((voice.locale, voice.locale.replace("_", "-"), *languages))),
        "speakers": [{"name": name} for name in voice.speakers] or None,
    }
