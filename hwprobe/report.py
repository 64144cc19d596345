"""The readings as text for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from hwprobe.types import Cache, Cluster, Hardware, Thermal

_CACHE_SUFFIX = {"data": "d", "instruction": "i", "unified": ""}


def describe(hardware: Hardware, thermal: Thermal) -> str:
    quota = f", limited to {hardware.cpu_quota:g} cores' time" if hardware.cpu_quota else ""
    features = [name for name, present in asdict(hardware.features).items() if present]
    rows = [
        ("Board", hardware.board or "unknown"),
        ("System", f"{hardware.arch}, {hardware.bits}-bit userland"),
        ("Cores", f"{hardware.cores} physical, {hardware.logical_cpus} logical"),
        *(("Cluster", _cluster(cluster)) for cluster in hardware.clusters),
        ("Usable", f"CPUs {_ranges(hardware.usable_cores)}{quota}"),
        ("Features", " ".join(features) or "none"),
        *_caches(hardware.caches),
        ("Memory", "unknown" if hardware.memory_mb is None else f"{hardware.memory_mb} MB"),
        ("Temperature", "unknown" if thermal.temperature_c is None else f"{thermal.temperature_c} C"),
        ("Throttled", _yes_no(thermal.throttled)),
        ("Under-voltage", _yes_no(thermal.under_voltage)),
        ("  since boot", _yes_no(thermal.under_voltage_since_boot)),
    ]
    return "\n".join(f"{label:<15}{value}" for label, value in rows)


def _cluster(cluster: Cluster) -> str:
    clock = f" at {cluster.max_mhz} MHz" if cluster.max_mhz else ""
    role = " (little)" if cluster.little else ""
    return f"{cluster.cores} x {cluster.name}{clock}, CPUs {_ranges(cluster.cpus)}{role}"


def _caches(caches: Sequence[Cache]) -> Iterator[tuple[str, str]]:
    alike = Counter((c.level, c.kind, c.size_kb, len(c.cpus), c.assumed) for c in caches)
    for (level, kind, size_kb, sharers, assumed), count in alike.items():
        notes = (f", shared by {sharers} CPUs" if sharers > 1 else "") + (" (assumed)" if assumed else "")
        yield f"L{level}{_CACHE_SUFFIX[kind]} cache", f"{count} x {size_kb} KB{notes}"


def _ranges(cpus: Sequence[int]) -> str:
    runs = ([cpu for _, cpu in run] for _, run in groupby(enumerate(cpus), lambda item: item[1] - item[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _yes_no(value: bool | None) -> str:
    return "unknown" if value is None else "yes" if value else "no"
