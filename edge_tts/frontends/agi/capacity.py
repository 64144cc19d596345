"""Admits as many calls as the board can speak to without gaps."""

from edge_tts.audio.playback.holdback import MARGIN, THROTTLED_MARGIN
from edge_tts.errors import Error
from edge_tts.families.voice import Model
from edge_tts.synthesis.job import Job
from edge_tts.synthesis.runtime import Runtime


class Capacity:
    """One worker makes all speech, and each call needs its real-time factor's share of that worker's time."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._models: dict[Job, Model] = {}

    def check(self, model: Model) -> None:
        """A lone call is always served: pauses are better than nothing, and it renews the measure."""
        # A call that only plays what has been made costs nothing.
        self._models = {
            job: each for job, each in self._models.items() if not (job.finished or job.cancelled)
        }
        margin = THROTTLED_MARGIN if self._runtime.is_hot else MARGIN
        if self._models and margin * (self._load() + self._share(model)) > 1:
            raise Error(
                f"The board cannot keep up with more calls than the {len(self._models)} in progress.",
                reason="overloaded",
            )

    def add(self, job: Job, model: Model) -> None:
        self._models[job] = model

    def _load(self) -> float:
        """A job's own factor, once it is known, also counts the live speech of clients other than calls."""
        with_rivals = min(filter(None, (job.real_time_factor for job in self._models)), default=0.0)
        return max(sum(map(self._share, self._models.values())), with_rivals)

    def _share(self, model: Model) -> float:
        profiles = self._runtime.profiles
        return profiles.real_time_factor(model, profiles.live(model))
