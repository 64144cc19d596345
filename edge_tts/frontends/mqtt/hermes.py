"""The Hermes protocol of Rhasspy: a drop-in for its text-to-speech service."""

import asyncio
import contextlib
import dataclasses
import json
import logging
import uuid
from collections.abc import Mapping
from typing import Any

from edge_tts.announcer.announcement import Origin
from edge_tts.announcer.store.outbox import PendingEvent
from edge_tts.audio.formats import encode_whole
from edge_tts.audio.playback.buffer import PlaybackBuffer
from edge_tts.audio.playback.player import record
from edge_tts.errors import Error, InputError
from edge_tts.frontends.base import Host
from edge_tts.frontends.mqtt.commands import is_plain_topic
from edge_tts.frontends.mqtt.link import Handler, Message, MqttLink
from edge_tts.request import MAX_NAME_CHARS, Request, logged_id, payload_fields
from edge_tts.synthesis.limits import TOO_SLOW, synthesis_limit_s
from edge_tts.synthesis.omissions import log_omissions, loggable
from edge_tts.synthesis.types import SynthesisOptions

log = logging.getLogger(__name__)

_MAX_WAITING = 16
_MAX_WAV_S = 120
_PLAY_GRACE_S = 0.25
_NOT_ERRORS = ("muted", "quiet_hours", "empty_text", "nothing_to_say")

Caller = Mapping[str, str | None]  # the id, siteId and sessionId that every answer repeats


class Hermes:
    def __init__(self, host: Host, link: MqttLink) -> None:
        self._host = host
        self._link = link
        self._sending: set[asyncio.Task[None]] = set()
        self._turn = asyncio.Lock()  # one WAV is made at a time, so they leave in order
        self._playing: dict[str, asyncio.Event] = {}

    def routes(self) -> dict[str, Handler]:
        config = self._host.config.hermes
        if not config.site_ids:
            return {}
        routes: dict[str, Handler] = {
            "hermes/tts/say": self._on_say,
            "rhasspy/tts/getVoices": self._on_get_voices,
        }
        for site in config.site_ids if config.output == "playBytes" else ():
            routes[f"hermes/audioServer/{site}/playFinished"] = self._on_play_finished
        return routes

    def stop(self) -> None:
        for task in self._sending:
            task.cancel()

    def answer(self, pending: PendingEvent) -> None:
        """Tells a Hermes caller that its request, played here, has ended."""
        event = pending.event
        if "hermes" in pending.reply and event.state not in ("queued", "started"):
            is_error = event.state != "stopped" and event.reason not in _NOT_ERRORS
            self._finish(pending.reply["hermes"], event.error if is_error else None)

    async def _on_say(self, message: Message) -> None:
        try:
            fields = payload_fields(message.payload)
        except InputError as error:
            self._finish(self._caller({}) or {}, str(error))
            return
        if (caller := self._caller(fields)) is None:
            return
        fields = await self._request_fields(fields)
        if self._host.config.hermes.output == "local":
            await self._host.announcer.submit(fields, Origin({"hermes": caller}))
            return
        try:
            request = Request.from_mapping(fields)
        except Error as error:
            self._host.announcer.reject(error, Origin({"hermes": caller}), caller["id"])
            return
        if len(self._sending) >= _MAX_WAITING:
            self._finish(caller, "Too many requests are waiting. Send it later.")
        else:
            task = asyncio.create_task(self._play_remotely(request, caller))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    def _caller(self, fields: Mapping[str, Any]) -> Caller | None:
        """None if the message is for another site. One without a site is for all."""
        sites = self._host.config.hermes.site_ids
        site = fields.get("siteId") or sites[0]
        if site not in sites:
            return None
        names = {key: fields.get(key) for key in ("id", "sessionId")}
        return {"siteId": site} | {
            key: name[:MAX_NAME_CHARS] if isinstance(name, str) else None for key, name in names.items()
        }

    async def _request_fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        given = {key: fields.get(key) for key in ("text", "lang", "volume")} | {
            "id": fields.get("id") or None
        }
        # Hermes has no field for the voice; Rhasspy puts the voiceId in `lang`.
        if any(voice.name == given["lang"] for voice in (await self._host.gateway.voices.get()).voices):
            given["voice"], given["lang"] = given["lang"], None
        return given

    async def _play_remotely(self, request: Request, caller: Caller) -> None:
        if "/" in request.id or not is_plain_topic(request.id):  # it becomes one level of a topic
            request = dataclasses.replace(request, id=str(uuid.uuid4()))
        error = None
        try:
            async with self._turn:
                wav, seconds = await self._render(request)
            played = self._playing[request.id] = asyncio.Event()
            self._link.publish(f"hermes/audioServer/{caller['siteId']}/playBytes/{request.id}", wav, qos=0)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(played.wait(), seconds + _PLAY_GRACE_S)
        except Error as failure:
            log.warning("%s: failed %s", logged_id(request.id), loggable(failure))
            error = None if failure.reason in _NOT_ERRORS else str(failure)
        except TimeoutError:
            error = TOO_SLOW
        finally:
            self._playing.pop(request.id, None)
            self._finish(caller, error)

    async def _render(self, request: Request) -> tuple[bytes, float]:
        runtime, controls = self._host.runtime, self._host.announcer.controls
        if (why := controls.silenced(request)) is not None:
            raise why
        job = runtime.start(SynthesisOptions.of(request, sample_rate="own"), request.text)
        buffer: PlaybackBuffer | None = None
        loop = asyncio.get_running_loop()

        def next_audio_by() -> float:
            slowness = job.real_time_factor or runtime.stats().real_time_factor  # a new job has none
            return loop.time() + synthesis_limit_s(len(request.text), 1.0, slowness)

        def wait_longer() -> None:
            if not job.cancelled and not limit.expired():
                limit.reschedule(next_audio_by())

        try:
            async with asyncio.timeout_at(next_audio_by()) as limit:
                job.on_progress = lambda: loop.call_soon_threadsafe(wait_longer)
                async for chunk in job:
                    limit.reschedule(next_audio_by())
                    buffer = buffer or PlaybackBuffer(chunk.sample_rate, lambda _: None)
                    buffer.offer(chunk, 0)
                    if buffer.buffered_s > _MAX_WAV_S:
                        raise InputError(f"The speech is longer than {_MAX_WAV_S} s. Send it in parts.")
        finally:
            job.cancel()
            log_omissions(f"{logged_id(request.id)}: ", job.unpronounced, job.warnings, quote=False)
        if buffer is None:
            raise Error("The service is stopping. Try again in a moment.", reason="closed")
        # The board's own volume is that of its own speaker.
        buffer.volume = controls.volume_for(
            dataclasses.replace(request, volume=1 if request.volume is None else request.volume)
        )
        return await asyncio.to_thread(_wav, buffer)

    def _on_play_finished(self, message: Message) -> None:
        with contextlib.suppress(InputError):
            if played := self._playing.get(str(payload_fields(message.payload).get("id"))):
                played.set()

    def _on_get_voices(self, message: Message) -> None:
        with contextlib.suppress(InputError):
            if (caller := self._caller(payload_fields(message.payload))) is not None:
                voices = [
                    {"voiceId": voice.name, "description": f"{voice.family}, {voice.locale}"}
                    for voice in self._host.runtime.voices()
                ]
                self._publish("rhasspy/tts/voices", voices=voices, id=caller["id"], siteId=caller["siteId"])

    def _finish(self, caller: Caller, error: str | None) -> None:
        """sayFinished always follows, or the dialogue manager waits ten seconds for it."""
        if error is not None:
            site, session = caller["siteId"], caller["sessionId"]
            self._publish(
                "hermes/error/tts", error=error, siteId=site, context=caller["id"], sessionId=session
            )
        self._publish("hermes/tts/sayFinished", **caller)

    def _publish(self, topic: str, **fields: object) -> None:
        self._link.publish(topic, json.dumps(fields), qos=0)


def _wav(buffer: PlaybackBuffer) -> tuple[bytes, float]:
    buffer.complete()
    samples, rate = record(buffer)
    return encode_whole(samples, "wav", rate), len(samples) / rate
