"""What follows from the hardware alone: cores, speed, cache and memory to work with."""

import math

from edge_tts.errors import Error
from edge_tts.profile.data import assumptions
from edge_tts.profile.types import Int8Flavour
from hwprobe import Cluster, Hardware

_UNKNOWN_MEMORY_MB = 1024


def require_64_bit(hardware: Hardware) -> None:
    if hardware.bits != 64:
        raise Error(
            "This is a 32-bit operating system, and onnxruntime exists only for 64-bit ones. Install "
            "Raspberry Pi OS Lite (64-bit); it runs on a Pi 3, 4, 5 and Zero 2 W, but not on older boards.",
            reason="unsupported_os",
        )


def usable_threads(hardware: Hardware) -> int:
    quota = math.floor(hardware.cpu_quota) if hardware.cpu_quota else math.inf
    return int(max(1, min(len(hardware.usable_cores), quota)))


def big_cores(hardware: Hardware) -> tuple[int, ...]:
    """Every thread of an operator waits for the slowest, so little cores only hold the others back."""
    little = {cpu for cluster in hardware.clusters if cluster.little for cpu in cluster.cpus}
    return tuple(cpu for cpu in hardware.usable_cores if cpu not in little) or hardware.usable_cores


def cpus_for(hardware: Hardware, threads: int) -> tuple[int, ...]:
    """The CPUs to keep `threads` on; none where all cores are alike and the kernel may choose."""
    big = big_cores(hardware)
    return big if threads <= len(big) < len(hardware.usable_cores) else ()


def speed(hardware: Hardware, threads: int) -> float:
    """Estimated, in units of one Pi 4 core."""
    assumed = assumptions()
    cluster = _first_cluster(hardware)
    if cluster is not None and cluster.name in assumed.speed_per_ghz:
        usual_ghz = assumed.usual_ghz.get(cluster.name, assumed.usual_ghz["other"])
        core = assumed.speed_per_ghz[cluster.name] * (
            cluster.max_mhz / 1000 if cluster.max_mhz else usual_ghz
        )
    else:
        rows = assumed.speed_by_feature.items()
        core = next(value for feature, value in rows if getattr(hardware.features, feature, True))
    return float(core * threads**assumed.thread_scaling * min(1.0, hardware.cpu_quota or 1.0))


def counted_core(hardware: Hardware) -> str | None:
    """Which of the cores whose instructions were counted runs the same kernels as this one."""
    if hardware.arch != "aarch64":
        return None
    if hardware.features.dotprod:
        return "A76"
    cluster = _first_cluster(hardware)
    return "A53" if cluster is not None and cluster.name in assumptions().in_order_cores else "A72"


def has_fp16_kernels(hardware: Hardware) -> bool:
    """onnxruntime has them for ARM alone. Elsewhere it converts fp16 back, and gains nothing."""
    return hardware.arch == "aarch64" and hardware.features.fp16


def _first_cluster(hardware: Hardware) -> Cluster | None:
    return next((each for each in hardware.clusters if set(hardware.usable_cores[:1]) & set(each.cpus)), None)


def cache_kb(hardware: Hardware, threads: int) -> int:
    """The level 2 and 3 cache that `threads` have between them."""
    cpus = set(hardware.usable_cores[:threads])
    return sum(
        min(cache.size_kb, assumptions().shared_cache_kb * len(cpus & set(cache.cpus)))
        for cache in hardware.caches
        if cache.level >= 2 and cache.kind != "instruction"
    )


def memory_budget_mb(hardware: Hardware, configured_mb: int | None = None) -> int:
    """What all loaded models together may use."""
    assumed = assumptions()
    return configured_mb or int(
        (hardware.memory_mb or _UNKNOWN_MEMORY_MB) * assumed.memory_share - assumed.process_mb
    )


def int8_flavour(hardware: Hardware) -> tuple[Int8Flavour, str]:
    if hardware.arch == "x86_64" and not hardware.features.vnni:
        return "u8s7", "without VNNI, x86 saturates on full 8-bit weights"
    return "u8s8", "this CPU multiplies 8-bit weights without saturating"
