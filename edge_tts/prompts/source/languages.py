"""Languages as a script names them: in a cell, or in the title of a column."""

import re
import unicodedata

from edge_tts.request import locale_of

_NAMES = {
    "en": "english eng 英语 英文 英語",
    "zh": "chinese mandarin cn cmn 中文 汉语 漢語 普通话 简体中文 繁體中文 國語 国语",
    "de": "german deutsch 德语",
    "es": "spanish español 西班牙语",
    "fr": "french français 法语",
    "hi": "hindi 印地语",
    "it": "italian italiano 意大利语",
    "ja": "japanese 日语 日文",
    "nl": "dutch nederlands 荷兰语",
    "pt": "portuguese português 葡萄牙语",
    "ru": "russian 俄语",
}
LANGUAGE_NAMES = {name: code for code, names in _NAMES.items() for name in names.split()}

# Only these tags: any two letters could also be the title OK or QA.
_IN_A_TITLE = re.compile(
    r"(?<![a-z])(?:(?P<name>{names})|(?P<tag>{tags})(?:[-_]han[st])?)"
    r"(?:[-_ ]\(?(?P<region>[a-z]{{2}}))?(?![a-z])".format(
        names="|".join(sorted(LANGUAGE_NAMES, key=len, reverse=True)), tags="|".join(_NAMES)
    )
)
_SCRIPT = re.compile("simplified|traditional|简体|繁体|繁體")


def language_in(title: str) -> tuple[str, str] | None:
    """The locale that a title such as `Text (en-GB)` or `中文音色` names, and the rest of the title."""
    title = unicodedata.normalize("NFKC", title[:80]).casefold()
    if (found := _IN_A_TITLE.search(title)) is None:
        return None
    language = found["tag"] or LANGUAGE_NAMES[found["name"]]
    region = {"uk": "gb"}.get(found["region"], found["region"])
    # In "English (en)" the second word is no region.
    locale = locale_of(f"{language}-{region}" if region and region != language else language)
    rest = _SCRIPT.sub("", _IN_A_TITLE.sub("", title))
    return locale or language, re.sub(r"[\W_]", "", rest)
