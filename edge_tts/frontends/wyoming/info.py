"""The answer to `describe`."""

from typing import Any

from edge_tts import __version__
from edge_tts.families import family_named
from edge_tts.families.voice import VoiceInfo
from edge_tts.frontends.shared.voice_list import Offer

_PROGRAM = {"name": "edgetts", "url": ""}


def info(offer: Offer, site: str, own_voices_only: bool) -> dict[str, Any]:
    defaults = {offer.default, *offer.by_language.values()}
    # Home Assistant takes a language's first voice, so a foreign accent is offered only for want of a native.
    taken = set() if own_voices_only else {each.languages[0] for each in offer.voices if not each.slow}
    voices = [
        _voice(voice, voice.name in defaults, taken)
        | ({"edgetts": {"slow": True}} if voice.slow and own_voices_only else {})
        for voice in offer.named_voices()
        if not (own_voices_only and family_named(voice.family) is None)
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
        "attribution": dict(family.maker) if (family := family_named(voice.family)) else _PROGRAM,
        "installed": True,
        "version": None,
        # Home Assistant matches a tag exactly, and people write it both ways.
        "languages": list(dict.fromkeys((voice.locale, voice.locale.replace("_", "-"), *languages))),
        "speakers": [{"name": name} for name in voice.speakers] or None,
    }
