"""One question to a Wyoming server, and its answer."""

import contextlib
import socket
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from edge_tts.audio.resample import Resampler
from edge_tts.audio.samples import Samples, from_pcm16
from edge_tts.errors import UpstreamError
from edge_tts.families.session import Abort
from edge_tts.families.voice import VoiceInfo
from edge_tts.request import language_of
from edge_tts.wyoming_wire import Event, EventReader

FAMILY = "upstream"
SAMPLE_RATE = 24_000
BROKEN = (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError)
_MAX_EVENT_BYTES = 8 << 20
_MAX_SENTENCE_S = 600
_ABORT_POLL_S = 0.05  # the server works on until the connection closes, so an abort must not wait for it


def ask(connection: socket.socket, question: bytes, timeout_s: float, abort: Abort) -> Iterator[Event]:
    connection.sendall(question)
    connection.settimeout(_ABORT_POLL_S)
    reader, deadline = EventReader(_MAX_EVENT_BYTES), time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        abort.raise_if_set()
        try:
            received = connection.recv(1 << 16)
        except TimeoutError:
            continue
        if not received:
            raise ConnectionError("it closed the connection")
        for event in reader.feed(received):
            if event.type == "error":
                raise UpstreamError(str(event.data.get("text"))[:200])
            yield event
            if event.payload:
                deadline = time.monotonic() + timeout_s
    raise TimeoutError("timed out")


def audio_of(events: Iterator[Event]) -> Iterator[Samples]:
    resampler, total = None, 0
    for event in events:
        if event.type == "audio-stop":
            break
        if event.type == "audio-chunk" and event.payload:
            rate, width, channels = (int(event.data[key]) for key in ("rate", "width", "channels"))
            if width != 2 or not 4000 <= rate <= 192_000 or total > _MAX_SENTENCE_S * SAMPLE_RATE:
                raise UpstreamError("its audio is not a sentence of 16-bit speech")
            resampler = resampler or Resampler(rate, SAMPLE_RATE)
            samples = resampler.process(from_pcm16(event.payload).reshape(-1, channels).mean(axis=1))
            total += len(samples)
            yield samples
    if resampler is not None:
        yield resampler.process(np.zeros(0, np.float32), last=True)


def voices_of(programs: Sequence[dict[str, Any]]) -> dict[str, VoiceInfo]:
    voices = {}
    for voice in (voice for program in programs for voice in program.get("voices") or ()):
        with contextlib.suppress(*BROKEN, IndexError):  # one odd voice does not cost the others
            if voice.get("installed") is not False:
                name, tags = str(voice["name"]), voice["languages"]
                languages = tuple(dict.fromkeys(language_of(tag) or "en" for tag in tags))
                speakers = tuple(speaker["name"] for speaker in voice.get("speakers") or ())
                slow = voice.get("edgetts") == {"slow": True}
                voices[name] = VoiceInfo(name, FAMILY, languages, tags[0], speakers=speakers, slow=slow)
    return voices
