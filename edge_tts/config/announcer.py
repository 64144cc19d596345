"""Config sections of the loudspeaker and the MQTT front ends."""

import re
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from edge_tts.errors import ConfigError

_CLOCK_TIME = r"\s*([01]?\d|2[0-3]):([0-5]\d)\s*"
_QUIET_RANGE = re.compile(rf"{_CLOCK_TIME}[-–~]{_CLOCK_TIME}([A-Za-z][\w/+-]*)?\s*")


def fits_in_a_topic(name: str) -> bool:
    return name.isprintable() and re.fullmatch(r"[^/+#]{1,100}", name) is not None


@dataclass(frozen=True)
class AudioConfig:
    device: str = "default"
    file: Path | None = None  # a WAV file that takes the device's place
    buffer_ms: int = field(default=60, metadata={"range": (20, 1000)})
    lead_in_ms: int = field(default=0, metadata={"range": (0, 5000)})
    keep_awake_s: float = field(default=0.0, metadata={"range": (0, float("inf"))})
    retry_s: float = field(default=5.0, metadata={"range": (0, 600)})


@dataclass(frozen=True)
class SpeakerConfig:
    queue_size: int = field(default=100, metadata={"range": (1, 1000)})
    ttl: float = field(default=300.0, metadata={"range": (1, 365 * 86_400)})
    chime: str = ""
    chimes_dir: Path | None = None
    quiet_hours: tuple[str, ...] = ()
    quiet_volume: float = field(default=0.3, metadata={"range": (0, 1)})
    alarm_volume: float = field(default=1.0, metadata={"range": (0, 1)})
    text_timeout_s: float = field(default=30.0, metadata={"range": (0.5, 600)})
    log_text: bool = False

    def __post_init__(self) -> None:
        self._quiet_ranges()

    def is_quiet_at(self, moment: datetime) -> bool:
        for start, end, zone in self._quiet_ranges():
            now = moment.astimezone(zone).time()
            if start <= now < end if start < end else not end <= now < start:
                return True
        return False

    def _quiet_ranges(self) -> list[tuple[time, time, tzinfo | None]]:
        """A range without a time zone has that of the next one which names one."""
        ranges: list[tuple[time, time, tzinfo | None]] = []
        zone = None
        for written in filter(str.strip, reversed(re.split("[,;，；、]", ",".join(self.quiet_hours)))):
            match = _QUIET_RANGE.fullmatch(written.replace("24:00", "00:00"))
            try:
                if match is None:
                    raise ValueError(written)
                zone = ZoneInfo(match[5]) if match[5] else zone
            except (KeyError, ValueError, OSError):
                raise ConfigError(
                    f'speaker.quiet_hours cannot hold {written!r}. Write it like "22:00-07:00", '
                    'or with more ranges and a time zone, "12:00-14:00, 22:00-07:00 Asia/Shanghai".'
                ) from None
            ranges.append((time(int(match[1]), int(match[2])), time(int(match[3]), int(match[4])), zone))
        return ranges


@dataclass(frozen=True)
class MqttConfig:
    host: str = "localhost"  # empty turns MQTT off
    port: int = field(default=1883, metadata={"range": (1, 65535)})
    protocol: Literal["5", "3.1.1"] = "5"
    username: str = ""
    password: str = field(default="", repr=False, metadata={"secret": True})
    password_file: Path | None = None
    tls: bool = False
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None

    def __post_init__(self) -> None:
        # The value is not quoted: a URL may hold a password.
        if re.search(r"[/@\s]|^\.|\.\.|[^.:]{64}|^[^:]*:\d+$", self.host):
            raise ConfigError(
                'mqtt.host must be a bare name or address, such as "192.168.1.5". '
                "The port and the login have keys of their own."
            )
        if self.password and self.password_file:
            raise ConfigError("mqtt.password and mqtt.password_file are both set. Remove one of them.")
        if (self.password or self.password_file) and not self.username:
            raise ConfigError("An MQTT password is set without a user. Set mqtt.username too.")
        if self.key_file and not self.cert_file:
            raise ConfigError("mqtt.key_file is set without its certificate. Set mqtt.cert_file too.")

    @property
    def uses_tls(self) -> bool:
        return self.tls or self.ca_file is not None or self.cert_file is not None


@dataclass(frozen=True)
class HomeAssistantConfig:
    discovery: bool = True
    prefix: str = "homeassistant"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+(/[\w-]+)*", self.prefix):
            raise ConfigError(
                f"homeassistant.prefix cannot be {self.prefix!r}. "
                'Use the discovery prefix of Home Assistant, usually "homeassistant".'
            )


@dataclass(frozen=True)
class HermesConfig:
    site_ids: tuple[str, ...] = ()  # none turns Hermes off
    output: Literal["local", "playBytes"] = "local"

    def __post_init__(self) -> None:
        for name in self.site_ids:
            if not fits_in_a_topic(name):
                raise ConfigError(
                    f"hermes.site_ids cannot hold {name!r}: it is part of MQTT topics. Leave out /, + and #."
                )
