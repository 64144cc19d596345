"""The media player entity: the announcer's controls and state, in ESPHome's terms."""

import logging
from typing import Any

from edge_tts.announcer.announcer import Announcer
from edge_tts.errors import InputError
from edge_tts.frontends.esphome.requests import Requests

log = logging.getLogger(__name__)

_KEY = 1  # of the only entity
_IDLE, _PLAYING = 1, 2
_STOP, _MUTE, _UNMUTE = 2, 3, 4
_FOR_MUSIC, _FOR_ANNOUNCEMENTS = 0, 1
_FEATURES = {"volume": 4, "mute": 8, "play": 512, "stop": 4096, "browse": 131_072, "announce": 1_048_576}

PLAYER_INFO = {
    "object_id": "media_player",
    "key": _KEY,
    "feature_flags": sum(_FEATURES.values()),
    # Home Assistant converts every sound to one of these, so the board needs no decoder.
    "supported_formats": [
        {"format": "wav", "sample_rate": rate, "num_channels": 1, "sample_bytes": 2, "purpose": purpose}
        for purpose, rate in ((_FOR_MUSIC, 48_000), (_FOR_ANNOUNCEMENTS, 24_000))
    ],
}


class Player:
    def __init__(self, announcer: Announcer, requests: Requests) -> None:
        self._announcer = announcer
        self._requests = requests

    def state(self) -> dict[str, Any]:
        controls, state = self._announcer.controls, _PLAYING if self._announcer.busy else _IDLE
        return {"key": _KEY, "state": state, "volume": controls.volume, "muted": controls.muted}

    async def obey(self, order: Any, peer: str) -> None:
        controls = self._announcer.controls
        if order.has_volume:
            try:
                controls.set_volume(round(order.volume, 4))  # as a float32, 0.6 is 0.60000002
            except InputError as error:
                log.warning("ESPHome: %s", error)
        if order.has_command and order.command == _STOP:
            self._announcer.stop_all(spare_alarms=True)
        elif order.has_command and order.command in (_MUTE, _UNMUTE):
            controls.set_muted(order.command == _MUTE)
        if order.has_media_url and order.announcement:
            await self._requests.announce(order.media_url, peer)
        elif order.has_media_url:
            await self._requests.play(order.media_url, peer)
