"""Ages that survive restarts and clock jumps. A board without a battery boots with the wrong date."""

import functools
import time
from pathlib import Path
from typing import NamedTuple, Self

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_CLOCK_WAS_SET = Path("/run/systemd/timesync/synchronized")


class Moment(NamedTuple):
    boot: str
    uptime: float
    date: float | None  # Unix time, if the clock had been set from the network by then

    @classmethod
    def now(cls) -> Self:
        return cls(_boot_id(), _uptime(), time.time() if _CLOCK_WAS_SET.exists() else None)

    def age(self) -> float:
        """The seconds that are known to have passed: exact within one boot, else a lower bound."""
        if self.boot == _boot_id():
            return _uptime() - self.uptime
        # A clock that is not set yet runs late, which only makes the bound lower.
        return max(_uptime(), 0 if self.date is None else time.time() - self.date)


def _uptime() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@functools.cache
def _boot_id() -> str:
    try:
        return _BOOT_ID.read_text().strip()[:8]
    except OSError:
        return "unknown"
