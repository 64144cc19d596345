"""What the service reports about a request."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from edge_tts.errors import Error
from edge_tts.request import MAX_NAME_CHARS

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

    def to_mapping(self) -> dict[str, Any]:
        """The JSON form."""
        return {name: value for name, value in vars(self).items() if value is not None}
