"""A request that the announcer has accepted, and how far it has got."""

import enum
import math
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from edge_tts.announcer.crashes import Crashes
from edge_tts.announcer.events import ReplyRoute
from edge_tts.announcer.store.clock import Moment
from edge_tts.audio.samples import Samples
from edge_tts.errors import Error
from edge_tts.request import MAX_TEXT_CHARS, Request
from edge_tts.synthesis.omissions import abridged
from edge_tts.synthesis.types import Selection

_LEAST_REST_S = 0.2

# Recorded sound in place of a text: short blocks with their rate, from the given second on. It raises
# `Error`. After an interruption it is called again, for at most MEDIA_REWIND_S before the last that it gave.
MEDIA_REWIND_S = 8.0
Media = Callable[[float], AsyncGenerator[tuple[Samples, int], None]]


class Stage(enum.Enum):
    """The sequencer's module shows the moves between them."""

    WAITING = enum.auto()
    MARKING = enum.auto()  # that it is at work is being saved
    MARKED = enum.auto()
    PREPARING = enum.auto()  # being synthesised while another plays
    PREPARED = enum.auto()
    PLAYING = enum.auto()

    @property
    def is_at_work(self) -> bool:
        """A crash now would count against it."""
        return self not in (Stage.WAITING, Stage.PREPARED)


@dataclass(frozen=True)
class Origin:
    """What a front end knows about how a request came."""

    reply: ReplyRoute = field(default_factory=dict)
    notes: Mapping[str, Any] = field(default_factory=dict)  # its own, to be saved in one with the request
    crashes: Crashes = field(default_factory=Crashes)
    expires_in_s: float | None = None  # what the broker left of the message's own lifetime
    warnings: Sequence[str] = ()  # what was ignored in reading it
    backlog: dict[str, "Announcement"] | None = None  # by text, what else the broker kept during this outage
    on_alarm_topic: bool = False
    media: Media | None = None
    is_background: bool = False  # such as music: every other request interrupts it


@dataclass(eq=False)
class Announcement:
    request: Request
    ttl: float | None  # the one in force; None waits for ever
    reply: ReplyRoute = field(default_factory=dict)
    received: Moment = field(default_factory=Moment.now)
    number: int = 0  # in order of arrival
    sentence: int = 0  # where it starts or resumes
    heard: int = 0  # characters of its text
    started: bool = False
    parts: list[str] = field(default_factory=list)  # of its text, after the first
    takes_text: bool = False  # more of them are to come
    cut_short: Error | None = None  # why its text ended before its sender ended it
    rounds: int = 0  # how often it has been played through
    rested: Moment | None = None  # since the last round
    crashes: Crashes = field(default_factory=Crashes)
    warnings: list[str] = field(default_factory=list)
    unpronounced: list[str] = field(default_factory=list)
    on_alarm_topic: bool = False
    given_id: str | None = None  # of an alarm that repeats under another; `stop` takes it too
    # Not saved:
    stage: Stage = Stage.WAITING
    media: Media | None = None
    is_background: bool = False
    is_called_off: bool = False  # by a stop, even one that came before it was queued, or by a newer one
    last_part_at: float = math.inf  # monotonic; its sender is not waited for until this is set
    selection: Selection | None = None
    has_sounded: bool = False  # in this round, since this process started
    most_heard: int = 0  # an interruption takes `heard` back to the start of its sentence
    first_audio_ms: float | None = None
    unspoken: set[int] = field(default_factory=set)  # sentences
    device_losses: int = 0

    @property
    def is_alarm(self) -> bool:
        return self.request.priority == "alarm"

    @property
    def text(self) -> str:
        return "".join([self.request.text, *self.parts])

    @property
    def room(self) -> int:
        """For more characters."""
        return max(0, MAX_TEXT_CHARS - len(self.text))

    @property
    def has_more_rounds(self) -> bool:
        """After this one."""
        return self.request.repeat is True or self.rounds + 1 < self.request.repeat

    @property
    def rest_s(self) -> float:
        """Until its next round. However short, it lets another request begin."""
        if self.rested is None:
            return 0.0
        return max(0.0, max(self.request.repeat_every, _LEAST_REST_S) - self.rested.age())

    def note(self, warnings: Iterable[str], unpronounced: Iterable[str] = ()) -> None:
        self.warnings = list(dict.fromkeys([*self.warnings, *warnings]))
        self.unpronounced = abridged([*self.unpronounced, *unpronounced])

    def time_left(self) -> tuple[float, str]:
        """The seconds in which its round must start, and the field that says so."""
        if self.has_sounded:
            return math.inf, "ttl"
        ttl = self.request.ttl if self.rounds else self.ttl  # only its own also ends its repeats
        limits = [(math.inf if ttl is None else ttl - self.received.age(), "ttl")]
        if self.request.expires_at is not None:
            limits.append((self.request.expires_at.timestamp() - time.time(), "expires_at"))
        return min(limits)
