"""Cuts spoken text into words, runs of Chinese characters and punctuation marks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby
from typing import Literal

from edge_tts.text.languages.mixed import MIXED
from edge_tts.text.scripts import HAN
from edge_tts.text.types import Notation, Span

PAUSES = ",.;:!?—…"
OPENERS = "(“"

# Each mark of any script, as the ASCII or typographic mark that the voices were trained on.
_MARKS = {
    written: mark
    for mark, forms in {
        ",": ",，、،､",
        ".": ".。．｡।॥۔։።",
        ";": ";；؛\u037e",
        ":": ":：",
        "!": "!！",
        "?": "?？؟",
        "—": "—–―",
        "…": "…⋯",
        "(": "([{（【［〔",
        ")": ")]}）】］〕",
        "“": "“«„「『《〈",
        "”": "”»」』》〉",
        '"': '"＂',
    }.items()
    for written in forms
}
_SILENT = "'‘’‚`´-‐‑_|¿¡·・•~～"
_MARK_CLASS = re.escape("".join(_MARKS))
_LETTER = rf"[^\s\x00-\x1f{_MARK_CLASS}{re.escape(_SILENT)}{HAN}]"
_TOKEN = re.compile(
    rf"(?P<han>[{HAN}]+)"
    rf"|(?P<word>(?:-(?=\d))?{_LETTER}+(?:(?:['’·.‐‑-]|(?<=\d)[,:](?=\d)){_LETTER}+)*)"
    rf"|(?P<ellipsis>\.{{2,}})|(?P<dash>(?<=\s)-+(?=\s)|--+)|(?P<mark>[{_MARK_CLASS}])"
)


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "han", "mark"]
    text: str
    start: int  # in the spans' joined text
    lang: str
    pronunciation: tuple[Notation, str] | None = None


def tokenize(spans: Sequence[Span]) -> list[Token]:
    tokens: list[Token] = []
    offset, quotes = 0, cycle("“”")  # straight ones open and close in turn
    for span in _merged(spans):
        if span.pronunciation:
            tokens.append(Token("word", span.text.strip(), offset, span.lang, span.pronunciation))
        else:
            tokens.extend(_tokens_of(span, offset, quotes))
        offset += len(span.text)
    return tokens


def _merged(spans: Sequence[Span]) -> Iterator[Span]:
    """Joins neighbours of one language, since a word may lie across them."""
    for (lang, pronunciation), run in groupby(spans, lambda span: (span.lang, span.pronunciation)):
        if pronunciation:
            yield from run
        else:
            yield Span("".join(span.text for span in run), lang)


def _tokens_of(span: Span, offset: int, quotes: Iterator[str]) -> Iterator[Token]:
    for match in _TOKEN.finditer(span.text):
        start = offset + match.start()
        if match["han"]:
            # In another language, such as Cantonese, the characters are not Mandarin.
            yield Token("han" if span.lang in MIXED else "word", match[0], start, span.lang)
        elif match["word"]:
            yield Token("word", unicodedata.normalize("NFC", match[0]).replace("’", "'"), start, span.lang)
        else:
            mark = "…" if match["ellipsis"] else "—" if match["dash"] else _MARKS[match[0]]
            if mark == ";" and span.lang == "el":
                mark = "?"  # as Greek writes it
            yield Token("mark", next(quotes) if mark == '"' else mark, start, span.lang)
