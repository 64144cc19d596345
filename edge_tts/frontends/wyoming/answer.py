"""The audio events that answer one request."""

import asyncio
import contextlib
import logging
from typing import Any

from edge_tts.audio.samples import Samples, to_pcm16
from edge_tts.errors import Error, InputError
from edge_tts.frontends.shared.gateway import Gateway, Reply
from edge_tts.frontends.wyoming.request import is_forwarded, request_of, text_of
from edge_tts.request import MAX_TEXT_CHARS
from edge_tts.synthesis.omissions import loggable
from edge_tts.wyoming_wire import encode

log = logging.getLogger(__name__)

_EVENT_BYTES = 2048  # 1,024 samples, which is what small satellites are used to


class Answer:
    """Whatever goes wrong is sent as one `error` event, and the connection stays usable."""

    def __init__(
        self, gateway: Gateway, writer: asyncio.StreamWriter, data: dict[str, Any], streamed: bool
    ) -> None:
        self.wants_text = streamed
        self._gateway = gateway
        self._writer = writer
        self._data = data
        self._streamed = streamed
        self._reply: Reply | None = None  # while it is being spoken
        self._characters = 0
        self._format: dict[str, int] | None = None
        self._text_ended = asyncio.Event()
        self._refusal: Error | None = None

    async def send(self, serving: contextlib.AbstractContextManager[None]) -> None:
        """Takes its place and starts its job before it first waits. `serving` is held while it speaks."""
        try:
            with serving:
                await self._speak()
        except Error as error:
            log.warning("A Wyoming request failed %s", loggable(error))
            self._writer.write(encode_error(error))
        if self._streamed:
            await self._text_ended.wait()
            self._writer.write(encode("synthesize-stopped"))

    def feed(self, data: dict[str, Any]) -> None:
        if self._reply is None or self._refusal is not None:
            return
        try:
            if fragment := self._counted(text_of(data)):
                self._reply.feed(fragment)
        except InputError as error:
            self._refusal = error
            self._reply.job.cancel()

    def end_text(self) -> None:
        self.wants_text = False
        self._text_ended.set()
        if self._reply is not None:
            self._reply.job.end()

    def waiting_for_text(self) -> contextlib.AbstractContextManager[None]:
        if self._reply is None or not self.wants_text:
            return contextlib.nullcontext()
        return self._reply.slot.waiting_for_client()

    async def _speak(self) -> None:
        text = "" if self._streamed else self._counted(text_of(self._data))
        root = "<speak>" if self._data.get("text_format") == "ssml" else ""  # a client may leave it out
        request = request_of(self._data, text and root + text)
        # After an error Home Assistant discards all of a reply, but another instance tries its own voices.
        lenient = dict.fromkeys(("offload", "partial", "keep_going"), not is_forwarded(self._data))
        with self._gateway.speaking("wyoming", request, self._drop, self._streamed, **lenient) as reply:
            self._reply = reply
            if self._streamed and root:
                reply.job.feed(root)
            try:
                async for samples in reply.audio():
                    self._write_audio(samples, reply.sample_rate)
                    with reply.slot.waiting_for_client():
                        await self._writer.drain()
            except Error as error:
                if error.reason != "nothing_to_say":
                    raise self._refusal or error from None
                # An assistant may well answer with an emoji, or with nothing.
                self._write_audio(reply.silence(), reply.sample_rate)
            finally:
                self._reply = None
            self._writer.write(encode("audio-stop"))

    def _counted(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > MAX_TEXT_CHARS:
            raise InputError(
                f"The text has over {MAX_TEXT_CHARS:,} characters. Send it in several requests.",
                reason="too_long",
            )
        return text

    def _write_audio(self, samples: Samples, rate: int) -> None:
        events, pcm = [], to_pcm16(samples)
        if self._format is None:
            self._format = {"rate": rate, "width": 2, "channels": 1}
            events.append(encode("audio-start", self._format))
        for start in range(0, len(pcm), _EVENT_BYTES):
            events.append(encode("audio-chunk", self._format, pcm[start : start + _EVENT_BYTES]))
        self._writer.write(b"".join(events))

    def _drop(self) -> None:
        error = Error("The client stalled, and lost its place. Send the request again.", reason="timeout")
        self._writer.write(encode_error(error))
        self._writer.transport.abort()


def encode_error(error: Error) -> bytes:
    return encode("error", {"text": str(error), "code": error.reason})
