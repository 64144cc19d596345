"""Counts of how requests ended, and of how soon their audio began."""

import asyncio
import collections
import statistics

from edge_tts.errors import Error, InputError

FIRST_AUDIO_BOUNDS_S = (0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, float("inf"))


class RequestStats:
    def __init__(self) -> None:
        self.requests: collections.Counter[tuple[str, str]] = collections.Counter()  # by front end, outcome
        self.fallbacks = 0
        self.audio_s = 0.0
        self.first_audio_within = dict.fromkeys(FIRST_AUDIO_BOUNDS_S, 0)
        self.first_audio_total_s = 0.0
        self._recent_s: collections.deque[float] = collections.deque(maxlen=20)

    @property
    def recent_first_audio_ms(self) -> float | None:
        return round(statistics.median(self._recent_s) * 1000, 1) if self._recent_s else None

    def note_first_audio(self, seconds: float) -> None:
        self._recent_s.append(seconds)
        self.first_audio_total_s += seconds
        for bound in self.first_audio_within:
            self.first_audio_within[bound] += seconds <= bound

    def note_end(self, frontend: str, error: BaseException | None) -> None:
        self.requests[frontend, _outcome(error)] += 1


def _outcome(error: BaseException | None) -> str:
    if error is None:
        return "served"
    if isinstance(error, asyncio.CancelledError | ConnectionError):
        return "abandoned"
    if isinstance(error, InputError):
        return "invalid"
    return "refused" if isinstance(error, Error) and error.reason == "overloaded" else "failed"
