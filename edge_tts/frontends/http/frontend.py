"""Starts and stops the HTTP listener, and puts every request through the same checks."""

import asyncio
import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from edge_tts.errors import Error
from edge_tts.frontends.base import Host
from edge_tts.frontends.http import bodies, failures
from edge_tts.frontends.http.access import Access
from edge_tts.frontends.http.announcements import AnnouncementsApi
from edge_tts.frontends.http.marytts import MaryTtsApi
from edge_tts.frontends.http.metrics import Metrics
from edge_tts.frontends.http.native import NativeApi
from edge_tts.frontends.http.openai import OpenAiApi
from edge_tts.frontends.http.piper import PiperApi
from edge_tts.frontends.http.wav_route import WavRoute
from edge_tts.frontends.http.webpage import ASSETS, WebPage
from edge_tts.frontends.shared.listener import Listener
from edge_tts.request import MAX_PAYLOAD_BYTES

log = logging.getLogger(__name__)

_IDLE_LIMIT_S = 60.0  # between requests, and for sending one


class HttpFrontend:
    def __init__(self, host: Host) -> None:
        self._config = host.config.http
        self._gateway = host.gateway
        self._access = Access(self._config)
        app = web.Application(middlewares=[self._handle], client_max_size=MAX_PAYLOAD_BYTES)
        for part in (NativeApi, AnnouncementsApi, OpenAiApi, Metrics, WebPage):
            app.add_routes(part(host).routes())
        self._imitations = PiperApi(host), MaryTtsApi(host)
        # These cannot make the speaker talk, so http.audio_clients may use them.
        audio_routes = [route for part in (WavRoute(host), *self._imitations) for route in part.routes()]
        self._audio_routes = {(route.method, route.path) for route in audio_routes}
        app.add_routes(audio_routes)
        app.on_response_prepare.append(self._access.add_headers)
        # A client that leaves cancels its work.
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=1)
        self._listener = Listener("HTTP", self._new_protocol, _IDLE_LIMIT_S)

    async def start(self) -> None:
        await self._gateway.voices.get()
        await self._runner.setup()
        await self._listener.start(self._config.address)
        log.info("Web page and HTTP API: http://%s/", self._config.address)

    async def stop(self) -> None:
        self._listener.stop()
        await self._runner.cleanup()

    def _new_protocol(self) -> web.RequestHandler:
        assert self._runner.server is not None
        return failures.Connection(
            self._runner.server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]  # documented, but not in its annotation
            logger=failures.server_log(),
            auto_decompress=False,
            max_line_size=MAX_PAYLOAD_BYTES,  # a query may hold the longest text
        )

    def _check_access(self, request: web.Request, is_claimed: bool) -> None:
        for_audio = is_claimed or (request.method.replace("HEAD", "GET"), request.path) in self._audio_routes
        if request.path in ASSETS and not for_audio:
            return
        if for_audio or request.method == "POST":
            self._access.check_embedding(request)
        if not (for_audio and self._access.is_audio_client(request)):
            self._access.check_token(request)

    @web.middleware
    async def _handle(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._access.check_site(request)
            if request.method == "OPTIONS":  # a browser asks first, and without the token
                return web.Response(status=204)
            claimed = next(filter(None, (part.claim(request) for part in self._imitations)), None)
            self._check_access(request, is_claimed=claimed is not None)
            if (unrouted := request.match_info.http_exception) is not None:
                return failures.unrouted(request, unrouted)
            if request.method == "POST":
                await bodies.receive(request)
                await self._gateway.wait_for_turn()
            with self._listener.serving(bodies.transport_of(request)):
                return await (claimed or handler)(request)
        except Error as error:
            return failures.response(request, error)
        except ConnectionError:
            return web.Response(status=400)  # nobody is left to read it
        except Exception:
            log.exception("Unexpected error in an HTTP request")
            return failures.response(request, Error("It failed; see the service's log.", reason="internal"))
