"""What a voice is given to say when nobody listens: to warm it, and to measure it."""

from collections.abc import Mapping, Sequence

from edge_tts.models.voice import Voice

_ANY_LANGUAGE = ""  # espeak reads digits in each
_SHORT = {
    "en": (
        "Hello, the house is ready.",
        "Someone left the garage door open.",
        "It will be cold this evening.",
    ),
    "zh": ("你好，家里准备好了。", "车库的门还没有关上。", "今天晚上天气很冷。"),
    _ANY_LANGUAGE: ("1, 2, 3, 4.", "15 26 37.", "48 59 100."),
}
# About four seconds each, with no comma at which the first sentence could be cut.
_LIVE = {
    "en": ("The washing machine has finished and the clothes are ready to hang.",),
    "zh": ("洗衣机已经洗好衣服请及时取出来晾干。",),
    _ANY_LANGUAGE: ("21 22 23 24 25.",),
}
_FILE = {
    "en": ("The washing machine has finished its work.",),
    "zh": ("洗衣机已经把衣服洗好了。",),
    _ANY_LANGUAGE: ("21 22 23.",),
}


def warming_text(voice: Voice) -> str:
    return _own(_SHORT, voice)[0]


def level_texts(voice: Voice) -> Sequence[str]:
    # A Piper voice's level varies from sentence to sentence; Kokoro's hardly does, and costs far more.
    return _own(_SHORT, voice)[: None if voice.model.family == "piper" else 1]


def live_trial_text(voice: Voice) -> str:
    return _own(_LIVE, voice)[0]


def file_trial_text(voice: Voice) -> str:
    return _own(_FILE, voice)[0]


def _own(texts: Mapping[str, Sequence[str]], voice: Voice) -> Sequence[str]:
    return texts.get(voice.languages[0], texts[_ANY_LANGUAGE])
