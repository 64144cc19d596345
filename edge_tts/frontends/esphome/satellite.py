"""The assist satellite entity, which can only announce."""

import asyncio
import contextlib
from typing import Any

from edge_tts.errors import Error
from edge_tts.frontends.esphome.fetch import fetch
from edge_tts.frontends.esphome.requests import Requests

_UNSPEAKABLE = ("no_voice", "unknown_voice", "out_of_memory", "nothing_to_say", "too_long")
_RELEASE_S = 3.0


async def announce(requests: Requests, order: Any, peer: str) -> bool:
    """Whether it was heard to its end."""
    chime = bool(order.preannounce_media_id)
    async with asyncio.TaskGroup() as meanwhile:
        meanwhile.create_task(_release(order.preannounce_media_id, peer))
        if order.text.strip():
            event = await (await requests.say(order.text, chime))
            if event.reason not in _UNSPEAKABLE or not order.media_id:
                await _release(order.media_id, peer)
                return event.state == "finished"
            chime = chime and event.state == "rejected"  # or it has chimed already
        event = await (await requests.announce(order.media_id, peer, chime))
    return event.state == "finished"


async def _release(url: str, peer: str) -> None:
    """Reads a conversion that is not needed, or Home Assistant would end the music's to make room."""
    if "/ffmpeg_proxy/" in url:
        with contextlib.suppress(Error, TimeoutError):
            async with asyncio.timeout(_RELEASE_S), fetch(url, peer) as body:
                while await body.read(64 * 1024):
                    pass
