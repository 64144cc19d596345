"""What the announcer reports about a request, and who is told."""

import logging
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, Literal, Self, TypeVar

from edge_tts.errors import Error
from edge_tts.request import MAX_NAME_CHARS

log = logging.getLogger(__name__)

ReplyRoute = Mapping[str, Any]  # JSON from the front end that took a request: who else is to hear of it
News = TypeVar("News")
State = Literal["queued", "started", "finished", "stopped", "expired", "failed", "rejected"]
OUTCOMES: tuple[State, ...] = ("finished", "stopped", "expired", "failed")


@dataclass(frozen=True)
class Event:
    id: str
    state: State
    reason: str | None = None  # a stable code
    error: str | None = None  # a sentence
    cached: bool | None = None
    first_audio_ms: float | None = None
    unpronounced: list[str] | None = None  # what was left out
    warnings: list[str] | None = None  # what was ignored or replaced
    unspoken: int | None = None  # how many whole sentences were left out
    heard: int | None = None  # on `stopped`: how many characters of the text were spoken

    @classmethod
    def rejection(cls, error: Error, given_id: object = None, warnings: Sequence[str] = ()) -> Self:
        """Quotes the sender's id, where the refused message had one that is fit to quote."""
        name = str(given_id) if type(given_id) in (str, int, float) else ""
        usable = 0 < len(name) <= MAX_NAME_CHARS and name.isprintable()
        return cls(
            name if usable else uuid.uuid4().hex,
            "rejected",
            error.reason,
            str(error),
            warnings=[*warnings] or None,
        )

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{each.name: saved[each.name] for each in fields(cls) if each.name in saved})

    def to_mapping(self) -> dict[str, Any]:
        """The JSON form."""
        return {name: value for name, value in vars(self).items() if value is not None}


class Subscribers(Generic[News]):
    """They are called on the event loop, and must not wait."""

    def __init__(self) -> None:
        self._callbacks: list[Callable[[News], object]] = []
        self.add, self.remove = self._callbacks.append, self._callbacks.remove

    def tell(self, news: News) -> None:
        for callback in self._callbacks.copy():
            try:
                callback(news)
            except Exception:  # one must not cost the others
                log.exception("Unexpected error in a subscriber")
