"""The choices that tune a model to a board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Precision = Literal["fp32", "fp16", "int8"]

# Activations are always unsigned. x86 without VNNI saturates unless neighbouring weights add up to 7 bits.
Int8Flavour = Literal["u8s8", "u8s7"]


@dataclass(frozen=True)
class Variant:
    """One way to run a model family, as described in its profile.toml."""

    name: str
    precision: Precision
    distance_db: float  # mean mel distance from the published model; 0 is exact
    memory_mb: int  # what loading and running it adds to the process
    cost: float  # total time, relative to the published graph's
    first_audio: float  # time to first audio, relative to the published graph's total time
    # The last two again, from the instructions that an emulated core executes
    counted: Mapping[str, Sequence[float]] = field(default_factory=dict, compare=False)
    last_resort: bool = False  # it is audibly another rendering, so it runs only where nothing else will do
    window_frames: int | None = None  # if the caches do not decide it
    in_fp32: "Variant | None" = None  # what `profile.precision = "fp32"` makes of an int8 variant


@dataclass(frozen=True)
class Profile:
    variant: Variant
    int8_flavour: Int8Flavour
    threads: int
    cpus: tuple[int, ...]  # where those threads run; empty leaves it to the kernel
    chunk_symbols: int  # the longest piece of text that the model is given
    first_chunk_symbols: int  # a longer first sentence ends at a clause, to be heard sooner
    window_frames: int  # vocoder windows start small and grow to this
    real_time_factor: float  # measured by `edgetts tune`, otherwise estimated
    reasons: Mapping[str, str] = field(default_factory=dict, compare=False)  # by field name
