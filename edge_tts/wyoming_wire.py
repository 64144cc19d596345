"""Wyoming's events as bytes. The wyoming package's reader is not used: it trusts any stated length."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_tts.errors import InputError

_MALFORMED = 'This port speaks Wyoming. Send a line of JSON, such as {"type": "describe"}.'


class Event(NamedTuple):
    type: str
    data: dict[str, Any]
    payload: bytes = b""


class EventReader:
    """Takes a connection's bytes as they come. `limit` is for each of an event's header, data and payload."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._header: dict[str, Any] | None = None  # of the event whose rest is awaited

    def feed(self, received: bytes) -> Iterator[Event]:
        """After an `InputError` nothing more can be read."""
        self._buffer += received
        while (header := self._header or self._next_header()) is not None:
            self._header = header
            sizes = [self._length(header.get(key) or 0) for key in ("data_length", "payload_length")]
            if len(self._buffer) < sum(sizes):
                return
            (data, payload), self._header = map(self._take, sizes), None
            yield Event(header["type"], (header.get("data") or {}) | (_object(data) if data else {}), payload)

    def _next_header(self) -> dict[str, Any] | None:
        while end := self._buffer.find(b"\n") + 1:
            if not (line := self._take(self._length(end))).isspace():
                header = _object(line)
                if not isinstance(header.get("type"), str) or not isinstance(header.get("data") or {}, dict):
                    raise InputError(_MALFORMED)
                return header
        self._length(len(self._buffer))
        return None

    def _length(self, length: object) -> int:
        if type(length) is not int or length < 0:
            raise InputError(_MALFORMED)
        if length > self._limit:
            raise InputError(
                f"The event has over {self._limit:,} bytes. Send the text in parts.", reason="too_long"
            )
        return length

    def _take(self, count: int) -> bytes:
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        return taken


def encode(kind: str, data: dict[str, Any] | None = None, payload: bytes = b"") -> bytes:
    # Data goes after the header, since clients read a header into a buffer of 64 KiB.
    body = json.dumps(data).encode() if data else b""
    lengths = {key: len(part) for key, part in (("data_length", body), ("payload_length", payload)) if part}
    return b"".join([json.dumps({"type": kind, **lengths}).encode(), b"\n", body, payload])


def _object(text: bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError(_MALFORMED)
    return value
