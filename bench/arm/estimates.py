"""Turns instruction counts into estimates for boards. docs/performance/arm.md gives the sources."""

from collections.abc import Mapping
from dataclasses import dataclass

from bench.arm.counts import Count


@dataclass(frozen=True)
class Board:
    name: str
    cpu: str
    anchors: Mapping[str, float]  # by family, the real-time factor of the published graph
    slowdown: float = 1.0  # where the anchors are another board's

    def rates(self, published: Mapping[str, Count]) -> dict[str, float]:
        """Instructions a second, by each anchor. A published real-time factor covers the padding too."""
        return {
            family: each.total / each.audio_s / (self.anchors[family] * self.slowdown)
            for family, each in published.items()
        }

    def estimate(self, count: Count, published: Mapping[str, Count]) -> tuple[float, float]:
        """The real-time factor and the seconds until first sound, by the slower anchor."""
        rate = min(self.rates(published).values())
        return count.total / count.speech_s / rate, count.first / rate


_PI_4 = {"piper": 0.36, "kokoro": 3.19}
# Nobody has published either model on a Cortex-A53. These boards are scaled by ncnn's GFLOPS on all cores.
BOARDS = (
    Board("Zero 2 W", "a53", _PI_4, 19 / 7),
    Board("Pi 3B+", "a53", _PI_4, 19 / 11),
    Board("Pi 4", "a72", _PI_4),
    Board("Pi 4, one thread", "a72", {"piper": 0.77, "kokoro": 7.64}),
    Board("Pi 5", "a76", {"piper": 0.12, "kokoro": 0.85}),
)


def ratios(count: Count, published: Count) -> tuple[float, float]:
    """A profile's `cost` and `first_audio`. Piper draws its durations, so both are for equal speech."""
    whole = published.total * count.speech_s / published.speech_s
    return count.total / whole, count.first / whole
