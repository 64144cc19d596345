"""Watches the service's parts and the board's temperature, and says how they are."""

import asyncio
import logging
import time
from collections.abc import Iterator
from typing import Any

import hwprobe
from edge_tts import __version__
from edge_tts.announcer.announcer import Announcer
from edge_tts.daemon import systemd
from edge_tts.daemon.deep_check import deep_check
from edge_tts.frontends.shared.problems import Problems
from edge_tts.synthesis.limits import step_limit_s
from edge_tts.synthesis.runtime import Runtime

log = logging.getLogger(__name__)

_TICK_S = 1.0
_THERMAL_EVERY_S = 10.0
_COOL_FOR_S = 120.0  # so that the variant does not flip each time the board crosses its limit


class Health:
    def __init__(self, runtime: Runtime, announcer: Announcer, board_id: str) -> None:
        self.ready = False
        self.problems = Problems(self._own_problems)
        self._runtime = runtime
        self._announcer = announcer
        self._board_id = board_id
        self._began = time.monotonic()
        self._thermal = hwprobe.Thermal(None, None, None)
        self._deep_check: asyncio.Task[dict[str, Any]] | None = None

    def stuck(self) -> str | None:
        """What only a restart will mend."""
        if self._announcer.is_stuck:
            return "The player is stuck in the sound driver. Restart the service."
        stats = self._runtime.stats()
        if self.ready and stats.step_age_s > step_limit_s(stats.real_time_factor or 1.0):
            return "Synthesis is stuck. Restart the service."
        return None

    def _own_problems(self) -> Iterator[tuple[str, str]]:
        if stuck := self.stuck():
            yield "stuck", stuck
        yield from self._announcer.health()["problems"].items()
        yield from (("phrases", problem) for problem in self._runtime.phrase_problems)

    def report(self) -> dict[str, Any]:
        """Never waits for synthesis, the player or the disk."""
        stats, stuck, announcer = self._runtime.stats(), self.stuck(), self._announcer.health()
        return {
            "alive": stuck is None,
            "ready": self.ready,
            **announcer,
            "problems": [problem for _, problem in self.problems.with_codes()],
            "real_time_factor": round(stats.real_time_factor, 3),
            "cache_hits": stats.cache_hits,
            "cache_misses": stats.cache_misses,
            "messages_lost": self.problems.messages_lost,
            "temperature_c": self._thermal.temperature_c,
            "throttled": self._thermal.throttled,
            "under_voltage": self._thermal.under_voltage,
            "uptime_s": round(time.monotonic() - self._began),
            "version": __version__,
            "site": self._runtime.config.site,
            "board_id": self._board_id,
        }

    async def deep_report(self) -> dict[str, Any]:
        """Callers who ask at the same time share one check."""
        if self._deep_check is None or self._deep_check.done():
            self._deep_check = asyncio.create_task(deep_check(self._runtime))
        deep = await asyncio.shield(self._deep_check)
        return {**self.report(), "deep": deep}

    async def feed_watchdog(self) -> None:
        while True:
            try:
                self._announcer.tick()
                if self.stuck() is None:
                    if not self.ready:  # the first start prepares graphs, which takes minutes on a Pi
                        systemd.notify("EXTEND_TIMEOUT_USEC=30000000")
                    systemd.notify("WATCHDOG=1")
            except Exception:
                log.exception("Unexpected error in the service's timer")
            await asyncio.sleep(_TICK_S)

    async def watch_temperature(self) -> None:
        hot_until = 0.0
        while True:
            self._thermal = await asyncio.to_thread(hwprobe.thermal)
            if self._thermal.throttled:
                hot_until = time.monotonic() + _COOL_FOR_S
            if (hot := time.monotonic() < hot_until) != self._runtime.is_hot:
                log.warning(
                    "The board is throttling; adapting to it." if hot else "The board has cooled down."
                )
                self._runtime.set_throttled(hot)
            await asyncio.sleep(_THERMAL_EVERY_S)
