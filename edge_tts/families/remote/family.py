"""The configured upstream servers.

Its symbols are the characters of the spoken text, and whole SSML tags, which only an `edgetts` is sent.
"""

import logging
import socket
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edge_tts.audio.samples import Samples
from edge_tts.errors import UpstreamError, VoiceError
from edge_tts.families.base import Family
from edge_tts.families.engine import Engine, Utterance
from edge_tts.families.remote.client import BROKEN, FAMILY, SAMPLE_RATE, ask, audio_of, voices_of
from edge_tts.families.session import Abort
from edge_tts.families.voice import Model, Voice, VoiceInfo, base_name
from edge_tts.profile.types import Profile
from edge_tts.wyoming_wire import encode

_log = logging.getLogger(__name__)

_START_WAIT_S = 0.5  # a silent server must not hold up the start
_RETRY_DOWN_S, _REFRESH_S = 5.0, 300.0
_SLOW_PATIENCE = 20  # times the timeout: a slow voice sends nothing until its piece is whole
_SECONDS_PER_BYTE = 0.07  # of UTF-8: a Latin letter is one and a Han character three, much as their lengths
_NUMERIC = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV


@dataclass
class _Server:
    address: tuple[str, int]
    # Where it last answered. No timeout bounds looking up a name, so only the background check does that.
    numeric_host: str = ""
    up: bool | None = None  # None until it has been asked
    voices: dict[str, VoiceInfo] = field(default_factory=dict)  # kept while it is down
    is_edgetts: bool = False

    def may_have(self, name: str, speaker: str) -> bool:
        if (info := self.voices.get(name)) is None:
            return not self.voices  # it has yet to answer
        if not info.speakers:  # they may be only numbered, and other engines need not list them
            return speaker.isdecimal() or not self.is_edgetts
        return speaker in info.speakers or (speaker.isdecimal() and int(speaker) < len(info.speakers))

    def __str__(self) -> str:
        return "{}:{}".format(*self.address)


class Upstreams(Family):
    """A server that fails is passed over until a background check finds it again."""

    name = FAMILY

    def __init__(self, addresses: Sequence[tuple[str, int]], timeout_s: float) -> None:
        self._servers = [_Server(address) for address in addresses]
        self._model = Model(FAMILY, self, {}, FAMILY, SAMPLE_RATE, Path())
        self._timeout_s = timeout_s
        self._spoke_last: dict[str, _Server] = {}  # by voice
        self._closed = False
        self._changed = threading.Condition()
        for server in self._servers:
            threading.Thread(target=self._watch, args=(server,), name="upstream", daemon=True).start()
        self._await_first_answers(_START_WAIT_S)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def voices(self) -> dict[str, VoiceInfo]:
        return {name: info for server in reversed(self._servers) for name, info in server.voices.items()}

    def all_described(self) -> bool:
        return all(server.voices for server in self._servers)

    def check_speaker(self, name: str, like: VoiceInfo) -> None:
        base, _, speaker = name.partition("#")
        is_offered = any(base in server.voices for server in self._servers)
        if speaker and is_offered and not any(server.may_have(base, speaker) for server in self._servers):
            cure = f"Use one such as {', '.join(like.speakers[:8])}." if like.speakers else "Leave it out."
            raise VoiceError(f"The upstream voice {base} has no speaker {speaker!r}. {cure}")

    def voice(self, name: str, like: VoiceInfo) -> Voice:
        return Voice(name, self._model, like.languages, like.locale, None, f"upstream {name}")

    def load(self, model: Model, profile: Profile) -> Engine:
        return self

    def begin(self, symbols: Sequence[str], voice: Voice, speed: float, abort: Abort) -> Utterance:
        length = round(len(_plain(symbols).encode()) * _SECONDS_PER_BYTE / speed * SAMPLE_RATE)
        return Utterance(self._windows(symbols, voice.name, speed, abort), length)

    def warnings(self, text: str, symbols: Sequence[str], voice: Voice, speed: float) -> list[str]:
        """Cached speech counts as that of the voice's usual server."""
        offering = (server for server in self._servers if base_name(voice.name) in server.voices)
        server = self._spoke_last.get(voice.name) or next(offering, None)
        if server is None or server.is_edgetts:
            return []
        lost = ["the speed"] * (speed != 1)
        lost += ["a pronunciation in IPA or pinyin"] * any(len(symbol) > 1 for symbol in symbols)
        return [
            f"Upstream {server} is not edgetts, so {each} was ignored. Use a local voice for that."
            for each in lost
        ]

    def _windows(self, symbols: Sequence[str], name: str, speed: float, abort: Abort) -> Iterator[Samples]:
        base, _, speaker = name.partition("#")
        request: dict[str, Any] = {
            "voice": {"name": base} | ({"speaker": speaker} if speaker else {}),
            # Other servers ignore this; one of ours keeps the speed and never forwards the request.
            "edgetts": {"forwarded": True, "speed": speed},
        }
        if not any(server.up and base_name(name) in server.voices for server in self._servers):
            self._await_first_answers(self._timeout_s)
        for server in self._servers:
            if not server.up or (info := server.voices.get(base_name(name))) is None:
                continue
            started, patience_s = False, self._timeout_s * (_SLOW_PATIENCE if info.slow else 1)
            request["text"] = "".join(symbols) if server.is_edgetts else _plain(symbols)
            try:
                with self._connect(server.numeric_host, server) as connection:
                    events = ask(connection, encode("synthesize", request), patience_s, abort)
                    for samples in audio_of(events):
                        abort.raise_if_set()
                        started, self._spoke_last[name] = True, server
                        yield samples
                if started:
                    return
            except UpstreamError as error:
                _log.warning("Upstream %s refused a request: %s", server, error)
            except BROKEN as error:
                self._set_up(server, False, error)
            if started:
                raise UpstreamError(f"Upstream {server} broke off in the middle of a sentence.")
        raise UpstreamError(f"No upstream server answered for the voice {name}. Check offload.upstreams.")

    def _connect(self, host: str, server: _Server) -> socket.socket:
        return socket.create_connection((host, server.address[1]), self._timeout_s)

    def _describe(self, server: _Server) -> None:
        with self._connect(server.address[0], server) as connection:
            host, _ = socket.getnameinfo(connection.getpeername(), _NUMERIC)  # keeps an IPv6 scope
            events = ask(
                connection, encode("describe", {"edgetts": {"forwarded": True}}), self._timeout_s, Abort()
            )
            programs = next(event for event in events if event.type == "info").data.get("tts") or ()
            server.is_edgetts = any(program.get("name") == "edgetts" for program in programs)
            server.voices = voices_of(programs)
            server.numeric_host = host

    def _await_first_answers(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: all(server.up is not None for server in self._servers), seconds)

    def _watch(self, server: _Server) -> None:
        while not self._closed:
            try:
                self._describe(server)
                self._set_up(server, True)
            except (*BROKEN, UpstreamError) as error:
                self._set_up(server, False, error)
            with self._changed:
                self._changed.wait_for(lambda: self._closed or not server.up, _REFRESH_S)
                self._changed.wait_for(lambda: self._closed, _RETRY_DOWN_S)

    def _set_up(self, server: _Server, up: bool, cause: object = None) -> None:
        if up and not server.up:
            _log.info("Upstream %s offers %d voices.", server, len(server.voices))
        elif not up and server.up is not False:
            _log.warning("Upstream %s does not answer (%s); local voices speak until it does.", server, cause)
        with self._changed:
            server.up = up
            self._changed.notify_all()


def _plain(symbols: Sequence[str]) -> str:
    return "".join(symbol for symbol in symbols if len(symbol) == 1)
