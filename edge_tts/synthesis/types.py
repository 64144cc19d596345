"""What callers hand to the runtime, and what they get back."""

import enum
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_tts.errors import Error
from edge_tts.families.voice import Voice
from edge_tts.request import MAX_SPEED, MIN_SPEED, Request
from edge_tts.text.types import Sentence


class Urgency(enum.IntEnum):
    """Who gets the cores first. Among equals, the job whose listener runs out of audio first."""

    ALARM = 0
    LIVE = 1
    FILE = 2
    IDLE = 3


class Selection(NamedTuple):
    """A text's voice. It holds until the config or the default voice changes."""

    voice: Voice
    under: object


@dataclass(frozen=True)
class SynthesisOptions:
    """How a job's text is to be spoken."""

    voice: str | None = None  # None gives each sentence to its language's voice
    lang: str | None = None
    speed: float = 1.0
    _: KW_ONLY
    selection: Selection | None = None  # if its voice has been selected already
    lang_before: str | None = None  # of the text that this one continues
    urgency: Urgency = Urgency.LIVE
    exact: bool = False  # no approximation, where memory allows
    cache: bool = True
    pin: bool = False  # keep its sentences on disk, safe from eviction
    offload: bool = True  # may be sent to an upstream server
    even_loudness: bool = False  # at the standard loudness; otherwise at the first voice's own
    timed_words: bool = False
    skip_sentences: int = 0  # resume an interrupted text at this sentence
    partial: bool = True  # words that no voice speaks are left out and reported, instead of failing the text
    keep_going: bool = False  # a sentence that fails is reported in `Job.unspoken`, and the rest is spoken
    sample_rate: int | Literal["first", "own"] = "first"  # or that of the first voice, or each voice's own
    eager: bool = False  # a fragment that ends in a word and a stop ends its sentence
    workers: int = 0  # sentences that are rendered side by side, ahead of their turn
    turn: int = 0  # it gets a worker only when no job of an earlier turn can use it

    @classmethod
    def of(cls, request: Request, **more: Any) -> Self:
        return cls(request.voice, request.lang, request.speed, even_loudness=True, **more)

    def speed_of(self, sentence: Sentence) -> float:
        return min(max(self.speed * sentence.rate, MIN_SPEED), MAX_SPEED)


class Unspoken(NamedTuple):
    """A sentence that is missing from the audio."""

    number: int  # from 0
    sentence: Sentence
    error: Error
    is_fault: bool  # otherwise no voice could pronounce it


@dataclass(frozen=True)
class TimedWord:
    text: str
    start_s: float  # from the first sample of the chunk that carries it
    end_s: float


@dataclass(frozen=True)
class Chunk:
    """Audio of one job. No chunk is empty."""

    samples: NDArray[np.float32]
    sample_rate: int
    sentence_index: int = 0
    sentence: Sentence = Sentence("")  # noqa: RUF009 (it is frozen)
    # Audio still to come before a place where playback may wait without tearing a clause; 0 at such a place.
    clause_remaining_s: float = 0.0
    is_pause: bool = False  # silence before the sentence, or between its clauses
    cached: bool = False
    words: tuple[TimedWord, ...] = ()  # on the first chunk of a clause, if asked for
