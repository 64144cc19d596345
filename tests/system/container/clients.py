"""Asks a container for speech, on loopback."""

import asyncio
import base64
import http.client
import json
import socket

import numpy as np
from wyoming.audio import AudioChunk, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.tts import Synthesize, SynthesizeVoice


def is_speech(pcm):
    """At least 0.2 s of it is louder than -30 dBFS."""
    samples = np.frombuffer(pcm[: len(pcm) // 2 * 2], "<i2").astype(int)
    return np.count_nonzero(abs(samples) > 1000) > 4800


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def from_wyoming(text, voice):
    async def ask():
        pcm = b""
        async with AsyncTcpClient("127.0.0.1", 10200) as client:
            await client.write_event(Synthesize(text, SynthesizeVoice(voice)).event())
            while not AudioStop.is_type((event := await client.read_event()).type):
                assert event.type != "error", event.data
                pcm += AudioChunk.from_event(event).audio if AudioChunk.is_type(event.type) else b""
        return pcm

    return asyncio.run(ask())


def call(path, body=None, token=None):
    """The status and the JSON."""
    connection = http.client.HTTPConnection("127.0.0.1", 8880, timeout=120)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        connection.request("POST" if body else "GET", path, body and body.encode(), headers)
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


def from_http(text, token=None):
    status, answer = call("/tts", text, token)
    assert status == 200, answer
    return base64.b64decode(answer["audio"])[44:]
