"""Publishes the outbox: to the event topic, to response topics and to Hermes."""

import asyncio
import functools
import itertools
import json
from collections.abc import Callable

from edge_tts.announcer.store.outbox import Outbox, PendingEvent
from edge_tts.frontends.mqtt.link import Answered, MqttLink

_IN_FLIGHT = 64


class EventPublisher:
    def __init__(
        self,
        outbox: Outbox,
        link: MqttLink,
        topic: str,
        on_sent: Callable[[PendingEvent], None],
        on_answer: Answered,
    ) -> None:
        self._outbox = outbox
        self._link = link
        self._topic = topic
        self._on_sent = on_sent
        self._on_answer = on_answer
        self._in_flight: set[str] = set()

    def send_soon(self, _: object) -> None:
        """After the acknowledgement of the message that caused it."""
        asyncio.get_running_loop().call_soon(self.send)

    def send(self) -> None:
        if not self._link.is_connected or len(self._in_flight) == _IN_FLIGHT:
            return
        # Those in flight are the oldest. After a reconnection paho sends them again by itself.
        for pending in list(itertools.islice(self._outbox, _IN_FLIGHT)):
            if pending.key not in self._in_flight and len(self._in_flight) < _IN_FLIGHT:
                self._in_flight.add(pending.key)
                self._send(pending)

    def _send(self, pending: PendingEvent) -> None:
        payload = json.dumps(pending.event.to_mapping(), ensure_ascii=False).encode(errors="replace")
        correlation = bytes.fromhex(pending.reply["correlation"]) if "correlation" in pending.reply else None
        if pending.reply.get("topic") not in (None, self._topic):
            self._link.publish(pending.reply["topic"], payload, correlation=correlation)
        self._on_sent(pending)
        delivered = functools.partial(self._delivered, pending.key)
        self._link.publish(self._topic, payload, correlation=correlation, then=delivered)

    def _delivered(self, key: str, agreed: bool) -> None:
        # One that is refused is given up, or it would hold up the answers to Hermes and to response topics.
        self._outbox.dropped += not agreed
        self._in_flight.discard(key)
        self._outbox.remove(key)
        self._on_answer(agreed)
        self.send()
