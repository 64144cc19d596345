"""A request that the speaker has accepted, and how far it has got."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from edge_tts.request import Request
from edge_tts.service.clock import Moment
from edge_tts.service.outbox import Reply
from edge_tts.synthesis.omissions import abridged

MAX_CRASHES = 2  # then its text is not tried again


@dataclass(frozen=True)
class Origin:
    """What a front end knows about how a request came."""

    reply: Reply = field(default_factory=dict)
    delivery: str | None = None  # the same when a broker delivers this very message again
    redelivered: bool = False
    expires_in_s: float | None = None  # what the broker left of the message's own lifetime
    warnings: Sequence[str] = ()  # what was ignored in reading it
    backlog: dict[str, "Announcement"] | None = None  # by text, what else the broker kept during this outage
    on_alarm_topic: bool = False


@dataclass(eq=False)
class Announcement:
    request: Request
    ttl: float | None  # the one in force; None waits for ever
    reply: Reply = field(default_factory=dict)
    received: Moment = field(default_factory=Moment.now)
    number: int = 0  # in order of arrival
    sentence: int = 0  # where it starts or resumes
    started: bool = False
    crashes: int = 0  # how often the process died while working on it
    recovered: bool = False  # from the journal or a redelivery, so it may be what crashed the process
    warnings: list[str] = field(default_factory=list)
    unpronounced: list[str] = field(default_factory=list)
    # Not saved:
    on_alarm_topic: bool = False
    heard: bool = False  # since this process started
    first_audio_ms: float | None = None
    device_losses: int = 0

    @property
    def is_alarm(self) -> bool:
        return self.request.priority == "alarm"

    def note(self, warnings: Iterable[str], unpronounced: Iterable[str] = ()) -> None:
        self.warnings = list(dict.fromkeys([*self.warnings, *warnings]))
        self.unpronounced = abridged([*self.unpronounced, *unpronounced])

    def time_left(self) -> tuple[float, str]:
        """The seconds in which playback must start, and the field that says so."""
        if self.heard:
            return math.inf, "ttl"
        limits = [(math.inf if self.ttl is None else self.ttl - self.received.age(), "ttl")]
        if self.request.expires_at is not None:
            limits.append((self.request.expires_at.timestamp() - time.time(), "expires_at"))
        return min(limits)
