"""The SSML subset, read from fragments of any size.

It is forgiving, because an announcement with a slip in its markup must still be heard: what is not a tag is
text, an open element ends with the text, and a value that makes no sense is logged and ignored.
"""

import html
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from edge_tts.request import MAX_SPEED, MIN_SPEED
from edge_tts.text.types import Boundary

log = logging.getLogger(__name__)

MAX_BREAK_S = 10.0
_LONGEST_TAG = 600
_LONGEST_MARKED = 200
_DEEPEST = 32

_TAG = re.compile(
    r"""<(?P<closing>/?)(?P<name>[A-Za-z][\w:-]*+)"""
    r"""(?P<attributes>(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>/]++))*+)\s*+(?P<empty>/?)>"""
    r"""|<\?xml[^>]*+>|<!--.*?-->|<!DOCTYPE speak[^>]*+>""",
    re.DOTALL,
)
_UNFINISHED_TAG = re.compile(r"""<(?:/?|/?[A-Za-z?](?:[^<>"']|"[^"]*+"?|'[^']*+'?)*+|!.*)""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_NEEDED_ATTRIBUTE = {"say-as": "interpret-as", "sub": "alias", "phoneme": "ph", "prosody": "rate"}
_OUTSIDE_SPEAK = ("speak", "break", *_NEEDED_ATTRIBUTE, "?xml", "!doctype")
_STRENGTHS_S = {"none": 0.0, "x-weak": 0.1, "weak": 0.25, "medium": 0.5, "strong": 0.8, "x-strong": 1.2}
_RATES = {"x-slow": 0.6, "slow": 0.8, "medium": 1.0, "default": 1.0, "fast": 1.25, "x-fast": 1.6}

Reading = tuple[Literal["say-as", "sub", "ipa", "pinyin"], str]


@dataclass(frozen=True)
class Text:
    text: str
    reading: Reading | None = None


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Rate:
    factor: float


@dataclass(frozen=True)
class End:
    boundary: Boundary


Event = Text | Pause | Rate | End


class SsmlReader:
    def __init__(self) -> None:
        self._pending = ""
        self._in_speak = False
        self._rates = [1.0]
        self._element: str | None = None  # the say-as, sub or phoneme that is open
        self._reading: Reading | None = None
        self._marked = ""

    def feed(self, fragment: str, *, last: bool = False) -> Iterator[Event]:
        text, self._pending, position = self._pending + fragment, "", 0
        while (start := text.find("<", position)) >= 0:
            yield from self._text(text[position:start])
            window = text[start : start + _LONGEST_TAG]
            tag = _TAG.match(window)
            if tag is None and not last and len(window) < _LONGEST_TAG and self._may_become_a_tag(window):
                self._pending = window
                return
            if tag is not None and self._is_markup(tag):
                yield from self._tag(tag)
                position = start + tag.end()
            else:
                yield from self._text("<")
                position = start + 1
        yield from self._text(text[position:])
        if last:
            yield from self._close_element()

    def _may_become_a_tag(self, window: str) -> bool:
        name = window[1:].removeprefix("/").lower()
        known = self._in_speak or any(
            name.startswith(each) or each.startswith(name) for each in _OUTSIDE_SPEAK
        )
        return known and _UNFINISHED_TAG.fullmatch(window) is not None

    def _is_markup(self, tag: re.Match[str]) -> bool:
        """Outside `speak`, only a tag that can mean nothing else: "press <break> now" is text."""
        name = (tag["name"] or "").lower()
        if self._in_speak or name == "speak" or tag[0].startswith(("<?xml", "<!DOCTYPE")):
            return True
        if tag["closing"]:
            return name == self._element or (name == "prosody" and len(self._rates) > 1)
        if name == "break":
            return bool(tag["empty"] or tag["attributes"])
        return _NEEDED_ATTRIBUTE.get(name) in _attributes(tag)

    def _text(self, text: str) -> Iterator[Event]:
        if self._element is not None:
            room = _LONGEST_MARKED - len(self._marked)
            self._marked += text[:room]
            text = text[room:]
            if text:  # most likely the closing tag was forgotten
                yield from self._close_element()
        if text:
            # In XML a line break is only a space.
            yield Text(text.replace("\n", " ") if self._in_speak else text)

    def _tag(self, tag: re.Match[str]) -> Iterator[Event]:
        name, attributes = (tag["name"] or "").lower(), _attributes(tag)
        if name in ("speak", "p", "s"):
            yield from self._close_element()
            yield End("paragraph" if name == "p" else "sentence")
            if name == "speak":
                self._in_speak = not tag["closing"] and not tag["empty"]
        elif name == "break" and not tag["closing"]:
            yield from self._close_element()
            yield Pause(_pause_s(attributes))
        elif name == "prosody" and not tag["empty"]:
            yield from self._close_element()
            if tag["closing"]:
                self._rates = self._rates[:-1] or [1.0]
            else:
                rate = self._rates[-1] * _rate(attributes.get("rate", "medium"))
                self._rates = [*self._rates[:_DEEPEST], min(max(rate, MIN_SPEED), MAX_SPEED)]
            yield Rate(self._rates[-1])
        elif name in _NEEDED_ATTRIBUTE:
            yield from self._close_element()
            if not tag["closing"]:
                self._element, self._reading = name, _reading(name, attributes)
            if tag["empty"]:
                yield from self._close_element()

    def _close_element(self) -> Iterator[Event]:
        text = " ".join(self._marked.split())
        if not text and self._reading and self._reading[0] != "say-as":
            text = self._reading[1][:_LONGEST_MARKED].strip()
        if text:
            yield Text(text, self._reading)
        self._element, self._reading, self._marked = None, None, ""


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag["attributes"] or "")
    return {name.lower(): html.unescape("".join(values)).strip() for name, *values in found}


def _reading(element: str, attributes: dict[str, str]) -> Reading | None:
    needed = _NEEDED_ATTRIBUTE[element]
    value = attributes.get(needed)
    alphabet = attributes.get("alphabet", "ipa").lower()
    if value is None:
        log.warning("SSML: <%s> needs the attribute %s; its text is read as usual.", element, needed)
    elif element == "sub":
        return "sub", value
    elif element == "say-as":
        return "say-as", f"{value}:{attributes.get('format', '')}".lower().rstrip(":")
    elif alphabet == "ipa":
        return "ipa", value
    elif alphabet in ("pinyin", "py", "x-pinyin", "x-amazon-pinyin"):
        return "pinyin", value
    else:
        log.warning("SSML: an alphabet is unknown; use ipa or pinyin. Its text is read as usual.")
    return None


def _pause_s(attributes: dict[str, str]) -> float:
    if time := re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(ms|s|)", attributes.get("time", "").lower()):
        in_seconds = time[2] == "s" or (not time[2] and float(time[1]) <= MAX_BREAK_S)
        return min(float(time[1]) / (1 if in_seconds else 1000), MAX_BREAK_S)
    if "time" in attributes:
        log.warning("SSML: a break time is not like 500ms or 2s; a medium break is used.")
    return _STRENGTHS_S.get(attributes.get("strength", "").lower(), _STRENGTHS_S["medium"])


def _rate(value: str) -> float:
    if number := re.fullmatch(r"([+-]?)(\d+\.?\d*|\.\d+)\s*(%?)", value):
        factor = float(number[2]) / (100 if number[3] else 1)
        return {"": factor, "+": 1 + factor, "-": 1 - factor}[number[1]]
    if value.lower() not in _RATES:
        log.warning("SSML: a rate is not like slow, 80% or +20%; it is ignored.")
    return _RATES.get(value.lower(), 1.0)
