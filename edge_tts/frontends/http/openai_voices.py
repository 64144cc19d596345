"""What OpenAI's voice names mean here."""

from edge_tts.families.voice import base_name
from edge_tts.frontends.shared.voice_list import Offer
from edge_tts.text.languages import detect_language

# The voice of that name where there is one, otherwise a voice of the same sex.
COUNTERPARTS = {
    "alloy": {"en": "af_alloy", "zh": "zf_xiaoxiao"},
    "ash": {"en": "am_michael", "zh": "zm_yunjian"},
    "ballad": {"en": "bm_george", "zh": "zm_yunxia"},
    "cedar": {"en": "am_fenrir", "zh": "zm_yunyang"},
    "coral": {"en": "af_bella", "zh": "zf_xiaobei"},
    "echo": {"en": "am_echo", "zh": "zm_yunxi"},
    "fable": {"en": "bm_fable", "zh": "zm_yunxia"},
    "marin": {"en": "af_heart", "zh": "zf_xiaoxiao"},
    "nova": {"en": "af_nova", "zh": "zf_xiaoyi"},
    "onyx": {"en": "am_onyx", "zh": "zm_yunyang"},
    "sage": {"en": "af_sarah", "zh": "zf_xiaoni"},
    "shimmer": {"en": "af_sky", "zh": "zf_xiaobei"},
    "verse": {"en": "am_puck", "zh": "zm_yunxi"},
}


def local_voice(name: str, text: str, offer: Offer) -> str | None:
    """The voice to ask for, or None for the board's own choice.

    A counterpart speaks only where its model would speak anyway: a client that always sends "alloy" must not
    put a large model on a board that cannot keep up with it.
    """
    listed = {voice.name: voice for voice in offer.voices}
    if name in listed or name.lower() not in COUNTERPARTS:
        return name
    language = "zh" if detect_language(text) == "zh" else "en"
    counterpart = listed.get(COUNTERPARTS[name.lower()][language])
    usual = listed.get(base_name((offer.by_language.get("zh") if language == "zh" else offer.default) or ""))
    if counterpart and usual and counterpart.family == usual.family and language in usual.languages:
        return counterpart.name
    return None
