"""Measures the Wyoming and HTTP front ends of real `edgetts serve` processes, whose cache never hits."""

import argparse
import collections
import contextlib
import multiprocessing
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bench.harness import PEER_PYTHON, Contender, compare, cpu_percent, table
from bench.service import clients
from bench.speed.piper import SENTENCES
from edge_tts.config import load_config
from edge_tts.voices.store import VoiceStore
from tests.support.broker import free_port, wait_for
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

CLIENTS = 100
PARAGRAPH = " ".join(SENTENCES[:4])
UNPUNCTUATED = (" ".join(SENTENCES).lower().replace(",", "").replace(".", "") + " ") * 10
# The cache still fills, so that its memory counts.
_NO_HITS = "from edge_tts.synthesis.cache.phrases import PhraseCache; PhraseCache.get = lambda *_: None"


class Server(ServiceProcess):
    def __init__(self, folder: Path, models: Path, settings: dict) -> None:
        self.http, self.wyoming = free_port(), free_port()
        listeners = {"http.listen": f"127.0.0.1:{self.http}", "wyoming.listen": f"127.0.0.1:{self.wyoming}"}
        super().__init__(Path(tempfile.mkdtemp(dir=folder)), models, listeners | settings, prelude=_NO_HITS)


def first_audio(args: argparse.Namespace, folder: Path) -> str:
    def client(name: str, factory: str, port: int, **options: str) -> Contender:
        return Contender(
            name, f"bench.service.clients:{factory}", {"port": port, "voice": args.voice, **options}
        )

    (small := folder / "small").mkdir()
    write_tiny_piper(small)  # the board's own voice; it lacks the one that is asked for
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(_server(args, folder))
        board = stack.enter_context(
            Server(folder, small, {"offload.upstreams": [f"127.0.0.1:{server.wyoming}"]})
        )
        contenders = [
            Contender("Python API", "bench.harness:synthesizer", {"voice": args.voice}),
            client("Wyoming", "wyoming", server.wyoming),
            client("/tts/stream", "native_stream", server.http),
            client("OpenAI, pcm", "openai", server.http),
            client("OpenAI, wav", "openai", server.http, format="wav"),
            client("Wyoming, offloaded", "wyoming", board.wyoming),
        ]
        if (model := VoiceStore(args.models).voice(args.voice).model).family.name == "piper":
            port = stack.enter_context(_wyoming_piper(args, model.files["model"], folder))
            contenders.append(client("wyoming-piper", "wyoming", port))
        results = compare(contenders, {"": SENTENCES}, args.repeats)
        if clients.health(server.http)["cache_hits"] or "A local voice speaks" in board.log:
            raise SystemExit("Some speech did not come from the model that was to be measured.")
    ms = {each.name: [1e3 * each.percentile("", "first_audible_s", p) for p in (50, 95)] for each in results}
    rows = [
        [name, f"{median:.0f} ({p95:.0f})", f"{median - ms['Python API'][0]:+.0f}"]
        for name, (median, p95) in ms.items()
    ]
    lines = [
        table([f"n={len(SENTENCES) * args.repeats}", "First audible, ms (p95)", "Over the API"], rows),
        "",
    ]
    lines.append(f"Offload adds {ms['Wyoming, offloaded'][0] - ms['Wyoming'][0]:.0f} ms.")
    if "wyoming-piper" in ms:
        lines.append(
            f"Wyoming is {ms['wyoming-piper'][0] / ms['Wyoming'][0]:.1f}x sooner than wyoming-piper."
        )
    return "\n".join(lines)


def crowd(args: argparse.Namespace, folder: Path) -> str:
    """Each wave is CLIENTS requests at one moment, spread over five ways of asking."""
    rows = []
    with _server(args, folder) as server:
        before_mb = server.memory_mb()
        for wave in range(args.repeats):
            with _probing(server) as delays_ms:
                outcomes = _wave(server, args.voice)
            counts = [str(outcomes[outcome]) for outcome in ("served", "refused", "broken")]
            delays = [f"{np.median(each):.0f} ({max(each):.0f})" for each in delays_ms]
            rows.append([str(wave + 1), *counts, *delays, f"{server.memory_mb('VmHWM'):.0f}"])
    header = [
        "Wave",
        "Served",
        "Refused",
        "Broken",
        "/health, ms (worst)",
        "describe, ms (worst)",
        "Peak RSS, MB",
    ]
    return f"{table(header, rows)}\n\nRSS before the first wave: {before_mb:.0f} MB."


def long_text(args: argparse.Namespace, folder: Path) -> str:
    rows = []
    for name, text in (("Paragraph", PARAGRAPH), ("5,000 characters, no punctuation", UNPUNCTUATED[:5000])):
        with _server(args, folder) as server:
            speak = clients.wyoming(server.wyoming, args.voice)
            seconds = sum(len(samples) / rate for samples, rate in speak(text))
            first_ms = []
            for _ in range(3 * args.repeats):
                time.sleep(0.1)
                with contextlib.closing(speak(text)) as chunks:
                    first_ms.append(_timed_ms(next, chunks))
            figures = statistics.median(first_ms), seconds, server.memory_mb("VmHWM")
            rows.append([name, *(f"{figure:.0f}" for figure in figures)])
    return table(["Through Wyoming", "First audio, ms", "Speech, s", "Peak RSS, MB"], rows)


def footprint(args: argparse.Namespace, folder: Path) -> str:
    rows = []
    for name, settings in (
        ("Without listeners", {"http.listen": "", "wyoming.listen": ""}),
        ("With both", {}),
    ):
        began = time.perf_counter()
        with _server(args, folder, settings) as server:
            ready_s, idle = time.perf_counter() - began, cpu_percent(server.pid, 4)
            rows.append([name, f"{ready_s:.2f}", f"{server.memory_mb():.0f}", f"{idle:.1f}%"])
    return table(["Service", "Ready, s", "RSS, MB", "Idle CPU"], rows)


def _server(args: argparse.Namespace, folder: Path, settings: dict | None = None) -> Server:
    return Server(folder, args.models, {"voice.default": args.voice, **(settings or {})})


@contextlib.contextmanager
def _wyoming_piper(args: argparse.Namespace, model: Path, folder: Path) -> Iterator[int]:
    port = free_port()
    command = [
        args.peer_python,
        "-m",
        "wyoming_piper",
        "--uri",
        f"tcp://127.0.0.1:{port}",
        "--voice",
        args.voice,
    ]
    command += ["--data-dir", model.parent, "--download-dir", tempfile.mkdtemp(dir=folder)]

    def answers() -> dict | None:
        with contextlib.suppress(ConnectionError):
            return clients.describe(port)
        return None

    with subprocess.Popen(command, env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"}) as peer:
        try:
            wait_for(answers, "wyoming-piper")
            yield port
        finally:
            peer.kill()


def _wave(server: Server, voice: str) -> collections.Counter:
    ways = [
        clients.wyoming(server.wyoming, voice),
        clients.native_stream(server.http, voice),
        clients.native_file(server.http, voice),
        clients.openai(server.http, voice),
        lambda text: clients.openai_mp3(server.http, voice, text),
    ]
    together = threading.Barrier(CLIENTS)

    def ask(number: int) -> str:
        together.wait()
        try:
            return (
                "served" if list(ways[number % len(ways)](SENTENCES[number % len(SENTENCES)])) else "broken"
            )
        except clients.RefusedError:
            return "refused"
        except Exception as error:
            print(repr(error))
            return "broken"

    with ThreadPoolExecutor(CLIENTS) as pool:
        return collections.Counter(pool.map(ask, range(CLIENTS)))


@contextlib.contextmanager
def _probing(server: Server) -> Iterator[list[list[float]]]:
    """Times /health and describe throughout, each from a process of its own."""
    enough, delays_ms = multiprocessing.Event(), []
    asks = (clients.health, server.http), (clients.describe, server.wyoming)
    results = [multiprocessing.SimpleQueue() for _ in asks]
    for ask, result in zip(asks, results, strict=True):
        multiprocessing.Process(target=_probe, args=(*ask, enough, result), daemon=True).start()
        result.get()
    yield delays_ms
    enough.set()
    delays_ms.extend(result.get() for result in results)


def _probe(ask, port: int, enough, result) -> None:
    result.put(ask(port))
    delays_ms = []
    while not enough.wait(0.02):
        delays_ms.append(_timed_ms(ask, port))
    result.put(delays_ms)


def _timed_ms(work, argument) -> float:
    began = time.perf_counter()
    work(argument)
    return (time.perf_counter() - began) * 1e3


def main() -> None:
    parts = {part.__name__: part for part in (first_audio, crowd, long_text, footprint)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-python", default=PEER_PYTHON)
    args = parser.parse_args()
    args.models = load_config().models.dir
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only:
            print(parts[name](args, Path(folder)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
