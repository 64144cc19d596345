"""Fetches a URL from the connected Home Assistant, and from nowhere else.

It asks in HTTP/1.0, whose body is a plain stream. aiohttp's client would cost 9 MB where HTTP is off.
No message quotes a URL's path, which holds a token.
"""

import asyncio
import contextlib
import http.client
import io
import ipaddress
import os
import re
import socket
import ssl
import string
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, urljoin, urlsplit

from edge_tts.errors import Error

SILENCE_LIMIT_S = 30.0  # for each step; a speech engine may have to load before its first byte
_MAX_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_SETTING = "In Home Assistant, set the local network URL under Settings > System > Network"


def media_error(message: str) -> Error:
    return Error(message, reason="media_error")


class Body:
    def __init__(self, reader: asyncio.StreamReader, length: int | None) -> None:
        self._reader = reader
        self._left = length

    async def read(self, count: int) -> bytes:
        """Fewer only at its end."""
        try:
            async with asyncio.timeout(SILENCE_LIMIT_S):
                data = await self._reader.readexactly(count if self._left is None else min(count, self._left))
        except asyncio.IncompleteReadError as end:
            if self._left is None:
                return end.partial
            raise media_error("Home Assistant broke off the sound. Look in its log.") from None
        if self._left is not None:
            self._left -= len(data)
        return data


@contextlib.asynccontextmanager
async def fetch(url: str, peer: str) -> AsyncIterator[Body]:
    """`peer` is the address that Home Assistant's connection came from. Every failure is an `Error`."""
    for _ in range(1 + _MAX_REDIRECTS):
        target = _Target.of(url)
        try:
            async with asyncio.timeout(SILENCE_LIMIT_S):
                reader, writer = await _connect(target, peer)
            try:
                writer.write(target.request())
                status, headers = await _read_head(reader)
                if status in _REDIRECTS and "Location" in headers:
                    url = urljoin(url, headers["Location"])
                    continue
                if status != 200:
                    raise media_error(
                        f"Home Assistant answered {status} for the sound. Look in its log, and send it again."
                    )
                yield Body(reader, int(length) if (length := headers["Content-Length"]) else None)
                return
            finally:
                writer.transport.abort()
        except OSError as error:
            raise _failure(error, target, peer) from error
        except (ValueError, EOFError, asyncio.LimitOverrunError, http.client.HTTPException) as error:
            raise media_error(f"{target} does not answer in HTTP. {_SETTING} to its own.") from error
    raise media_error(f"The sound's URL redirects more than {_MAX_REDIRECTS} times. Send the final one.")


@dataclass(frozen=True)
class _Target:
    scheme: str
    host: str
    port: int
    path: str

    @classmethod
    def of(cls, url: str) -> Self:
        with contextlib.suppress(ValueError):
            parts = urlsplit(url)
            host = (parts.hostname or "").encode("idna").decode()
            if parts.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]{1,253}", host):
                path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
                port = parts.port or (443 if parts.scheme == "https" else 80)
                return cls(parts.scheme, host, port, quote(path, safe=string.punctuation))
        raise media_error("The sound has no http or https URL. Choose it in Home Assistant's media browser.")

    def __str__(self) -> str:
        return f"{self.scheme}://{_bracketed(self.host)}:{self.port}"

    def request(self) -> bytes:
        return f"GET {self.path} HTTP/1.0\r\nHost: {_bracketed(self.host)}:{self.port}\r\n\r\n".encode()


async def _connect(target: _Target, peer: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    found = await asyncio.get_running_loop().getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    if _plain(peer) not in {_plain(str(each[4][0])) for each in found}:
        raise media_error(
            f"The sound is at {target}, but is fetched only from {peer}, where Home Assistant connected "
            f"from. {_cure(peer)}, and do not use bypass_proxy."
        )
    # To the address that was checked, so that the name cannot lead elsewhere the second time.
    if target.scheme == "http":
        return await asyncio.open_connection(peer, target.port)
    context = await asyncio.to_thread(ssl.create_default_context)
    return await asyncio.open_connection(peer, target.port, ssl=context, server_hostname=target.host)


async def _read_head(reader: asyncio.StreamReader) -> tuple[int, http.client.HTTPMessage]:
    async with asyncio.timeout(SILENCE_LIMIT_S):
        head = io.BytesIO(await reader.readuntil(b"\r\n\r\n"))
    if not (status := re.match(rb"HTTP/1\.[01] (\d{3})", head.readline())):
        raise ValueError
    return int(status[1]), http.client.parse_headers(head)


def _failure(error: OSError, target: _Target, peer: str) -> Error:
    if isinstance(error, ssl.SSLCertVerificationError):
        return media_error(
            f"The certificate of {target} is not trusted ({error.verify_message}). {_SETTING} to the name "
            "on the certificate, and install its authority on this board."
        )
    if isinstance(error, socket.gaierror):
        return media_error(f"This board cannot look up the name in {target}. {_cure(peer)}.")
    if isinstance(error, TimeoutError):
        return media_error(
            f"Nothing came from {target} for {SILENCE_LIMIT_S:g} s. Check the network and its log."
        )
    is_system = error.errno and not isinstance(error, ssl.SSLError)
    cause = os.strerror(error.errno or 0) if is_system else error
    return media_error(f"Cannot fetch the sound from {target} ({cause}). {_cure(peer)}.")


def _cure(peer: str) -> str:
    if _plain(peer).is_loopback:  # such a URL would be of no use to its other players
        return "Add the board to Home Assistant by the address that is in its local network URL"
    return f"{_SETTING} to one that leads there, such as http://{_bracketed(peer)}:8123"


def _plain(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    return getattr(parsed, "ipv4_mapped", None) or parsed


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
