"""The board's sound cards, and which of them `default` means."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hwprobe.tree import Tree

_HDMI = re.compile("hdmi", re.IGNORECASE)
_PI_JACK = re.compile("bcm2835", re.IGNORECASE)
_ALSA_VARIABLES = ("ALSA_CARD", "ALSA_PCM_CARD", "ALSA_CONFIG_PATH")


@dataclass(frozen=True)
class PlaybackDevice:
    name: str  # for audio.device
    description: str
    card: int

    @property
    def is_hdmi(self) -> bool:
        return bool(_HDMI.search(f"{self.name} {self.description}"))

    @property
    def is_added(self) -> bool:
        """A USB speaker or a HAT, which somebody put there to hear it."""
        return not self.is_hdmi and not _PI_JACK.search(self.description)


def playback_devices(root: Path) -> list[PlaybackDevice]:
    tree = Tree(root)
    cards = {
        int(number): (card_id, title)
        for number, card_id, title in re.findall(
            r"^ *(\d+) \[(\S+) *\]: .*? - (.*)$", tree.text("proc/asound/cards"), re.MULTILINE
        )
    }
    devices = []
    for card, device in re.findall(r"^(\d+)-(\d+):.*: playback", tree.text("proc/asound/pcm"), re.MULTILINE):
        card_id, title = cards.get(int(card), (str(int(card)), ""))
        # sysdefault converts formats, also for a Pi's HDMI, but reaches only a card's first device.
        name = f"plughw:CARD={card_id},DEV={int(device)}" if int(device) else f"sysdefault:CARD={card_id}"
        devices.append(PlaybackDevice(name, title, int(card)))
    return devices


def device_to_open(configured: str, root: Path = Path("/")) -> str:
    """Left to itself, ALSA's `default` is card 0. On a Pi 5 or a Zero that is HDMI, which needs a screen."""
    if configured != "default":
        return configured
    devices = playback_devices(root)
    if any(each.card == 0 and not each.is_hdmi for each in devices) or _has_its_own_default(root):
        return configured
    return next((each.name for each in devices if each.is_added), configured)


def _has_its_own_default(root: Path) -> bool:
    """Whether the user, PipeWire or PulseAudio has told ALSA what it is."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    own = home / ".asoundrc", home / ".config/alsa/asoundrc", root / "etc/asound.conf"
    files = *own, *(root / "etc/alsa/conf.d").glob("99-*.conf")
    return any(map(os.environ.get, _ALSA_VARIABLES)) or any(map(os.path.exists, files))
