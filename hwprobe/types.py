"""What the probe reports. None always means that the machine did not say."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

CacheKind = Literal["data", "instruction", "unified"]


@dataclass(frozen=True)
class Features:
    """Instructions that every core has."""

    avx2: bool = False
    avx512: bool = False
    vnni: bool = False
    neon: bool = False
    fp16: bool = False  # arithmetic, not mere conversion
    dotprod: bool = False  # int8 dot product: ARM's, or x86 VNNI
    i8mm: bool = False
    sve: bool = False


@dataclass(frozen=True)
class Cluster:
    """Cores of one design and about one speed, even where they span several clock domains."""

    name: str
    cpus: tuple[int, ...]
    cores: int
    max_mhz: int | None = None
    little: bool = False  # beside a much faster cluster, so never true of the first


@dataclass(frozen=True)
class Cache:
    """One instance of a cache, and the logical CPUs that share it."""

    level: int
    kind: CacheKind
    size_kb: int
    cpus: tuple[int, ...]
    assumed: bool = False  # typical of this design; the kernel gave no size


@dataclass(frozen=True)
class Hardware:
    arch: str  # of the kernel
    bits: int  # of the userland: 32-bit Raspberry Pi OS boots a 64-bit kernel on a Pi 4
    board: str | None
    cpu: str
    cores: int  # physical
    logical_cpus: int
    clusters: tuple[Cluster, ...]  # fastest first
    caches: tuple[Cache, ...]
    features: Features
    memory_mb: int | None  # the smaller of RAM and the cgroup's limit
    cpu_quota: float | None  # the cgroup's limit, in cores
    usable_cores: tuple[int, ...]  # one CPU for each core that this process may run on, fastest first

    def to_dict(self) -> dict[str, Any]:
        """The same in JSON's types."""
        return asdict(self, dict_factory=lambda fields: {name: _listed(value) for name, value in fields})


@dataclass(frozen=True)
class Thermal:
    temperature_c: float | None = None
    throttled: bool | None = None
    under_voltage: bool | None = None
    under_voltage_since_boot: bool | None = None


def _listed(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
