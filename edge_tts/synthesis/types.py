"""What callers hand to the runtime, and what they get back."""

import enum
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import NDArray

from edge_tts.text.types import Sentence


class Urgency(enum.IntEnum):
    """Who gets the cores first. Among equals, the job whose listener runs out of audio first."""

    ALARM = 0
    LIVE = 1
    FILE = 2
    IDLE = 3


@dataclass(frozen=True)
class Speech:
    """How a job's text is to be spoken."""

    voice: str | None = None  # None gives each sentence to its language's voice
    lang: str | None = None
    speed: float = 1.0
    _: KW_ONLY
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
    keep_going: bool = False  # a sentence that fails is reported in `Job.failures`, and the rest is spoken


@dataclass(frozen=True)
class TimedWord:
    text: str
    start_s: float  # from the first sample of the chunk that carries it
    end_s: float


@dataclass(frozen=True)
class Chunk:
    """Audio of one job. All its chunks have one sample rate, and no chunk is empty."""

    samples: NDArray[np.float32]
    sample_rate: int
    sentence_index: int
    sentence: Sentence
    # Audio still to come before a place where playback may wait without tearing a clause; 0 at such a place.
    clause_remaining_s: float = 0.0
    is_pause: bool = False  # silence before the sentence, or between its clauses
    cached: bool = False
    words: tuple[TimedWord, ...] = ()  # on the first chunk of a clause, if asked for
