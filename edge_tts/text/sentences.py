"""Splitting text into sentences, whole or as it arrives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from edge_tts.text import ssml
from edge_tts.text.normalization.amounts import prefix_of_number
from edge_tts.text.splitting.announced import announced_code
from edge_tts.text.splitting.cuts import CLAUSE_PUNCTUATION
from edge_tts.text.splitting.ends import CLOSERS, STOPS
from edge_tts.text.splitting.reasoning import ReasoningFilter
from edge_tts.text.splitting.scanner import Scanner
from edge_tts.text.splitting.units import UnitKeeper
from edge_tts.text.types import Boundary, Mark, Sentence, Stretch

# A sentence is handed over before a blank line after it can be seen, so the next one has that pause.
PARAGRAPH_PAUSE_S = 0.7

_BLOCK = 256  # text is taken in blocks, so that cutting off a sentence copies little
_MOST_SKIPPED = 8
_PUNCTUATION = STOPS + CLAUSE_PUNCTUATION
_FINISHED = re.compile(r"(?:^|\s)(?!www\.)(?:[^\W\d_][\w'’-]+\.|[\w'’%°.,-]+[!?])\Z|\d(?:%|°[CF])\.\Z")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")


class SentenceSplitter:
    """Gives the same sentences however the text is fragmented, each as soon as its end is certain."""

    def __init__(self, eager: bool = False) -> None:
        """`eager` gives up that sameness, so that a listener need not wait for the next sentence to begin."""
        self._eager = eager
        self._last_fragment = ""
        self._filter = ReasoningFilter()
        self._skipped: list[Stretch] = []
        self._reader = ssml.SsmlReader()
        self._keeper = UnitKeeper()
        self._after_return = False
        self._text = ""  # the sentence in progress; it never starts with a space
        self._marks: list[Mark] = []
        self._scanner = Scanner(first=True)
        self._previous: Sentence | None = None
        self._line_breaks = 0  # since the last sentence
        self._pause_s: float | None = None
        self._rate = self._next_rate = 1.0
        self._ready: list[Sentence] = []

    def feed(self, fragment: str) -> Iterator[Sentence]:
        """Splits only as far as it is read, so that a book starts as soon as a sentence."""
        for start in range(0, len(fragment), _BLOCK):
            block = fragment[start : start + _BLOCK]
            second_half_of_crlf = self._after_return and block[0] == "\n"
            self._after_return = block[-1] == "\r"
            block = _LINE_BREAK.sub("\n", block[second_half_of_crlf:])
            self._take_in(block)
            yield from self._take_ready()
        # A model writes `.com` as one token; a sender of single letters gives no such sign.
        is_spelt, self._last_fragment = len(fragment) == len(self._last_fragment) == 1, fragment
        if (
            self._eager
            and not is_spelt
            and fragment.endswith(tuple(".!?"))
            and _FINISHED.search(self._text[-40:])
        ):
            self._take_in(" ")
            yield from self._take_ready()

    def finish(self) -> list[Sentence]:
        self._take_in("", last=True)
        for event in self._keeper.reorder(self._reader.feed("", last=True), last=True):
            self._handle(event)
        self._flush("sentence")
        if self._pause_s:
            self._ready.append(Sentence("", pause_before_s=self._pause_s))
            self._pause_s = None
        return self._take_ready()

    def _take_in(self, block: str, *, last: bool = False) -> None:
        for piece in self._filter.feed(block, last=last):
            if isinstance(piece, Stretch):
                self._skipped = [*self._skipped[-_MOST_SKIPPED:], piece]
            # A space in its place keeps the sentences around a block apart.
            for event in self._keeper.reorder(self._reader.feed(piece if isinstance(piece, str) else " ")):
                self._handle(event)

    def _take_ready(self) -> list[Sentence]:
        ready, self._ready = self._ready, []
        return ready

    def _handle(self, event: ssml.Event) -> None:
        match event:
            case ssml.Text(text, reading):
                self._add(text, reading)
            case ssml.Pause(seconds):
                self._flush("clause")
                self._pause_s = min((self._pause_s or 0) + seconds, ssml.MAX_BREAK_S)
            case ssml.Rate(factor):
                self._next_rate = factor
            case ssml.End(boundary):
                self._flush("sentence")
                if boundary == "paragraph":
                    self._line_breaks = 2

    def _add(self, text: str, reading: ssml.Reading | None) -> None:
        if self._next_rate != self._rate:
            # Punctuation just after </prosody> belongs to the words before it.
            rest = text if reading else text.lstrip(_PUNCTUATION)
            self._text += text[: len(text) - len(rest)]
            self._split(complete=False)
            if not rest:
                return
            # A sign or a currency just before <prosody> belongs to the number in it.
            unmarked = self._text[self._marks[-1].end if self._marks else 0 :]
            prefix = prefix_of_number(unmarked) if rest[0].isdigit() else ""
            self._text = self._text.removesuffix(prefix)
            self._flush("word")
            self._text += prefix
            text, self._rate = rest, self._next_rate
        if reading:
            self._marks.append(Mark(len(self._text), len(self._text) + len(text), *reading))
        self._text += text
        self._split(complete=False)

    def _split(self, *, complete: bool) -> None:
        self._drop_leading_space()
        while found := self._scanner.find_end(self._text, self._marks, complete=complete):
            self._emit(*found)

    def _flush(self, boundary: Boundary) -> None:
        self._split(complete=True)
        if self._text:
            last = self._text.rstrip().rstrip(CLOSERS)[-1:]
            if boundary != "sentence" and last and last in _PUNCTUATION:
                boundary = "sentence" if last in STOPS else "clause"
            self._emit(len(self._text), boundary)

    def _emit(self, end: int, boundary: Boundary) -> None:
        text = self._text[:end].rstrip()
        marks = tuple(mark for mark in self._marks if mark.start < end)
        # Alone, the tail of "？！" or a rule of dashes would only add a pause.
        if marks or text.strip(_PUNCTUATION + " -_=|"):
            if self._pause_s is None and self._previous and self._line_breaks > 1:
                self._pause_s = PARAGRAPH_PAUSE_S
            if self._previous and not marks:
                marks = announced_code(self._previous, text)
            self._previous = Sentence(text, boundary, marks, self._rate, self._pause_s, tuple(self._skipped))
            self._skipped = []
            self._ready.append(self._previous)
            self._line_breaks, self._pause_s = 0, None
        self._scanner = Scanner(first=self._previous is None)
        self._drop(end)
        self._drop_leading_space()

    def _drop_leading_space(self) -> None:
        if count := len(self._text) - len(self._text.lstrip()):
            self._line_breaks += self._text.count("\n", 0, count)
            self._drop(count)

    def _drop(self, count: int) -> None:
        self._text = self._text[count:]
        kept = (mark for mark in self._marks if mark.start >= count)
        self._marks = [replace(mark, start=mark.start - count, end=mark.end - count) for mark in kept]


def sentences_in(fragments: Iterable[str]) -> Iterator[Sentence]:
    splitter = SentenceSplitter()
    for fragment in fragments:
        yield from splitter.feed(fragment)
    yield from splitter.finish()


def split_sentences(text: str) -> list[Sentence]:
    return list(sentences_in([text]))
