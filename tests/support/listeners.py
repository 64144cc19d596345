"""A service with both listeners on free loopback ports, run on a thread so that a test can look inside it."""

import asyncio
import http.client
import json
import socket
import threading
from dataclasses import dataclass

import pytest
from wyoming.event import Event, read_event, write_event

from edge_tts.audio.samples import to_pcm16
from edge_tts.config import load_config
from edge_tts.daemon.daemon import Daemon
from edge_tts.families.piper.family import Piper
from edge_tts.frontends.mqtt.login import Login
from tests.support.broker import PATIENCE_S, free_port, wait_for
from tests.support.runtimes import GatedEngine, joined, speak
from tests.support.tiny_piper import write_tiny_piper


class Listeners:
    def __init__(self, folder, models, settings=None):
        self.http_port, self.wyoming_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.http_port}"
        self.config = load_config(
            None,
            {
                "site": "hall",
                "models.dir": models,
                "cache.dir": folder / "cache",
                "state.dir": folder / "state",
                "audio.device": "null",
                "mqtt.host": "",
                "http.listen": f"127.0.0.1:{self.http_port}",
                "wyoming.listen": f"127.0.0.1:{self.wyoming_port}",
                **(settings or {}),
            },
        )

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self.daemon = Daemon(self.config)
        self.runtime, self.gateway = self.daemon.host.runtime, self.daemon.host.gateway
        await self.daemon.start(Login.read(self.config.mqtt))

    async def _stop(self):
        await self.daemon.stop_frontends()
        await self.daemon.close()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(PATIENCE_S)

    def wait_for_requests(self, count):
        wait_for(lambda: len(self.gateway.admission) == count, f"{count} requests in progress")

    def wyoming(self):
        return WyomingConnection(self.wyoming_port)

    def begin(self, method, path, body=None, headers=None):
        """The connection, with the request sent. A dict is sent as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=PATIENCE_S)
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json", **(headers or {})}
        connection.request(method, path, body, headers or {})
        return connection

    def request(self, method, path, body=None, headers=None):
        return answer_on(self.begin(method, path, body, headers))

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, body, headers=None):
        return self.request("POST", path, body, headers)


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def events(self):
        """Of a text/event-stream."""
        return [json.loads(line[5:]) for line in self.body.splitlines() if line.startswith(b"data:")]


def answer_on(connection):
    try:
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


class WyomingConnection:
    """Blocking, over the wyoming package's own reader and writer."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        self._file = self.socket.makefile("rwb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._file.close()
        self.socket.close()

    def send(self, kind, **data):
        write_event(Event(kind, data), self._file)

    def read(self):
        return read_event(self._file)

    def until(self, *kinds):
        events = [self.read()]
        while events[-1] is not None and events[-1].type not in kinds:
            events.append(self.read())
        assert events[-1] is not None, f"closed before {kinds}"
        return events

    def synthesize(self, text, **data):
        self.send("synthesize", text=text, **data)
        return self.until("audio-stop", "error")


def pcm_of(events):
    return b"".join(event.payload for event in events if event.type == "audio-chunk")


def write_voices(folder):
    """The default English voice, one with two speakers, and a German one."""
    write_tiny_piper(folder)
    write_tiny_piper(folder, "en_GB-duo-low", speakers=("ann", "bob"), sample_rate=22050)
    write_tiny_piper(folder, "de_DE-klein-low")


def reference_pcm(runtime, text, **speech):
    """What the runtime itself gives. The first call fills the cache, so that every later one is the same."""
    speak(runtime, text, **speech)
    return to_pcm16(joined(speak(runtime, text, even_loudness=True, **speech)))


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    models = tmp_path_factory.getbasetemp() / "served-voices"  # shared, so that they are prepared once
    if not models.exists():
        models.mkdir()
        write_voices(models)
    with Listeners(
        tmp_path_factory.mktemp("served"), models, {"voice.default": "en_US-tiny-low"}
    ) as listeners:
        yield listeners


@pytest.fixture
def gated(tmp_path, tiny_models, monkeypatch):
    """Its `engine` makes a window only when the test allows it. There is room for four requests."""
    engine = GatedEngine()
    monkeypatch.setattr(Piper, "load", lambda _, model, profile: engine)
    engine.allow(1000)  # for warming
    with Listeners(tmp_path, tiny_models) as listeners:
        engine.__init__()
        listeners.engine, listeners.gateway.admission.limit = engine, 4
        yield listeners
