"""The last step of a spoken form: tidy its punctuation, and part it by script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from edge_tts.text.scripts import HAN, LATIN
from edge_tts.text.types import Span, Stretch

# A word with a given pronunciation passes through the rules as one private character, which no rule reads.
FIRST_STAND_IN = 0xF0000
_STAND_INS = "\U000f0000-\U0010fffd"

UNPRONOUNCED = "unpronounced"  # such a stretch holds what is reported, in place of words

_PAUSES = ",.!?;:…—，。！？；：、"
_PUNCTUATION = _PAUSES + "()\"'“”‘（）《》-"
_UNREADABLE = re.compile(f"[^{HAN}{LATIN}{_STAND_INS} {_PUNCTUATION}]+")
_SILENT = set("*#_/|~^<>[]{}【】〈〉〔〕«»‹›·`„‚¡¿†‡¶←⁄–")
_RUN = re.compile(
    f"(?P<given>[{_STAND_INS}])|(?P<zh>[{HAN}][^{LATIN}{_STAND_INS}]*)|(?P<en>[{LATIN}][^{HAN}{_STAND_INS}]*)"
)

_ONE_NUMBER = re.compile("[二三四五六七八九]十|十[一二两三四五六七八九]")  # 周五19点 is not 周五十九点

_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\.{2,}|…+|。{2,}", "…"),
        (r"\.(?=,)", ""),
        (r" [-–]+ |-{2,}|—+", "—"),
        (rf"(?<![{LATIN}])-|-(?![{LATIN}])", " "),
        (r" +", " "),
        (r"[(（] ?[)）]|“ ?”", ""),
        (rf" (?=[{_PAUSES})）”])|(?<=[(（“，。！？；：、]) ", ""),
        (r"[,，、;；:：—]+(?=[.!?。！？])|(?<=[,.!?;:…—，。！？；：、])[,，、]+", ""),
        (r"([!?！？])[!?！？]+", r"\1"),
        (rf"([,.!?;:…])(?=[{LATIN}])|(:)(?=[{HAN}])", r"\1\2 "),
        (r" ?— ?", " — "),
        (rf"(?<=[{HAN}]), ?(?=[{HAN}])", "，"),
        (rf"^[ {_PAUSES}]+| +$", ""),
    )
]


def without_unreadable(stretch: Stretch) -> Iterator[Stretch]:
    """`stretch` in parts, in which what neither language can say is silent or marked as UNPRONOUNCED."""
    if stretch.written != stretch.spoken:  # a rule's words, in which an address may have any character
        lost = [_without_punctuation(run) for run in _UNREADABLE.findall(stretch.spoken)]
        yield Stretch(stretch.written, _UNREADABLE.sub(" ", stretch.spoken), stretch.rule)
        yield from (Stretch("", each, UNPRONOUNCED) for each in lost if each)
        return
    for index, part in enumerate(re.split(f"({_UNREADABLE.pattern})", stretch.written)):
        shown = _without_punctuation(part) if index % 2 else ""
        if index % 2 == 0:
            yield from [Stretch(part, part, stretch.rule)] if part else []
        elif any(unicodedata.category(c)[0] != "M" for c in shown):
            yield Stretch(part, shown, UNPRONOUNCED)
        elif shown == part:
            yield Stretch(part, "", "stray accent")
        else:
            yield Stretch(part, ", " if part in ("】", "–") else " ", "punctuation")


def _without_punctuation(run: str) -> str:
    return "".join(c for c in run if c not in _SILENT and unicodedata.category(c)[0] not in "PZ")


def spoken_text(stretches: Iterable[Stretch]) -> str:
    """Their words, parted where two words or numbers would run together."""
    parts = [""]
    for stretch in stretches:
        if words := " " if stretch.rule == UNPRONOUNCED else stretch.spoken:
            meeting = parts[-1][-1:] + words[0]
            if stretch.written[:1].isdigit() and _ONE_NUMBER.fullmatch(meeting):
                words = "，" + words
            parts.append(" " * (len(meeting) == 2 and meeting.isalnum() and max(meeting) < "\u2000") + words)
    return "".join(parts)


def tidy(text: str) -> str:
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text


def spans_by_script(text: str, given: Mapping[str, Span]) -> tuple[Span, ...]:
    """Punctuation stays with the words before it; with no words there are no spans."""
    spans: list[Span] = []
    position = 0
    for run in _RUN.finditer(text):
        span = given[run[0]] if run["given"] else Span(run[0], run.lastgroup or "")
        gap, position = text[position : run.start()], run.end()
        if gap and not run["given"]:
            span = Span(gap + span.text, span.lang)
        elif gap:
            spans.append(Span(gap, span.lang))
        spans.append(span)
    if spans and text[position:]:
        spans.append(Span(text[position:], spans[-1].lang))
    return tuple(spans)


def spans_in_one_language(text: str, lang: str, given: Mapping[str, Span]) -> tuple[Span, ...]:
    if not any(character.isalnum() or character in given for character in text):
        return ()
    return tuple(given.get(part) or Span(part, lang) for part in re.split(f"([{_STAND_INS}])", text) if part)
