"""Who may ask: the token, and the checks that keep other sites' pages out."""

import hmac
import ipaddress
import socket
from urllib.parse import urlsplit

from aiohttp import web

from edge_tts.config.listeners import HttpConfig
from edge_tts.errors import Error

# No stranger can own a name under these.
_LOCAL_DOMAINS = ("", ".local", ".lan", ".home.arpa", ".internal", ".localdomain")
_LOCAL_NAMES = ("localhost", "host.docker.internal", "host.containers.internal")
_ALWAYS = {
    "Server": "edgetts",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
}


class Access:
    def __init__(self, config: HttpConfig) -> None:
        self._token = config.token.encode()
        self._origins = {_canonical(origin) for origin in config.origins}
        self._audio_networks = config.audio_networks
        machine = socket.gethostname().lower()
        self._names = {*_LOCAL_NAMES, machine, config.address.host, *map(_host_name, self._origins)}
        self._names |= {machine.partition(".")[0] + domain for domain in _LOCAL_DOMAINS}

    def check_site(self, request: web.Request) -> None:
        host = request.headers.get("Host")
        # A page whose own name was pointed at this board passes for same-origin. It cannot know a token.
        if host is not None and not self._token and not self._is_own(_host_name(f"//{host}")):
            raise Error(
                "This service does not know itself by that host name. Use its address, "
                "add the URL to http.origins, or set http.token.",
                reason="foreign_host",
            )
        if (origin := request.headers.get("Origin")) is not None:
            self._check_origin(origin, host)

    def check_embedding(self, request: web.Request) -> None:
        """Another site's <audio src> or link sends no Origin."""
        site, page = request.headers.get("Sec-Fetch-Site"), request.headers.get("Referer")
        if "Origin" in request.headers or site in ("same-origin", "none"):
            return
        # Over plain HTTP beyond loopback, browsers send only the Referer.
        if site is not None or page is not None:
            self._check_origin("/".join((page or "").split("/")[:3]), request.headers.get("Host"))

    def is_audio_client(self, request: web.Request) -> bool:
        """Under a foreign name it may be a stranger's page, in a browser at that address."""
        if not (self._audio_networks and request.remote):
            return False
        address = ipaddress.ip_address(request.remote)
        address = getattr(address, "ipv4_mapped", None) or address
        is_listed = any(address in network for network in self._audio_networks)
        return is_listed and self._is_own(_host_name(f"//{request.headers.get('Host', 'localhost')}"))

    def check_token(self, request: web.Request) -> None:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode(errors="backslashreplace"), self._token)
        if self._token and not (matches and scheme.lower() == "bearer"):
            raise Error(
                "The token is missing or wrong. Send http.token as `Authorization: Bearer TOKEN`.",
                reason="unauthorized",
            )

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_ALWAYS)
        if _canonical(origin := request.headers.get("Origin", "")) in self._origins:
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type, *"
            response.headers["Access-Control-Expose-Headers"] = "Retry-After"

    def _check_origin(self, origin: str, host: str | None) -> None:
        own = {_canonical(f"{scheme}://{host}") for scheme in ("http", "https")}
        if _canonical(origin) not in own | self._origins:
            raise Error(
                "Pages of other sites may not use this service. To trust one, add it to http.origins.",
                reason="foreign_origin",
            )

    def _is_own(self, name: str) -> bool:
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name.removesuffix(".") in self._names
        return True


def _canonical(origin: str) -> str:
    origin = origin.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
