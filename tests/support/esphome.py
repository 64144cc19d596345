"""Stand-ins for Home Assistant: its own ESPHome client, made blocking, and a web server for sounds."""

import asyncio
import base64
import http.server
import inspect
import struct
import threading

import numpy as np
from aioesphomeapi import APIClient

from edge_tts.audio.samples import to_pcm16
from tests.support.broker import PATIENCE_S, free_port, wait_for

KEY = base64.b64encode(bytes(range(32))).decode()
RATE = 24_000


def esphome_settings():
    return {"esphome.listen": f"127.0.0.1:{free_port()}", "esphome.key": KEY}


def port_of(settings):
    return int(settings["esphome.listen"].rpartition(":")[2])


def tone(seconds, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)


def wav(samples, rate=RATE, channels=1, length=0xFFFFFFFF, bits=16):
    """As ffmpeg writes it to a pipe: without its length, and with a chunk before the samples."""
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, 2 * channels * rate, 2 * channels, bits)
    head = b"RIFF\xff\xff\xff\xffWAVEfmt " + layout + b"LIST\x03\0\0\0abc\0data" + struct.pack("<I", length)
    return head + to_pcm16(np.repeat(samples, channels))


class Sounds:
    """Like Home Assistant's proxy, it serves each URL once."""

    def __init__(self, host="127.0.0.1", tls=None):
        self.asked, self.left = [], []  # paths; those whose reader went away
        self.ending = threading.Event()
        self._answers, sounds = {}, self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                sounds.asked.append(self.path)
                body, status, headers = sounds._answers.pop(self.path, (b"", 400, {}))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                try:
                    for part in [body] if isinstance(body, bytes) else body:
                        self.wfile.write(part)
                except OSError:
                    sounds.left.append(self.path)

            def log_message(self, *_):
                pass

        self._server = http.server.ThreadingHTTPServer((host, 0), Handler)
        if tls is not None:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.root = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"
        self._count = 0

    def url(self, body, status=200, headers=None):
        """`body` is bytes, or yields them."""
        self._count += 1
        path = f"/api/esphome/ffmpeg_proxy/token{self._count}.wav"
        self._answers[path] = body, status, headers or {}
        return self.root + path

    def radio(self, rate=RATE):
        def endless():
            yield wav([], rate)
            while not self.ending.is_set():
                yield to_pcm16(tone(1, rate))

        return self.url(endless())

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ending.set()
        self._server.shutdown()
        self._server.server_close()


class Remote:
    def __init__(self, port, key=KEY):
        self._port, self._key = port, key
        self.states = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.api = self.do(APIClient, "127.0.0.1", self._port, None, noise_psk=self._key)
        try:
            self.do(self.api.connect, login=True)
            (self.player,), _ = self.do(self.api.list_entities_services)
            self.do(self.api.subscribe_states, self.states.append)
            wait_for(lambda: self.states, "the first state")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.do(self.api.disconnect)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def begin(self, function, *arguments, **options):
        async def call():
            result = function(*arguments, **options)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(call(), self._loop)

    def do(self, function, *arguments, **options):
        return self.begin(function, *arguments, **options).result(PATIENCE_S)

    def command(self, **fields):
        self.do(self.api.media_player_command, self.player.key, **fields)

    def announce(self, text="", url="", chime_url=""):
        """A future of the answer."""
        announce = self.api.send_voice_assistant_announcement_await_response
        return self.begin(announce, url, PATIENCE_S, text, preannounce_media_id=chime_url)

    def wait_until(self, **state):
        wait_for(lambda: all(getattr(self.states[-1], k) == v for k, v in state.items()), str(state))
