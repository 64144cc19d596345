"""The web page's files, and the routes under /page/ that exist only for it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from aiohttp import web

from edge_tts.frontends.base import Host
from edge_tts.frontends.http.bodies import transport_of
from edge_tts.frontends.http.native import speech_request
from edge_tts.synthesis.types import SynthesisOptions, Urgency

_FOLDER = Path(__file__).parent / "page"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

# They hold nothing private, and need no token: the page must load before it can ask for one.
ASSETS = {"/": _FOLDER / "index.html"} | {
    f"/page/{path.name}": path for path in _FOLDER.iterdir() if path.suffix in (".css", ".js", ".svg")
}

# Explaining cannot be cut short, and must not hold the threads that other requests wait for.
_explainer = ThreadPoolExecutor(1, "explain")


class WebPage:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._gateway = host.gateway

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._asset) for path in ASSETS),
            web.get("/page/board", self._board),
            web.post("/page/explain", self._explain),
            web.get("/page/problems", self._problems),
            web.get("/page/queue", self._queue),
        ]

    async def _asset(self, request: web.Request) -> web.Response:
        path = ASSETS[request.path]
        body = await asyncio.to_thread(path.read_bytes)
        return web.Response(body=body, content_type=_MEDIA_TYPES[path.suffix], charset="utf-8")

    async def _board(self, _: web.Request) -> web.Response:
        hardware = self._host.runtime.hardware.to_dict()
        return web.json_response({"hardware": hardware, "profile": await asyncio.to_thread(self._profile)})

    async def _explain(self, request: web.Request) -> web.Response:
        asked, *_ = await speech_request(request)
        with self._gateway.admitted("explain", Urgency.FILE, transport_of(request).abort):
            sentences = await asyncio.wrap_future(
                _explainer.submit(self._host.runtime.explain, asked.text, SynthesisOptions.of(asked))
            )
        return web.json_response({"sentences": sentences})

    async def _problems(self, _: web.Request) -> web.Response:
        problems = [{"reason": code, "error": text} for code, text in self._host.health.problems.with_codes()]
        return web.json_response({"problems": problems})

    async def _queue(self, _: web.Request) -> web.Response:
        return web.json_response({"queue": self._host.announcer.lineup()})

    def _profile(self) -> dict[str, Any]:
        runtime = self._host.runtime
        profile = runtime.profile_of()
        return {
            "voice": runtime.default_voice(),
            "variant": profile.variant.name,
            "precision": profile.variant.precision,
            "threads": profile.threads,
        }
