"""Config sections of voices, their folders and how they are run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from edge_tts.config import folders
from edge_tts.errors import ConfigError, InputError
from edge_tts.request import language_of


@dataclass(frozen=True)
class ModelsConfig:
    dir: Path = field(default_factory=folders.models_dir)
    memory_mb: int | None = field(default=None, metadata={"range": (1, 1 << 20)})


@dataclass(frozen=True)
class CacheConfig:
    dir: Path = field(default_factory=folders.cache_dir)
    memory_mb: int = field(default=16, metadata={"range": (0, 1 << 16)})
    disk_mb: int = field(default=200, metadata={"range": (0, 1 << 20)})
    builtin_phrases: bool = True
    phrases: tuple[Path, ...] = ()


@dataclass(frozen=True)
class StateConfig:
    dir: Path = field(default_factory=folders.state_dir)


@dataclass(frozen=True)
class VoiceConfig:
    default: str | None = None
    by_language: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            by_language = {language_of(tag) or tag: name for tag, name in self.by_language.items()}
        except InputError as error:
            raise ConfigError(f"voice.by_language: {error}") from error
        object.__setattr__(self, "by_language", by_language)


@dataclass(frozen=True)
class ProfileConfig:
    """Overrides of what the profile would choose."""

    precision: Literal["auto", "fp32", "int8"] = "auto"
    variant: str | None = None
    int8_flavour: Literal["u8s8", "u8s7"] | None = None
    threads: int | None = field(default=None, metadata={"range": (1, 256)})
    chunk_symbols: int | None = field(default=None, metadata={"range": (16, 510)})
    window_frames: int | None = field(default=None, metadata={"range": (4, 4096)})

    @property
    def wants_exact(self) -> bool:
        """Files get the published model's sound, unless the config or a flag names an approximation."""
        return self.precision != "int8" and self.variant in (None, "exact")


@dataclass(frozen=True)
class TextConfig:
    lexicon: Path | None = None


@dataclass(frozen=True)
class OffloadConfig:
    upstreams: tuple[str, ...] = ()
    timeout_s: float = field(default=3.0, metadata={"range": (0.05, 120)})

    def __post_init__(self) -> None:
        self.addresses()

    def addresses(self) -> list[tuple[str, int]]:
        return [_wyoming_address(upstream) for upstream in self.upstreams]


def _wyoming_address(upstream: str) -> tuple[str, int]:
    try:
        parts = urlsplit(upstream if "://" in upstream else f"tcp://{upstream}")
        if parts.scheme == "tcp" and parts.hostname:
            return parts.hostname, parts.port or 10200
    except ValueError:
        pass
    raise ConfigError(f'offload.upstreams: {upstream!r} is not an address. Write it as "tcp://host:10200".')
