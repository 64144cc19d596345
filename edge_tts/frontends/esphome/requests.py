"""Hands Home Assistant's texts and sounds to the announcer, and follows each to its outcome."""

import asyncio
import logging
import uuid
from typing import Any

from edge_tts.announcer.announcement import Origin
from edge_tts.announcer.announcer import Announcer
from edge_tts.announcer.events import OUTCOMES, Event
from edge_tts.errors import Error
from edge_tts.frontends.esphome.download import Download

log = logging.getLogger(__name__)

ANNOUNCEMENT_LIMIT_S = 10 * 60.0
MUSIC_LIMIT_S = 12 * 3600.0
MAX_DOWNLOADS = 8  # each may hold half a megabyte

Outcome = asyncio.Future[Event]


class Requests:
    """They outlive the connection that brought them. Each method returns once its request is queued."""

    def __init__(self, announcer: Announcer) -> None:
        self._announcer = announcer
        self._outcomes: dict[str, Outcome] = {}
        self._downloads: dict[str, Download] = {}
        self._music: str | None = None  # the id of the latest
        announcer.events.add(self._note)

    async def say(self, text: str, chime: bool) -> Outcome:
        return await self._submit({"id": _new_id(), "text": text, "chime": chime}, Origin())

    async def announce(self, url: str, peer: str, chime: bool | None = None) -> Outcome:
        name = _new_id()
        if len(self._downloads) >= MAX_DOWNLOADS:
            full = Error(f"{MAX_DOWNLOADS} sounds are waiting already. Send it later.", reason="queue_full")
            outcome = self._expect(name)
            self._announcer.reject(full, Origin(), name)
            return outcome
        download = self._downloads[name] = Download(url, peer, ANNOUNCEMENT_LIMIT_S)
        return await self._submit({"id": name, "chime": chime}, Origin(media=download.play_from))

    async def play(self, url: str, peer: str) -> None:
        """In place of the former music, and behind everything else."""
        name = _new_id()
        download = self._downloads[name] = Download(url, peer, MUSIC_LIMIT_S)
        origin = Origin(media=download.play_from, is_background=True)
        await self._submit({"id": name, "priority": "low", "chime": False}, origin)
        former, self._music = self._music, name
        if former is not None:
            self._announcer.stop(former)

    def close(self) -> None:
        self._announcer.events.remove(self._note)
        for download in self._downloads.values():
            download.close()

    async def _submit(self, fields: dict[str, Any], origin: Origin) -> Outcome:
        outcome = self._expect(fields["id"])
        self._note(await self._announcer.submit(fields, origin))
        return outcome

    def _expect(self, name: str) -> Outcome:
        outcome = self._outcomes[name] = asyncio.get_running_loop().create_future()
        return outcome

    def _note(self, event: Event) -> None:
        if event.state not in (*OUTCOMES, "rejected") or event.id not in self._outcomes:
            return
        if download := self._downloads.pop(event.id, None):
            download.close()
        if event.reason == "media_error":  # the announcer logs only the reason, and the cure is in the words
            log.warning("%s: %s", event.id, event.error)
        if not (outcome := self._outcomes.pop(event.id)).done():
            outcome.set_result(event)


def _new_id() -> str:
    return f"esphome-{uuid.uuid4().hex[:16]}"
