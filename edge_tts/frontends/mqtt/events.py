"""Publishes the outbox: to the event topic, to response topics and to Hermes."""

import functools
import itertools
import json
from collections.abc import Callable

from edge_tts.frontends.mqtt.link import Answered, MqttLink
from edge_tts.service.outbox import Letter
from edge_tts.service.service import Service

_IN_FLIGHT = 64


class EventPublisher:
    def __init__(
        self,
        service: Service,
        link: MqttLink,
        topic: str,
        on_sent: Callable[[Letter], None],
        on_answer: Answered,
    ) -> None:
        self._service = service
        self._link = link
        self._topic = topic
        self._on_sent = on_sent
        self._on_answer = on_answer
        self._in_flight: set[str] = set()

    def send(self) -> None:
        if not self._link.is_connected or len(self._in_flight) == _IN_FLIGHT:
            return
        # Those in flight are the oldest. After a reconnection paho sends them again by itself.
        for letter in list(itertools.islice(self._service.outbox, _IN_FLIGHT)):
            if letter.key not in self._in_flight and len(self._in_flight) < _IN_FLIGHT:
                self._in_flight.add(letter.key)
                self._send(letter)

    def _send(self, letter: Letter) -> None:
        payload = json.dumps(letter.event.to_mapping(), ensure_ascii=False).encode(errors="replace")
        correlation = bytes.fromhex(letter.reply["correlation"]) if "correlation" in letter.reply else None
        if letter.reply.get("topic") not in (None, self._topic):
            self._link.publish(letter.reply["topic"], payload, correlation=correlation)
        self._on_sent(letter)
        delivered = functools.partial(self._delivered, letter.key)
        self._link.publish(self._topic, payload, correlation=correlation, then=delivered)

    def _delivered(self, key: str, agreed: bool) -> None:
        # One that is refused is given up, or it would hold up the answers to Hermes and to response topics.
        outbox = self._service.outbox
        self._on_answer(agreed)
        outbox.dropped += not agreed
        self._in_flight.discard(key)
        outbox.remove(key)
        if not len(outbox):  # each acknowledgement left before its event
            self._service.ledger.settle_deliveries()
        self.send()
