"""Keeps a request that kills the process from doing so for ever.

A crash leaves no time to write anything. So while a request is at work, its saved count is one too high, and
it is put right when the work stops. The next process therefore finds the count raised exactly for what was at
work when this one died.
"""

from dataclasses import dataclass

from edge_tts.errors import Error

_LIMIT = 2


@dataclass
class Crashes:
    count: int = 0
    # It comes from the journal or a redelivery. Work on it must wait until its raised count is on disk.
    is_suspect: bool = False

    def to_save(self, at_work: bool) -> int:
        return self.count + at_work

    @property
    def must_run_alone(self) -> bool:
        """Or it would take another request down with it."""
        return self.count > 0

    @property
    def verdict(self) -> Error | None:
        """Why its text is not tried again."""
        message = "The service died twice while speaking this request, so its text is not tried again."
        return Error(message, reason="crashed") if self.count >= _LIMIT else None

    def is_hopeless(self, is_alarm: bool) -> bool:
        """An alarm has as many tries again for its chime."""
        return self.count >= _LIMIT * (2 if is_alarm else 1)
