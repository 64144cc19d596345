"""One AGI() of a dialplan: speaks its text, and leaves the result in the channel's variables."""

import asyncio
import contextlib
import logging
import re
import time
from collections.abc import Callable
from dataclasses import replace

from edge_tts.errors import Error, InputError, VoiceError
from edge_tts.frontends.agi.capacity import Capacity
from edge_tts.frontends.agi.channel import Channel, Greeting, HungUpError
from edge_tts.frontends.agi.clauses import Clause, clauses
from edge_tts.frontends.agi.options import order_of
from edge_tts.frontends.agi.spool import Spool
from edge_tts.frontends.base import Host
from edge_tts.frontends.shared.gateway import Reply
from edge_tts.request import Request
from edge_tts.synthesis.types import Selection, SynthesisOptions
from edge_tts.text.languages import detect_language

log = logging.getLogger(__name__)

SPOOL_PROBLEM = "agi_spool"
LONGEST_SILENCE_S = 30.0

_AHEAD = 2  # a pause and the clause after it; the job holds more
_FIRST_LOOK_S, _LONGEST_LOOK_S = 0.01, 0.08
_STATUSES = {"overloaded": "busy", "unauthorized": "denied"}

_Ready = asyncio.Queue[Clause | Exception | None]  # None after the last


class Call:
    def __init__(
        self, host: Host, channel: Channel, spool: Spool, capacity: Capacity, drop: Callable[[], None]
    ) -> None:
        self._host = host
        self._channel = channel
        self._spool = spool
        self._capacity = capacity
        self._drop = drop

    async def serve(self, greeting: Greeting) -> None:
        # This is what the dialplan finds if the service dies in mid-sentence.
        await self._report("failed", "closed")
        try:
            key = await self._speak(greeting)
        except HungUpError:
            await self._report("hangup")
        except Error as error:
            self._log(error)
            status = "invalid" if isinstance(error, InputError) else _STATUSES.get(error.reason, "failed")
            await self._report(status, error.reason)
        else:
            await self._report("key" if key else "played", key=key)

    async def _report(self, status: str, reason: str = "", key: str = "") -> None:
        for name, value in (("KEY", key), ("REASON", reason), ("STATUS", status)):
            await self._channel.set(f"EDGETTS_{name}", value)

    def _log(self, error: Error) -> None:
        if error.reason.startswith("spool_"):
            self._host.health.problems.set(SPOOL_PROBLEM, str(error))
        elif isinstance(error, VoiceError) or error.reason in ("invalid_request", *_STATUSES):
            log.warning("A call was refused (%s). %s", error.reason, error)
        else:  # its message may quote the text
            log.warning("A call failed (%s).", error.reason)

    async def _speak(self, greeting: Greeting) -> str:
        gateway = self._host.gateway
        try:
            order = order_of(greeting.script, greeting.text, self._host.config.agi.token)
            request, selection = await asyncio.to_thread(self._with_voice, order.request, greeting.language)
            self._capacity.check(selection.voice.model)
        except Error as error:
            gateway.stats.note_end("agi", error)
            raise
        with contextlib.ExitStack() as stack:
            reply = stack.enter_context(gateway.speaking("agi", request, self._drop, selection=selection))
            self._capacity.add(reply.job, selection.voice.model)
            ready = _Ready(_AHEAD)
            stack.callback(asyncio.create_task(self._gather(reply, ready)).cancel)
            await self._channel.answer()  # only now, so that a dialplan can still give a busy tone
            return await self._play(ready, order.keys)

    def _with_voice(self, request: Request, channel_language: str) -> tuple[Request, Selection]:
        """A text that shows no language, such as a number, is in the channel's."""
        selector, language = self._host.runtime.selector, re.split("[-_]", channel_language)[0].lower()
        is_open = not (request.voice or request.lang or detect_language(request.text))
        if is_open and re.fullmatch("[a-z]{2,3}", language) and selector.has_voice_for(language):
            request = replace(request, lang=language)
        return request, selector.select(request.text, SynthesisOptions.of(request))

    async def _gather(self, reply: Reply, ready: _Ready) -> None:
        try:
            async for clause in clauses(reply):
                await ready.put(clause)
        except Exception as error:
            await ready.put(error)
        else:
            await ready.put(None)

    async def _play(self, ready: _Ready, keys: str) -> str:
        while not (key := await self._wait(ready, keys)):
            if (clause := ready.get_nowait()) is None:
                break
            if isinstance(clause, Exception):
                raise clause
            with self._spool.holding(clause.pcm) as path:
                key = await self._channel.play(path, clause.seconds, keys)
            self._host.health.problems.clear(SPOOL_PROBLEM)
            if key:
                break
        return key

    async def _wait(self, ready: _Ready, keys: str) -> str:
        """Until something is ready, or for a key. Asterisk drops keys unless a command is listening."""
        look_s, deadline = _FIRST_LOOK_S, time.monotonic() + LONGEST_SILENCE_S
        while ready.empty():
            if (key := await self._channel.wait_for_key(look_s)) and key in keys:
                return key
            if time.monotonic() > deadline:
                raise Error("The speech was not ready in time.", reason="timeout")
            look_s = min(2 * look_s, _LONGEST_LOOK_S)
        return ""
