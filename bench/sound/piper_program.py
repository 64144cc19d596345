"""Makes the same calls to piper-tts's command and HTTP server, and to ours, and compares what comes out."""

import argparse
import contextlib
import io
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.harness import PEER_PYTHON, table
from edge_tts.audio.samples import from_pcm16, speech_level
from edge_tts.config import load_config
from edge_tts.voices.store import VoiceStore

ONE = "The garage door has been open for more than twenty minutes."
TWO = f"{ONE} Someone is at the front door with a parcel."
LINES = f"{ONE}\n\nIs the oven still on?\n"
CALLS = [
    ("-f a.wav", ONE),
    ("--output_file a.wav", LINES),
    ("-f -", TWO),
    ("--output-raw", LINES),
    ("-d out", LINES),
    ("--output_dir out --output-dir-naming text", LINES),
    ("-f a.wav -i text.txt", ""),
    ("-f a.wav Dinner is ready in the kitchen.", ""),
    ("-f a.wav", "I am [[ bˈætmæn ]] and this is my cave."),
    ("-f a.wav --length_scale 1.5", TWO),
    ("-f a.wav --length-scale 0.7", TWO),
    ("-f a.wav --sentence-silence 1", TWO),
    ("-f a.wav --volume 0.5", ONE),
    ("-f a.wav --no-normalize", ONE),
    ("-f a.wav -s 0 --noise_scale 0", ONE),
    ("-f a.wav -m {name} --data-dir {folder}", ONE),
    ("--output-raw", ""),
    ("-f a.wav", ""),
    ("-f a.wav -m gone.onnx", ONE),
    ("-f gone/a.wav", ONE),
    ("-f a.wav --speaker ann", ONE),
]
DURATION_TOLERANCE = 0.2


class Result(NamedTuple):
    status: int
    files: tuple[str, ...]
    formats: tuple[tuple[int, int, int], ...]  # of each WAV: channels, bytes a sample, and rate
    samples: np.ndarray
    printed: str = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--peer-python", default=PEER_PYTHON)
    args = parser.parse_args()
    model = VoiceStore(load_config().models.dir).voice(args.voice).model
    path = model.files["model"].absolute()
    theirs, ours = [args.peer_python, "-m"], [sys.executable, "-m", "edge_tts"]

    rows = []
    for call, text in CALLS:
        # Without noise in the durations, a difference in length is not chance.
        flags = ["-m", path, "--noise-w", "0"]
        flags += [word.format(name=args.voice, folder=path.parent) for word in call.split()]
        results = [run([*program, "piper", *flags], text) for program in (theirs, ours)]
        rows.append(row(f"`{call}`" + ("" if text else ", no input"), *results, model.sample_rate))
    with contextlib.ExitStack() as stack:
        urls = [
            stack.enter_context(serving([*theirs, "piper.http_server", "-m", path], args.voice)),
            stack.enter_context(serving([*ours, "serve"], args.voice)),
        ]
        for more in ({}, {"voice": args.voice, "speaker_id": 0, "length_scale": 1.5}):
            results = [post(f"{url}/synthesize", {"text": TWO, **more}) for url in urls]
            rows.append(row(" ".join(["`POST /synthesize`", *more]), *results, model.sample_rate))
        lists = [
            json.load(urllib.request.urlopen(url)) for url in (f"{urls[0]}/voices", f"{urls[1]}/piper/voices")
        ]
    same_list = lists[0][args.voice] == lists[1][args.voice]
    print(table(["Call", "Status", "Seconds", "Level, dB", "Standard output", "Agrees"], rows))
    print(f"\nEach pair is piper's / ours. The voice's entry in the list is the same: {same_list}")
    sys.exit(not same_list or any(each[-1] != "yes" for each in rows))


def row(label: str, theirs: Result, ours: Result, rate: int) -> list[str]:
    both = theirs, ours
    seconds = [len(each.samples) / rate for each in both]
    levels = [speech_level(each.samples, rate) for each in both]
    # The C++ piper and the old Python one put it after the last sentence too, and so do we.
    last_silence_s = 1 if "--sentence-silence 1" in label else 0
    checks = {
        "status": theirs.status == ours.status,
        "files": (theirs.files, theirs.formats) == (ours.files, ours.formats),
        "duration": abs(seconds[1] - last_silence_s - seconds[0]) <= DURATION_TOLERANCE * seconds[0],
    }
    return [
        label,
        f"{theirs.status} / {ours.status}",
        " / ".join(f"{each:.2f}" for each in seconds),
        " / ".join(f"{20 * np.log10(each):.1f}" if each else "-" for each in levels),
        " / ".join(each.printed or "-" for each in both),
        ", ".join(f"not its {name}" for name, holds in checks.items() if not holds) or "yes",
    ]


def run(command: list, text: str) -> Result:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "text.txt").write_text(LINES)
        done = subprocess.run(command, input=text.encode(), capture_output=True, cwd=folder, check=False)
        if done.returncode:
            return Result(done.returncode, (), (), np.zeros(0))
        paths = sorted(folder.rglob("*.wav"))
        files = tuple(re.sub(r"\d{9,}", "TIME", str(path.relative_to(folder))) for path in paths)
        if "--output-raw" in command:
            return Result(0, files, (), from_pcm16(done.stdout), "samples" * bool(done.stdout))
        if done.stdout.startswith(b"RIFF"):
            return of_wavs(0, files, [done.stdout], "WAV")
        return of_wavs(0, files, [path.read_bytes() for path in paths], "names" * bool(done.stdout))


def post(url: str, fields: dict) -> Result:
    request = urllib.request.Request(url, json.dumps(fields).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        return of_wavs(response.status, (), [response.read()])


def of_wavs(status: int, files: tuple[str, ...], wavs: list[bytes], printed: str = "") -> Result:
    formats, pcm = [], b""
    for wav in wavs:
        with wave.open(io.BytesIO(wav)) as file:
            formats.append(file.getparams()[:3])
            pcm += file.readframes(file.getnframes())
    return Result(status, files, tuple(formats), from_pcm16(pcm), printed)


@contextlib.contextmanager
def serving(command: list, voice: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(
            f'voice.default = "{voice}"\nhttp.listen = "127.0.0.1:{port}"\nwyoming.listen = ""\n'
            'mqtt.host = ""\naudio.file = "heard.wav"\nstate.dir = "state"\ncache.dir = "cache"\n'
            "cache.builtin_phrases = false\n"
        )
        flags = ["--config", config] if "serve" in command else ["--host", "127.0.0.1", "--port", str(port)]
        with subprocess.Popen(
            [*command, *flags], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            try:
                while not is_listening(port):
                    if process.poll() is not None:
                        raise SystemExit(f"{' '.join(map(os.fspath, command))} did not start.")
                    time.sleep(0.2)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    main()
