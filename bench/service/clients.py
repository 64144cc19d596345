"""Clients of the front ends, as factories for the harness. Each request has a connection of its own."""

import base64
import contextlib
import http.client
import json
import socket
from collections.abc import Iterator

import numpy as np
from wyoming.event import Event, read_event, write_event

from bench.harness import Speak

_TIMEOUT_S = 300
_WAV_HEADER_BYTES = 44


class RefusedError(Exception):
    """The server said that it is overloaded, in the documented way."""


def wyoming(port: int, voice: str) -> Speak:
    """In Home Assistant's order of events."""

    def speak(text: str):
        chosen = {"voice": {"name": voice}}
        request = [
            Event("synthesize-start", chosen),
            Event("synthesize-chunk", {"text": text}),
            Event("synthesize", {"text": text, **chosen}),
            Event("synthesize-stop"),
        ]
        with _exchange(port, request) as stream:
            while (event := read_event(stream)).type != "synthesize-stopped":
                if event.type == "error":
                    raise (RefusedError if event.data.get("code") == "overloaded" else RuntimeError)(
                        event.data
                    )
                if event.type == "audio-chunk":
                    yield _samples(event.payload), event.data["rate"]

    return speak


def native_stream(port: int, voice: str) -> Speak:
    def speak(text: str):
        with _request(port, "/tts/stream", {"text": text, "voice": voice}) as response:
            for event in _events(response):
                if event["type"] == "done":
                    return
                yield _samples(base64.b64decode(event["audio"])), event["sample_rate"]
        raise RuntimeError("The stream ended early.")

    return speak


def native_file(port: int, voice: str) -> Speak:
    def speak(text: str):
        with _request(port, "/tts", {"text": text, "voice": voice}) as response:
            answer = json.load(response)
        yield _samples(base64.b64decode(answer["audio"])[_WAV_HEADER_BYTES:]), answer["sample_rate"]

    return speak


def openai(port: int, voice: str, format: str = "pcm") -> Speak:
    """`format` is pcm or wav."""

    def speak(text: str):
        order = {"model": "tts-1", "input": text, "voice": voice, "response_format": format}
        with _request(port, "/v1/audio/speech", order) as response:
            rate = 24_000
            if format == "wav":
                rate = int.from_bytes(response.read(_WAV_HEADER_BYTES)[24:28], "little")
            while data := response.read1(1 << 16):
                yield _samples(data + response.read(1) if len(data) % 2 else data), rate

    return speak


def openai_mp3(port: int, voice: str, text: str) -> bytes:
    with _request(port, "/v1/audio/speech", {"model": "tts-1", "input": text, "voice": voice}) as response:
        return response.read()


def describe(port: int) -> dict:
    with _exchange(port, [Event("describe")]) as stream:
        return read_event(stream).data


def health(port: int) -> dict:
    with _request(port, "/health") as response:
        return json.load(response)


@contextlib.contextmanager
def _exchange(port: int, request: list[Event]):
    with socket.create_connection(("127.0.0.1", port), _TIMEOUT_S) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # as asyncio's clients do
        with connection.makefile("rwb") as stream:
            for event in request:
                write_event(event, stream)
            yield stream


@contextlib.contextmanager
def _request(port: int, path: str, body: dict | None = None) -> Iterator[http.client.HTTPResponse]:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=_TIMEOUT_S)) as connection:
        connection.request("POST" if body else "GET", path, body and json.dumps(body))
        response = connection.getresponse()
        if response.status == 429 and response.headers["Retry-After"]:
            raise RefusedError
        if response.status != 200:
            raise RuntimeError(response.read())
        yield response


def _events(response: http.client.HTTPResponse) -> Iterator[dict]:
    return (json.loads(line[5:]) for line in response if line.startswith(b"data:"))


def _samples(pcm: bytes) -> np.ndarray:
    return np.frombuffer(pcm, "<i2") / np.float32(32768)
