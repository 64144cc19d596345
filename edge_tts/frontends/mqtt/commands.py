"""Turns what arrives on the command topics into calls on the announcer."""

import contextlib
import json

from edge_tts.announcer.announcement import Announcement, Origin
from edge_tts.announcer.announcer import Announcer
from edge_tts.announcer.events import ReplyRoute
from edge_tts.announcer.intake import alarm_in
from edge_tts.errors import Error, InputError
from edge_tts.frontends.mqtt.link import Message
from edge_tts.frontends.mqtt.redelivery import Deliveries, note_of
from edge_tts.request import MAX_NAME_CHARS, payload_fields

_SWITCH_WORDS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_MAX_CORRELATION_BYTES = 256
_COMMAND_ENDINGS = ("/say", "/alarm", "/stop", "/replay", "/set", "/get", "/status")


class Commands:
    def __init__(self, announcer: Announcer, deliveries: Deliveries) -> None:
        self._announcer = announcer
        self._deliveries = deliveries

    async def say(self, message: Message, backlog: dict[str, Announcement] | None) -> None:
        """Also for the `alarm` topics."""
        is_alarm = message.topic.endswith("/alarm")
        warnings: list[str] = []
        try:
            fields = payload_fields(message.payload)
        except InputError as error:
            fields, warnings = alarm_in(message.payload, error, is_alarm=is_alarm)
        origin = Origin(
            reply_to(message),
            note_of(message),
            self._deliveries.crashes_of(message),
            message.expires_in_s,
            warnings,
            backlog if message.qos > 0 else None,
            is_alarm,
        )
        await self._announcer.submit(fields | {"priority": "alarm"} if is_alarm else fields, origin)

    def stop(self, message: Message, on_alarm_topic: bool | None) -> None:
        self._announcer.stop_as_told(payload_fields(message.payload), on_alarm_topic)

    async def replay(self, message: Message) -> None:
        await self._announcer.replay(_word(message).lower(), Origin(reply_to(message), note_of(message)))

    def set_quiet(self, message: Message) -> None:
        word = _word(message).lower()
        self._announcer.controls.set_quiet({"true": "on", "false": "off"}.get(word, word))

    def set_volume(self, message: Message) -> None:
        try:
            volume = float(_word(message))
        except ValueError as error:
            raise InputError("volume must be a number from 0 to 1, such as 0.6.") from error
        self._announcer.controls.set_volume(volume)

    def set_mute(self, message: Message) -> None:
        if (muted := _SWITCH_WORDS.get(_word(message).lower())) is None:
            raise InputError("mute must be true or false.")
        self._announcer.controls.set_muted(muted)

    async def set_voice(self, message: Message) -> None:
        await self._announcer.set_voice(_word(message), lambda error: self.reject(message, error))

    def reject(self, message: Message, error: Error) -> None:
        self._announcer.reject(error, Origin(reply_to(message)))


def reply_to(message: Message) -> ReplyRoute:
    """Where an MQTT 5 sender wants its answers. A command topic, or one the broker refuses, is ignored."""
    reply: dict[str, str] = {}
    topic = message.response_topic
    if topic and is_plain_topic(topic) and not topic.endswith(_COMMAND_ENDINGS):
        reply["topic"] = topic
    if message.correlation is not None and len(message.correlation) <= _MAX_CORRELATION_BYTES:
        reply["correlation"] = message.correlation.hex()
    return reply


def is_plain_topic(topic: str) -> bool:
    fits = len(topic) <= MAX_NAME_CHARS and topic.count("/") < 32
    return fits and topic.isprintable() and not topic.startswith("$") and not {"+", "#"} & set(topic)


def _word(message: Message) -> str:
    """A short payload, bare or as a JSON string."""
    word = message.payload[: 4 * MAX_NAME_CHARS].decode("utf-8-sig", "replace").strip()
    if word.startswith('"'):
        with contextlib.suppress(ValueError):
            word = json.loads(word)
    return word
