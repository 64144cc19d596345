"""What the front ends find wrong. The health report lists it."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator

log = logging.getLogger(__name__)


class Problems:
    def __init__(self, elsewhere: Callable[[], Iterable[tuple[str, str]]] = tuple) -> None:
        """`elsewhere` gives the problems of the rest of the service, each with its code."""
        self._elsewhere = elsewhere
        self.messages_lost = 0  # by the broker, before they reached us
        self._by_subject: dict[str, str] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_subject.values())

    def with_codes(self) -> list[tuple[str, str]]:
        """All that the service has. The page translates by code; a front end's is the subject."""
        return [*self._elsewhere(), *self._by_subject.items()]

    def has(self, subject: str) -> bool:
        return subject in self._by_subject

    def set(self, subject: str, problem: str, level: int = logging.ERROR, for_s: float | None = None) -> None:
        """It is logged if it is news."""
        if problem != self._by_subject.get(subject):
            log.log(level, "%s", problem)
        self.clear(subject)
        self._by_subject[subject] = problem
        if for_s is not None:
            self._timers[subject] = asyncio.get_running_loop().call_later(for_s, self.clear, subject)

    def clear(self, *subjects: str) -> None:
        for subject in subjects:
            self._by_subject.pop(subject, None)
            if timer := self._timers.pop(subject, None):
                timer.cancel()
