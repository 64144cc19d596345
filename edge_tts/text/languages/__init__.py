"""The table of languages. Importing it loads none of them, and rules are compiled when first used.

A language that is not listed is only cleaned up, and espeak reads its numbers.
"""

import importlib
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_tts.text.normalization.reader import Reader


@dataclass(frozen=True)
class Language:
    package: str  # which has `PHRASES`
    has_rules: bool = False  # its `rules` has `READER`
    is_detectable: bool = False  # its `detection` has `recognizes(text)`


# A text is in the first language that recognizes it.
LANGUAGES = {
    "en": Language("edge_tts.text.languages.en", has_rules=True, is_detectable=True),
    "zh": Language("edge_tts.text.languages.zh", has_rules=True, is_detectable=True),
}


@dataclass(frozen=True)
class Phrases:
    """What a voice says to be tested. The defaults are digits, which espeak reads in any language."""

    short: tuple[str, ...] = ("1, 2, 3, 4.", "15 26 37.", "48 59 100.")  # to warm it, and measure its level
    live: str = "21 22 23 24 25."  # about four seconds, with no comma at which it could be cut
    file: str = "21 22 23."
    health_check: str = "1, 2, 3, 4, 5."
    sound_check: str = "1, 2, 3."  # the only one that is played


_UNLISTED = Language("")
_TAG = re.compile(r"</?[a-z][^<>]{0,300}+>")


def is_detectable(code: str | None) -> bool:
    return code in LANGUAGES and LANGUAGES[code].is_detectable


def detect_language(text: str) -> str | None:
    """None where there are no words to tell by, as in "21.5 °C"."""
    text = _TAG.sub(" ", text)
    candidates = filter(is_detectable, LANGUAGES)
    return next((code for code in candidates if _load(code, ".detection").recognizes(text)), None)


def reader_for(code: str) -> "Reader":
    from edge_tts.text.normalization.reader import Reader

    return _load(code, ".rules").READER if LANGUAGES.get(code, _UNLISTED).has_rules else Reader()


def phrases_for(code: str) -> Phrases:
    return _load(code).PHRASES if code in LANGUAGES else Phrases()


def _load(code: str, part: str = "") -> Any:
    return importlib.import_module(LANGUAGES[code].package + part)
