"""How the board introduces itself to Home Assistant."""

from dataclasses import dataclass
from typing import Any, Self

from edge_tts import __version__
from edge_tts.frontends.base import Host
from edge_tts.frontends.shared.names import network_name

NOISE_PATTERN = "Noise_NNpsk0_25519_ChaChaPoly_SHA256"
_CAN_ANNOUNCE = 16  # and no more, since it has no microphone


@dataclass(frozen=True)
class Identity:
    name: str
    friendly_name: str
    mac: str  # twelve hex digits, by which Home Assistant knows the device
    model: str

    @classmethod
    def of(cls, host: Host) -> Self:
        site, hardware = host.config.site, host.runtime.hardware
        # A made-up, locally administered address outlives a move from Wi-Fi to Ethernet, and differs by site.
        mac = f"02{host.board_id[:10]}"
        return cls(network_name(site, host.board_id), f"Edge TTS {site}", mac, hardware.board or hardware.cpu)

    def hello(self) -> dict[str, Any]:
        server = f"edgetts {__version__}"
        return {"api_version_major": 1, "api_version_minor": 10, "server_info": server, "name": self.name}

    def device_info(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "friendly_name": self.friendly_name,
            "mac_address": bytes.fromhex(self.mac).hex(":").upper(),
            "esphome_version": __version__,
            "manufacturer": "edge-tts-runtime",
            "model": self.model,
            "voice_assistant_feature_flags": _CAN_ANNOUNCE,
        }

    def zeroconf_properties(self) -> dict[str, str]:
        return {
            "mac": self.mac,
            "friendly_name": self.friendly_name.encode()[:200].decode(errors="ignore"),  # a record's limit
            "version": __version__,
            "api_encryption": NOISE_PATTERN,
        }
