"""What passes between the stages of reading: Sentence -> Spoken -> Phonemes."""

from dataclasses import asdict, dataclass, field
from typing import Literal

Boundary = Literal["word", "clause", "sentence", "paragraph"]
Notation = Literal["ipa", "pinyin"]
Group = tuple[str, ...]  # the IPA phonemes that espeak writes between two spaces


@dataclass(frozen=True)
class Mark:
    """An instruction from SSML on how to read `text[start:end]` of a sentence."""

    start: int
    end: int
    kind: Literal["say-as", "sub", "ipa", "pinyin"]
    value: str


@dataclass(frozen=True)
class Stretch:
    """What became of a piece of the text. If nothing is spoken, `rule` names the reason."""

    written: str
    spoken: str
    rule: str


@dataclass(frozen=True)
class Sentence:
    """A sentence as written, or a bounded part of an endless one."""

    text: str
    boundary: Boundary = "sentence"  # what ends it
    marks: tuple[Mark, ...] = ()
    rate: float = 1.0
    pause_before_s: float | None = None  # an explicit break; it replaces the natural pause
    skipped: tuple[Stretch, ...] = field(default=(), compare=False, repr=False)  # reasoning, in or before it


@dataclass(frozen=True)
class Span:
    """Words and punctuation in one language, with nothing left to expand."""

    text: str
    lang: str
    pronunciation: tuple[Notation, str] | None = None  # from the lexicon or SSML


@dataclass(frozen=True)
class Spoken:
    spans: tuple[Span, ...]
    unpronounced: tuple[str, ...] = ()
    edits: tuple[Stretch, ...] = ()  # what the lexicon, SSML and clean-up changed before the rules ran
    stretches: tuple[Stretch, ...] = ()  # all that they left, in order

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def account(self) -> dict[str, list[dict[str, str]]]:
        """What became of each piece of the sentence, ready for JSON."""
        return {"edits": list(map(asdict, self.edits)), "stretches": list(map(asdict, self.stretches))}


@dataclass(frozen=True)
class Word:
    """A spoken word, which is `symbols[start:end]` of its phonemes."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Phonemes:
    """Symbols of one alphabet, punctuation and spaces included, without padding or end marks."""

    symbols: tuple[str, ...]
    words: tuple[Word, ...] = ()
    boundary: Boundary = "sentence"  # what ends it
    unpronounced: tuple[str, ...] = ()
