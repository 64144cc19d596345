"""The routes of the speaker: say, stop, and what became of it."""

import asyncio
import contextlib
import json

from aiohttp import web

from edge_tts.announcer import intake
from edge_tts.announcer.announcement import Origin
from edge_tts.announcer.events import Event
from edge_tts.errors import Error, InputError
from edge_tts.frontends.base import Host
from edge_tts.frontends.http import bodies, failures
from edge_tts.frontends.http.streams import EVENT_STREAM

_MAX_LISTENERS = 32
_MAX_UNSENT_BYTES = 256 << 10  # a listener that is further behind is disconnected, and so knows of its loss
_HEARTBEAT_S = 5.0


class AnnouncementsApi:
    def __init__(self, host: Host) -> None:
        self._announcer = host.announcer
        self._listeners = 0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/say", self._say),
            web.get("/say/{id:.+}", self._latest),
            web.get("/events", self._events, allow_head=False),
            web.post("/stop", self._stop),
        ]

    async def _say(self, request: web.Request) -> web.Response:
        warnings: list[str] = []
        try:
            fields = await bodies.text_or_json_fields(request)
        except InputError as error:
            fields, warnings = intake.alarm_in(await request.read(), error)
        # A client that leaves meanwhile must not leave it half accepted.
        event = await asyncio.shield(self._announcer.submit(fields, Origin(warnings=warnings)))
        await self._announcer.journal.saved()
        if event.state == "rejected":
            return failures.rejection(event.reason or "", event.to_mapping())
        return web.json_response(event.to_mapping(), status=202)

    async def _latest(self, request: web.Request) -> web.Response:
        if (event := self._announcer.latest(request.match_info["id"])) is None:
            cause = "Only pending requests and the last 2,000 since the service started are kept."
            raise Error(f"No request with this id is known. {cause}", reason="not_found")
        return web.json_response(event.to_mapping())

    async def _stop(self, request: web.Request) -> web.Response:
        """It answers once the outcomes are saved."""
        self._announcer.stop_as_told(await bodies.text_or_json_fields(request))
        await self._announcer.journal.saved()
        return web.json_response({})

    async def _events(self, request: web.Request) -> web.StreamResponse:
        if self._listeners >= _MAX_LISTENERS:
            raise Error(f"{_MAX_LISTENERS} clients are listening already. Close one.", reason="overloaded")
        response = web.StreamResponse(headers={"Content-Type": EVENT_STREAM, "X-Accel-Buffering": "no"})
        transport, unsent, news = bodies.transport_of(request), bytearray(b": listening\n\n"), asyncio.Event()

        def note(event: Event) -> None:
            unsent.extend(f"data: {json.dumps(event.to_mapping())}\n\n".encode())
            news.set()
            if len(unsent) > _MAX_UNSENT_BYTES:
                transport.abort()

        self._listeners += 1
        self._announcer.events.add(note)
        try:
            await response.prepare(request)
            while True:
                data = bytes(unsent) or b": alive\n\n"
                unsent.clear()
                news.clear()
                await response.write(data)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), _HEARTBEAT_S)
        finally:
            self._listeners -= 1
            self._announcer.events.remove(note)
