"""Turns what arrives on the command topics into calls on the service."""

import contextlib
import hashlib
import json

from edge_tts.errors import Error, InputError
from edge_tts.frontends.mqtt.link import Handler, Message
from edge_tts.request import MAX_NAME_CHARS, payload_fields
from edge_tts.service.announcement import Announcement, Origin
from edge_tts.service.intake import alarm_in
from edge_tts.service.outbox import Reply
from edge_tts.service.service import Service

_SWITCH_WORDS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_MAX_CORRELATION_BYTES = 256
_COMMAND_ENDINGS = ("/say", "/alarm", "/stop", "/set", "/get", "/status")


class Commands:
    def __init__(self, service: Service) -> None:
        self._service = service

    def say(self, message: Message, backlog: dict[str, Announcement] | None) -> None:
        """Also for the `alarm` topics."""
        is_alarm = message.topic.endswith("/alarm")
        warnings: list[str] = []
        try:
            fields = payload_fields(message.payload)
        except InputError as error:
            fields, warnings = alarm_in(message.payload, error, is_alarm=is_alarm)
        origin = Origin(
            reply_to(message),
            delivery_of(message),
            message.redelivered,
            message.expires_in_s,
            warnings,
            backlog if message.qos > 0 else None,
            is_alarm,
        )
        self._service.submit(fields | {"priority": "alarm"} if is_alarm else fields, origin)

    def rejecting(self, command: Handler) -> Handler:
        """The command, with its errors reported as `rejected` events."""

        def handle(message: Message) -> None:
            try:
                command(message)
            except Error as error:
                self._reject(error, reply_to(message))

        return handle

    def stop(self, message: Message) -> None:
        fields = payload_fields(message.payload)
        if type(fields.get("id")) in (str, int, float):
            self._service.speaker.stop(str(fields["id"]))
        elif str(fields.get("text")).strip('"').lower() == "all":
            self._service.speaker.stop(None)
        else:
            raise InputError('stop takes the word all, or {"id": "..."}.')

    def set_volume(self, message: Message) -> None:
        try:
            volume = float(_word(message))
        except ValueError as error:
            raise InputError("volume must be a number from 0 to 1, such as 0.6.") from error
        self._service.set_volume(volume)

    def set_mute(self, message: Message) -> None:
        if (muted := _SWITCH_WORDS.get(_word(message).lower())) is None:
            raise InputError("mute must be true or false.")
        self._service.set_muted(muted)

    def set_voice(self, message: Message) -> None:
        self._service.voice_switch.choose(
            _word(message), lambda error: self._reject(error, reply_to(message))
        )

    def _reject(self, error: Error, reply: Reply) -> None:
        self._service.ledger.reject(error, reply)


def delivery_of(message: Message) -> str | None:
    """What is the same when the broker delivers this very message again."""
    if message.qos == 0:
        return None
    digest = hashlib.blake2b(message.payload, digest_size=6)
    digest.update(message.topic.encode())
    return f"{message.number}-{digest.hexdigest()}"


def reply_to(message: Message) -> Reply:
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
