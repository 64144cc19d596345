"""Notices messages that the broker dropped because its queue for us was full. It tells no client of that."""

import asyncio
from collections.abc import Callable

from edge_tts.frontends.mqtt.link import Message
from edge_tts.frontends.shared.problems import Problems

_BURST = 200  # messages numbered in a row: a queue may overflow, and this broker's numbers can be trusted
_BURST_ENDS_S = 1.0
_REMEMBERED_S = 600.0
_NUMBERS = 0xFFFF


class Losses:
    """Mosquitto numbers a message before it drops it, so a loss leaves a gap in the packet numbers."""

    def __init__(self, problems: Problems, send_to_self: Callable[[], None]) -> None:
        self._problems = problems
        self._send_to_self = send_to_self
        self._latest = self._in_a_row = 0
        self._quiet: asyncio.TimerHandle | None = None

    def restart(self) -> None:
        self._latest = self._in_a_row = 0
        if self._quiet is not None:
            self._quiet.cancel()

    def note(self, message: Message) -> None:
        if message.qos == 0:
            return
        gap, self._latest = (message.number - self._latest - 1) % _NUMBERS, message.number
        if self._in_a_row < _BURST:
            self._in_a_row = 0 if gap else self._in_a_row + 1
        elif 0 < gap < _NUMBERS - 2 * _BURST:  # beyond that, the numbers went back
            self._report(gap)
        if self._quiet is not None:
            self._quiet.cancel()
        self._quiet = asyncio.get_running_loop().call_later(_BURST_ENDS_S, self._fell_quiet, message.topic)

    def _fell_quiet(self, last_topic: str) -> None:
        if self._in_a_row >= _BURST and not last_topic.endswith("/status"):
            self._send_to_self()  # a gap at the end shows only in the next number
        else:
            self._in_a_row = 0

    def _report(self, count: int) -> None:
        self._problems.messages_lost += count
        self._problems.set(
            "losses",
            "The MQTT broker dropped messages from a burst, because its queue for this board was full. "
            "Send fewer, or raise Mosquitto's max_queued_messages. Send alarms to the alarm topic.",
            for_s=_REMEMBERED_S,
        )
