"""`GET /metrics`, in Prometheus's text format."""

import math
import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from aiohttp import web

from edge_tts.frontends.base import Host

# A key of the health report, and its metric's name and help. Names that end in _total are counters.
_FROM_HEALTH = {
    "alive": ("alive", "0 when only a restart will help."),
    "busy": ("speaker_busy", "1 while the speaker is talking."),
    "queue_len": ("speaker_queue_length", "Announcements waiting for the speaker."),
    "underruns": ("underruns_total", "Times that the sound card ran dry."),
    "real_time_factor": ("real_time_factor", "Seconds of synthesis per second of speech."),
    "cache_hits": ("cache_hits_total", "Phrases that came from the cache."),
    "cache_misses": ("cache_misses_total", "Phrases that had to be synthesised."),
    "events_dropped": ("events_dropped_total", "MQTT events given up during an outage."),
    "temperature_c": ("temperature_celsius", "Of the processor."),
    "throttled": ("throttled", "1 while the board slows itself down."),
    "under_voltage": ("under_voltage", "1 while the power supply is too weak."),
    "uptime_s": ("uptime_seconds", "Since the service started."),
}


class Metrics:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._gateway = host.gateway

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/metrics", self._metrics)]

    async def _metrics(self, _: web.Request) -> web.Response:
        text = "".join([*self._of_health(), *self._of_requests(), *_of_process()])
        return web.Response(text=text, headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})

    def _of_health(self) -> Iterator[str]:
        health = self._host.health.report()
        for key, (name, meaning) in _FROM_HEALTH.items():
            if health.get(key) is not None:
                yield _metric(f"edgetts_{name}", meaning, health[key])
        yield _metric("edgetts_problems", "Problems listed by /health.", len(health["problems"]))

    def _of_requests(self) -> Iterator[str]:
        stats, admission = self._gateway.stats, self._gateway.admission
        ended = {f'{{frontend="{f}",outcome="{o}"}}': count for (f, o), count in stats.requests.items()}
        yield _metric("edgetts_requests_total", "Requests for speech over HTTP and Wyoming.", ended)
        yield _metric("edgetts_requests_in_progress", "Of those, the ones under way.", len(admission))
        yield _metric("edgetts_requests_limit", "How many may be under way.", admission.limit)
        yield _metric("edgetts_audio_seconds_total", "Speech made for them.", stats.audio_s)
        yield _metric("edgetts_fallbacks_total", "Those that lost their upstream server.", stats.fallbacks)
        within = stats.first_audio_within
        histogram = {f'_bucket{{le="{bound}"}}'.replace("inf", "+Inf"): within[bound] for bound in within}
        totals = {"_sum": stats.first_audio_total_s, "_count": within[math.inf]}
        yield _metric("edgetts_first_audio_seconds", "From text to sound.", histogram | totals, "histogram")


def _of_process() -> Iterator[str]:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    yield _metric("process_resident_memory_bytes", "Resident memory.", pages * os.sysconf("SC_PAGE_SIZE"))
    yield _metric("process_cpu_seconds_total", "User and system time.", time.process_time())


def _metric(name: str, meaning: str, values: float | Mapping[str, float], kind: str | None = None) -> str:
    """`values` may map what follows the name, such as labels, to each value."""
    kind = kind or ("counter" if name.endswith("_total") else "gauge")
    samples = values if isinstance(values, Mapping) else {"": values}
    lines = "".join(f"{name}{suffix} {float(value):.15g}\n" for suffix, value in samples.items())
    return f"# HELP {name} {meaning}\n# TYPE {name} {kind}\n{lines}"
