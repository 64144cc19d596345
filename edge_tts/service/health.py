"""Watches the service's parts and the board's temperature, and says how they are."""

import asyncio
import logging
import time
from typing import Any

import hwprobe
from edge_tts import __version__
from edge_tts.service.deep_check import deep_check
from edge_tts.service.device import Device
from edge_tts.service.holdback import MARGIN, THROTTLED_MARGIN
from edge_tts.service.journal import Journal
from edge_tts.service.limits import step_limit_s
from edge_tts.service.outbox import Outbox
from edge_tts.service.speaker import Speaker
from edge_tts.synthesis.runtime import Runtime

log = logging.getLogger(__name__)

_THERMAL_EVERY_S = 10.0
_COOL_FOR_S = 120.0  # so that the variant does not flip each time the board crosses its limit


class Health:
    def __init__(
        self, runtime: Runtime, speaker: Speaker, device: Device, journal: Journal, outbox: Outbox
    ) -> None:
        self.ready = False
        self.problems: dict[str, str | None] = {}  # what front ends report, by subject
        self.messages_lost = 0  # by the broker, before they reached us
        self._runtime = runtime
        self._speaker = speaker
        self._device = device
        self._journal = journal
        self._outbox = outbox
        self._began = time.monotonic()
        self._thermal = hwprobe.Thermal(None, None, None)
        self._hot_until: float | None = None
        self._deep_check: asyncio.Task[dict[str, Any]] | None = None

    def stuck(self) -> str | None:
        """What only a restart will mend."""
        if self._device.is_stuck:
            return "The player is stuck in the sound driver. Restart the service."
        stats = self._runtime.stats()
        if self.ready and stats.step_age_s > step_limit_s(stats.real_time_factor or 1.0):
            return "Synthesis is stuck. Restart the service."
        return None

    def report(self) -> dict[str, Any]:
        """Never waits for synthesis, the player or the disk."""
        stats, stuck = self._runtime.stats(), self.stuck()
        audio_error = None if self._device.error is None else str(self._device.error)
        problems = [
            stuck,
            self._journal.error,
            audio_error if self._speaker.lost_to_device else None,  # a server may have no card, and need none
            *self._runtime.phrase_problems,
            *self.problems.values(),
        ]
        return {
            "alive": stuck is None,
            "ready": self.ready,
            "busy": self._speaker.busy,
            "queue_len": len(self._speaker.queue),
            "problems": [problem for problem in problems if problem],
            "real_time_factor": round(stats.real_time_factor, 3),
            "cache_hits": stats.cache_hits,
            "cache_misses": stats.cache_misses,
            "underruns": self._device.underruns,
            "audio_error": audio_error,
            "journal_ok": self._journal.error is None,
            "events_waiting": len(self._outbox),
            "events_dropped": self._outbox.dropped,
            "messages_lost": self.messages_lost,
            "temperature_c": self._thermal.temperature_c,
            "throttled": self._thermal.throttled,
            "under_voltage": self._thermal.under_voltage,
            "uptime_s": round(time.monotonic() - self._began),
            "version": __version__,
        }

    async def check_deeply(self) -> dict[str, Any]:
        """Callers who ask at the same time share one check."""
        if self._deep_check is None or self._deep_check.done():
            self._deep_check = asyncio.create_task(deep_check(self._runtime))
        return await asyncio.shield(self._deep_check)

    async def watch_temperature(self) -> None:
        while True:
            self._thermal = await asyncio.to_thread(hwprobe.thermal)
            was_hot = self._hot_until is not None
            if self._thermal.throttled:
                self._hot_until = time.monotonic() + _COOL_FOR_S
            elif self._hot_until is not None and time.monotonic() >= self._hot_until:
                self._hot_until = None
            if (hot := self._hot_until is not None) != was_hot:
                log.warning(
                    "The board is throttling; adapting to it." if hot else "The board has cooled down."
                )
                self._speaker.holdback_margin = THROTTLED_MARGIN if hot else MARGIN
                await asyncio.to_thread(self._runtime.set_throttled, hot)
            await asyncio.sleep(_THERMAL_EVERY_S)
