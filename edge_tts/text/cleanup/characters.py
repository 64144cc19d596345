"""One spelling for each character, and none for those that have no sound."""

import html
import html.entities
import re
import unicodedata
from functools import lru_cache

from edge_tts.text.cleanup.steps import Step, apply_all
from edge_tts.text.types import Stretch

UNREADABLE = "\ufffd"

_NOT_PLAIN = "[^ -~\n\u4e00-\u9fff]"
_COMBINING = "[\u0300-\u036f\u0900-\u0dff\u1160-\u11ff\u3099\u309a]"
_ITEM = "(?:[①-⒛❶-➓]|[0-9]\ufe0f?\u20e3)"
_KEPT = "，！？：；（）…²³"  # NFKC would make these ASCII
_LONGEST_SPELLING = 6  # the ligature of a whole phrase would multiply the length of a sentence
_SPELLINGS = {
    **dict.fromkeys("‐‑‒−﹣", "-"),
    **dict.fromkeys("〜∼〰", "~"),
    **dict.fromkeys("º˚", "°"),
    **dict.fromkeys("’ʼ´′", "'"),
    **dict.fromkeys("™®℠¹\ufe0e\ufe0f\ufffc\u034f\u3164", ""),
    **dict.fromkeys("⋅∙・‧", "·"),
    **dict.fromkeys("「『", "“"),
    **dict.fromkeys("」』", "”"),
    "″": '"',
    "∶": ":",
    "∕": "/",
    "―": "—",
    "⋯": "…",
    "№": "No. ",
    "🔟": "10",
    "‼": "!",
    "ℹ": "",
    "Ⓜ": "",
}


def fold(text: str, edits: list[Stretch] | None = None) -> str:
    """Entities decoded, full-width and styled forms made plain, control and zero-width characters gone."""
    edits = [] if edits is None else edits
    text = apply_all(_ESCAPES, text, edits)
    return apply_all(_FORMS, text, edits) if re.search(_NOT_PLAIN, text) else text


def _entity(match: re.Match[str]) -> str:
    name = match[1]
    return html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};", match[0])


@lru_cache(maxsize=2048)
def _plain(character: str) -> str:
    if character in _KEPT:
        return character
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if character.isspace():
        return " "
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Cs") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if category == "Co":
        return UNREADABLE
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("No", "Nl"):
        return _numeral(character)
    plain = unicodedata.normalize("NFKC", character)
    is_emoji = "\U0001f000" <= character <= "\U0001faff"
    return character if is_emoji or len(plain) > _LONGEST_SPELLING else plain


def _numeral(character: str) -> str:
    name, plain = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
    value = unicodedata.numeric(character, 0.5)
    if "FRACTION" in name:
        return f" {plain}"
    if name.startswith(("ROMAN", "SMALL ROMAN")):
        return f" {value:.0f}"
    if value.is_integer() and any(style in name for style in ("CIRCLED", "PARENTHESIZED", "FULL STOP")):
        return f" {value:.0f}, "
    return plain


_ESCAPES = (
    Step("terminal colour", r"\x1b\[[0-9;]{0,20}[A-Za-z]"),
    # Only with the semicolon: html.unescape alone would find "&copy" in "cut&copy".
    Step("entity", r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});", _entity),
)
_FORMS = (
    Step(
        "surrogate pair",
        "[\ud800-\udbff][\udc00-\udfff]",
        lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16"),
    ),
    Step(
        "list number",
        f"({_ITEM}(?:(?!{_ITEM}).){{2,200}}+)(?<![第和或与])(?<! or )(?<! and )(?={_ITEM})",
        r"\1, ",
    ),
    Step("keycap", "(?<=[0-9#*])\ufe0f?\u20e3", ", "),
    Step("thousands", r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))|(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))", ","),
    Step("character form", r"(?<=\d)：(?=\d)", ":"),
    Step("power", "(?<=[0-9])⁻?[⁰¹²³⁴-⁹]+", lambda power: "^" + unicodedata.normalize("NFKC", power[0])),
    Step("character form", _NOT_PLAIN, lambda character: _plain(character[0])),
    Step("character form", f"[^ \n]?{_COMBINING}+", lambda letter: unicodedata.normalize("NFC", letter[0])),
)
