"""Config sections of the listeners."""

import ipaddress
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from edge_tts.errors import ConfigError

_HOST = r"\[[0-9A-Fa-f:.]+\]|(?:[A-Za-z0-9_-]{1,63}\.)*[A-Za-z0-9_-]{1,63}"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


@dataclass(frozen=True)
class HttpConfig:
    listen: str = "127.0.0.1:8880"  # empty turns it off
    token: str = field(default="", repr=False, metadata={"secret": True})
    allow_anonymous: bool = False  # beyond loopback, without a token
    origins: tuple[str, ...] = ()  # other sites whose pages may call it, and other names of this one
    audio_clients: tuple[str, ...] = ()  # addresses or networks that may fetch WAV files without the token

    def __post_init__(self) -> None:
        if self.listen and not (self.address.is_loopback or self.token or self.allow_anonymous):
            raise ConfigError(
                f"http.listen is {self.listen!r}, so anyone on the network could make the speaker talk. "
                "Set http.token to a secret, or set http.allow_anonymous = true."
            )
        if not re.fullmatch(r"[!-~]*", self.token):
            raise ConfigError(
                "http.token travels in a header. Use ASCII letters, digits and signs, no spaces."
            )
        _ = self.audio_networks
        for origin in self.origins:
            if not re.fullmatch(rf"https?://({_HOST})(:\d{{1,5}})?/?", origin):
                raise ConfigError(
                    f'http.origins cannot hold {origin!r}. Write each like "https://chat.example.org:3000".'
                )

    @property
    def address(self) -> Address:
        return _address("http.listen", self.listen, "http://", 8880)

    @property
    def audio_networks(self) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
        try:
            return [ipaddress.ip_network(client) for client in self.audio_clients]
        except ValueError as error:
            raise ConfigError(
                f'http.audio_clients: {error}. Write each like "192.168.1.10" or "192.168.1.0/24".'
            ) from None


@dataclass(frozen=True)
class WyomingConfig:
    listen: str = "127.0.0.1:10200"  # empty turns it off
    zeroconf: bool = True  # only ever beyond loopback

    def __post_init__(self) -> None:
        if self.listen:
            _ = self.address

    @property
    def address(self) -> Address:
        return _address("wyoming.listen", self.listen, "tcp://", 10200)


@dataclass(frozen=True)
class EsphomeConfig:
    listen: str = ""  # empty turns it off
    key: str = field(default="", repr=False, metadata={"secret": True})  # 32 bytes in Base64
    zeroconf: bool = True  # only ever beyond loopback

    def __post_init__(self) -> None:
        if not self.listen:
            return
        _ = self.address
        # All zeros is the key that Home Assistant tries on every device.
        if not re.fullmatch(r"(?!A{42})[A-Za-z0-9+/]{43}=", self.key):
            fault = "is not 32 random bytes in Base64" if self.key else "is missing"
            raise ConfigError(
                f"esphome.listen is set, but esphome.key {fault}. "
                "Make one with `head -c 32 /dev/urandom | base64`, and give Home Assistant the same."
            )

    @property
    def address(self) -> Address:
        return _address("esphome.listen", self.listen, "tcp://", 6053)


@dataclass(frozen=True)
class AgiConfig:
    listen: str = ""  # empty turns it off
    token: str = field(default="", repr=False, metadata={"secret": True})
    allow_anonymous: bool = False  # beyond loopback, without a token
    spool_dir: Path | None = None  # where speech lies while Asterisk plays it
    asterisk_spool_dir: Path | None = None  # the same folder, on another machine or in a container

    def __post_init__(self) -> None:
        if self.listen and not (self.address.is_loopback or self.token or self.allow_anonymous):
            raise ConfigError(
                f"agi.listen is {self.listen!r}, so anyone on the network could take the callers' places. "
                "Set agi.token to a secret, or set agi.allow_anonymous = true."
            )
        if not re.fullmatch(r"[A-Za-z0-9._~-]*", self.token):
            raise ConfigError(
                "agi.token is part of a URL in a dialplan. Use ASCII letters, digits and . _ ~ -"
            )
        if not f"{self.spool_dir}{self.asterisk_spool_dir}".isprintable():
            raise ConfigError("agi.spool_dir and agi.asterisk_spool_dir cannot hold control characters.")

    @property
    def address(self) -> Address:
        return _address("agi.listen", self.listen, "agi://", 4573)


def _address(key: str, listen: str, scheme: str, usual_port: int) -> Address:
    match = re.fullmatch(rf"({_HOST}):([0-9]{{1,5}})/?", listen.strip().removeprefix(scheme))
    if match is None or not 0 < int(match[2]) < 1 << 16:
        raise ConfigError(
            f'{key} cannot be {listen!r}. Write "127.0.0.1:{usual_port}" for this machine alone, '
            f'"0.0.0.0:{usual_port}" for the network, or "" to turn it off.'
        )
    return Address(match[1].strip("[]").lower(), int(match[2]))
