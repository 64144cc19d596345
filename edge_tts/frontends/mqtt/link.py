"""The connection to the broker: paho's network thread on one side, the event loop on the other."""

import asyncio
import collections
import contextlib
import functools
import logging
import socket
import sys
import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import (  # type: ignore[attr-defined]
    MalformedPacket,
    MQTTException,
    Properties,
    VariableByteIntegers,
)
from paho.mqtt.reasoncodes import ReasonCode

from edge_tts.frontends.mqtt.login import Login

log = logging.getLogger(__name__)

MAX_UNACKNOWLEDGED = 8000  # deliveries that a broker may send ahead, and so may send again
_KEEPALIVE_S = 30
_MAX_RETRY_S = 5
_SESSION_S = 30 * 86_400
_IN_FLIGHT = 20  # our messages that the broker has not acknowledged, unless it allows fewer
_MAX_PACKET_BYTES = 32 << 20  # an MQTT 5 broker drops larger ones, which could exhaust a small board
_HANDOVER = 8  # messages on their way to the loop; a flood beyond that waits in the socket
_UNSUPPORTED_VERSION = 132
_NEVER_SUBSCRIBED = "edgetts/nothing"


@dataclass(frozen=True)
class Message:
    topic: str
    payload: bytes
    qos: int
    number: int
    retained: bool  # replayed from the broker's store, not sent just now
    redelivered: bool
    response_topic: str | None
    correlation: bytes | None
    expires_in_s: int | None
    acknowledge: Callable[[], None]


Handler = Callable[[Message], Awaitable[None] | None]
Answered = Callable[[bool], object]  # told whether the broker agreed


class LinkListener(Protocol):
    """Called on the event loop, in order: each call waits for the one before."""

    def connected(self, session_kept: bool) -> None: ...

    def disconnected(self, why: str) -> None: ...

    async def received(self, message: Message) -> None: ...


class _Client(paho.Client):
    def _handle_publish(self) -> MQTTErrorCode:
        """Takes a message without its properties if paho refuses them, though the broker did not.

        paho would hang up, or its thread would die, and again at each redelivery. It has no public hook.
        """
        try:
            return super()._handle_publish()
        except (MalformedPacket, MQTTException, UnicodeDecodeError):
            if self.protocol != paho.MQTTv5:
                raise
        packet, has_number = self._in_packet["packet"], self._in_packet["command"] & 0b110
        at = 2 + int.from_bytes(packet[:2]) + (2 if has_number else 0)
        length, digits = VariableByteIntegers.decode(packet[at : at + 4])  # type: ignore[no-untyped-call]
        packet[at : at + digits + length] = b"\0"
        return super()._handle_publish()


class MqttLink:
    """Reconnects by itself. Its session persists, unless it is only a trial."""

    def __init__(
        self,
        login: Login,
        client_id: str,
        listener: LinkListener,
        will: str | None = None,
        is_trial: bool = False,
    ) -> None:
        self.login = login
        self.is_connected = False
        self._client_id = client_id
        self._will = will
        self._is_trial = is_trial
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._handover = threading.Semaphore(_HANDOVER)
        self._inbox: asyncio.Queue[Callable[[], Any]] = asyncio.Queue()
        self._reader = asyncio.create_task(self._read_inbox())
        self._awaited: dict[int, Answered] = {}  # by packet number
        self._unsent: collections.deque[Callable[[], None]] = collections.deque()
        self._in_flight: set[int] = set()
        self._max_in_flight = _IN_FLIGHT
        self._connection = 0  # counts them; only paho's thread changes it
        self._answered = False
        self._stopped = False
        self._client = self._connect(paho.MQTTv5 if login.config.protocol == "5" else paho.MQTTv311)

    @property
    def tells_refusals(self) -> bool:
        """An MQTT 3.1.1 broker acknowledges even a message that it throws away."""
        return self._client.protocol == paho.MQTTv5

    async def stop(self) -> None:
        self._stopped, self.is_connected = True, False
        self._reader.cancel()  # what it has not dealt with stays unacknowledged, and the broker keeps it
        self._handover.release(MAX_UNACKNOWLEDGED)
        self._client.disconnect()
        # The thread may be in a slow name look-up, which is not worth waiting for.
        stopper = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopper.start()
        await asyncio.to_thread(stopper.join, 1.5)

    def subscribe(self, filters: Mapping[str, int], then: Answered) -> None:
        _, number = self._client.subscribe(list(filters.items()))
        if number is not None:
            self._awaited[number] = then

    def unsubscribe(self, topic: str) -> None:
        self._client.unsubscribe(topic)

    async def round_trip(self) -> None:
        """Returns when the broker has dealt with all that was sent, and never if it hangs up first."""
        answered = asyncio.Event()
        _, number = self._client.unsubscribe(_NEVER_SUBSCRIBED)  # unlike a message, it is not sent again
        if number is not None:
            self._awaited[number] = lambda _: answered.set()
        try:
            await answered.wait()
        finally:
            self._awaited.pop(number or 0, None)

    def publish(
        self,
        topic: str,
        payload: str | bytes,
        *,
        qos: int = 1,
        retain: bool = False,
        correlation: bytes | None = None,
        then: Answered | None = None,
    ) -> None:
        """`then` is called when the broker answers. While offline nothing is kept: paho would keep it all."""
        if not self.is_connected:
            return
        properties = None
        if correlation is not None and self._client.protocol == paho.MQTTv5:
            properties = _properties(PacketTypes.PUBLISH, CorrelationData=correlation)

        def send() -> None:
            number = self._client.publish(topic, payload, qos, retain, properties).mid
            if qos > 0:
                self._in_flight.add(number)
            if then is not None:
                self._awaited[number] = then

        if qos == 0:
            send()
        else:
            self._unsent.append(send)
            self._send_more()

    def _send_more(self) -> None:
        """paho ignores the broker's Receive Maximum, and a broker may hang up on a client that passes it."""
        while self._unsent and self.is_connected and len(self._in_flight) < self._max_in_flight:
            self._unsent.popleft()()

    def _connect(self, protocol: MQTTProtocolVersion) -> paho.Client:
        config, is_v5, is_trial = self.login.config, protocol == paho.MQTTv5, self._is_trial
        client = _Client(
            CallbackAPIVersion.VERSION2,
            self._client_id,
            clean_session=None if is_v5 else is_trial,
            protocol=protocol,
            manual_ack=True,
        )
        client.suppress_exceptions = True  # or one would end the network thread, unnoticed
        client.on_socket_open = lambda _client, _, connection: _set_option(connection, socket.TCP_NODELAY)
        client.on_connect = self._on_connect
        client.on_connect_fail = self._on_connect_fail
        client.on_disconnect = self._on_disconnect
        client.on_message = self._on_message
        client.on_subscribe = self._on_subscribe
        client.on_unsubscribe = lambda client, _, number, *__: self._on_answer(client, number, [])
        client.on_publish = lambda client, _, number, code, __: self._on_answer(client, number, [code])
        client.reconnect_delay_set(1, _MAX_RETRY_S)
        if config.username:
            client.username_pw_set(config.username, self.login.password)
        if self.login.tls is not None:
            client.tls_set_context(self.login.tls)
        if self._will is not None:
            client.will_set(self._will, "offline", qos=1, retain=True)
        if is_v5:
            wishes = _properties(
                PacketTypes.CONNECT,
                SessionExpiryInterval=0 if is_trial else _SESSION_S,
                # A burst then waits in the socket, and not in the broker's short queue.
                ReceiveMaximum=MAX_UNACKNOWLEDGED,
                MaximumPacketSize=_MAX_PACKET_BYTES,
            )
            client.connect_async(
                config.host, config.port, _KEEPALIVE_S, clean_start=is_trial, properties=wishes
            )
        else:
            client.connect_async(config.host, config.port, _KEEPALIVE_S)
        client.loop_start()
        return client

    # On paho's thread:

    def _on_connect(self, client: paho.Client, _: Any, flags: Any, code: ReasonCode, terms: Any) -> None:
        self._answered = True
        if not code.is_failure:
            self._on_loop(self._came_up, flags.session_present, getattr(terms, "ReceiveMaximum", _IN_FLIGHT))
        elif code.value == _UNSUPPORTED_VERSION and client.protocol == paho.MQTTv5:
            client.on_disconnect = None
            client.disconnect()
            self._on_loop(self._fall_back)
        else:
            self._on_loop(self._went_down, self.login.refused(code.getName().lower()))

    def _on_connect_fail(self, *_: Any) -> None:
        error = sys.exception()  # paho calls this while it handles the error, and does not pass it on
        self._on_loop(self._went_down, self.login.unreachable(error))

    def _on_disconnect(self, *_: Any) -> None:
        self._connection += 1
        answered, self._answered = self._answered, False
        self._on_loop(self._was_lost if answered else lambda: self._went_down(self.login.hung_up()))

    def _on_subscribe(
        self, client: paho.Client, _: Any, number: int, codes: list[ReasonCode], __: Any
    ) -> None:
        self._on_answer(client, number, codes)

    def _on_answer(self, client: paho.Client, number: int, codes: list[ReasonCode]) -> None:
        # A broker that uses Nagle's algorithm, as Mosquitto does, holds its next message until TCP
        # acknowledges this one, which the kernel would put off for 40 ms.
        _set_option(client.socket(), socket.TCP_QUICKACK)
        agreed = not any(code.is_failure for code in codes)
        self._on_loop(self._was_answered, number, agreed)

    def _on_message(self, client: paho.Client, _: Any, packet: paho.MQTTMessage) -> None:
        _set_option(client.socket(), socket.TCP_QUICKACK)
        message = Message(
            packet.topic,
            bytes(packet.payload),
            packet.qos,
            packet.mid,
            retained=bool(packet.retain),
            redelivered=bool(packet.dup),
            response_topic=getattr(packet.properties, "ResponseTopic", None),
            correlation=getattr(packet.properties, "CorrelationData", None),
            expires_in_s=getattr(packet.properties, "MessageExpiryInterval", None),
            acknowledge=functools.partial(self._acknowledge, self._connection, packet.mid, packet.qos),
        )
        self._handover.acquire()
        self._on_loop(self._hand_over, message)

    def _on_loop(self, action: Callable[..., object], *arguments: object) -> None:
        self._loop.call_soon_threadsafe(self._inbox.put_nowait, functools.partial(action, *arguments))

    # On the event loop:

    async def _read_inbox(self) -> None:
        while True:
            action = await self._inbox.get()
            try:
                if (waiting := action()) is not None:
                    await waiting
            except Exception:
                log.exception("Unexpected error in the MQTT connection")

    def _came_up(self, session_kept: bool, receive_maximum: int) -> None:
        self.is_connected, self._max_in_flight = True, min(receive_maximum, _IN_FLIGHT)
        self._send_more()
        self._listener.connected(session_kept)

    def _was_answered(self, number: int, agreed: bool) -> None:
        self._in_flight.discard(number)
        self._send_more()
        if (then := self._awaited.pop(number, None)) is not None:
            then(agreed)

    def _was_lost(self) -> None:
        if self.is_connected:
            self._went_down(f"Lost the MQTT broker at {self.login.address}; reconnecting.")

    def _went_down(self, why: str) -> None:
        self.is_connected = False
        self._listener.disconnected(why)

    def _fall_back(self) -> None:
        log.info("The MQTT broker does not speak MQTT 5; using 3.1.1.")
        self._client = self._connect(paho.MQTTv311)

    async def _hand_over(self, message: Message) -> None:
        self._handover.release()
        await self._listener.received(message)

    def _acknowledge(self, connection: int, number: int, qos: int) -> None:
        if connection == self._connection and not self._stopped:  # a later one delivers it again
            self._client.ack(number, qos)


async def trial(login: Login, client_id: str) -> str | None:
    """Why this login does not get into the broker, if it does not."""
    verdicts: asyncio.Queue[str | None] = asyncio.Queue()

    class Verdict:
        def connected(self, session_kept: bool) -> None:
            verdicts.put_nowait(None)

        def disconnected(self, why: str) -> None:
            verdicts.put_nowait(why)

        async def received(self, message: Message) -> None: ...

    link = MqttLink(login, client_id, Verdict(), is_trial=True)
    try:
        return await asyncio.wait_for(verdicts.get(), 10)
    except TimeoutError:
        return login.hung_up()
    finally:
        await link.stop()


def _properties(packet_type: int, **values: object) -> Properties:
    properties = Properties(packet_type)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(properties, name, value)
    return properties


def _set_option(connection: Any, option: int) -> None:
    with contextlib.suppress(OSError, AttributeError):  # it may have closed meanwhile
        connection.setsockopt(socket.IPPROTO_TCP, option, 1)
