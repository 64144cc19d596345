"""How the memory, time and first audio of `edgetts say -f` grow with the text.

script/bench speed/long_text harvard.txt
"""

import argparse
import contextlib
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.harness import peak_rss_mb, table

_HEADER_BYTES = 1000  # an MP3 file that is larger has sound in it


def book(sentences: list[str], characters: int) -> str:
    """Halves of the sentences, crossed so that none repeats and nothing is reused."""
    halves = [(words[: len(words) // 2], words[len(words) // 2 :]) for words in map(str.split, sentences)]
    text = ""
    for count, (shift, at) in enumerate(itertools.product(range(len(halves)), repeat=2), 1):
        text += " ".join(halves[at][0] + halves[(at + shift) % len(halves)][1]) + (
            " " if count % 6 else "\n\n"
        )
        if len(text) >= characters:
            return text
    raise SystemExit("The file has too few sentences.")


def say(text: str, voice: str, folder: Path, to_the_end: bool) -> tuple[float, float, float]:
    """Seconds from the start of the process to its first audio and to its end, and its peak memory."""
    source, target = folder / "book.txt", folder / "book.mp3"
    source.write_text(text, encoding="utf-8")
    target.unlink(missing_ok=True)
    command = [sys.executable, "-m", "edge_tts", "say", "-f", source, "-o", target, "--voice", voice]
    started, peak_mb = time.perf_counter(), 0.0
    with (
        tempfile.TemporaryDirectory() as cache,
        subprocess.Popen(command, env=os.environ | {"EDGETTS_CACHE_DIR": cache}) as process,
    ):
        while not (target.exists() and target.stat().st_size > _HEADER_BYTES) and process.poll() is None:
            time.sleep(0.002)
        first_s = time.perf_counter() - started
        if not to_the_end:
            process.kill()
        while process.poll() is None:
            with contextlib.suppress(OSError, IndexError):  # it has just ended
                peak_mb = peak_rss_mb(process.pid)
            time.sleep(0.02)
    if process.returncode > 0:
        raise SystemExit("edgetts say failed; its error is above.")
    return first_s, time.perf_counter() - started, peak_mb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="English sentences, one a line")
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--starts", type=int, default=5, help="runs for the median of first audio")
    args = parser.parse_args()
    sentences = args.sentences.read_text(encoding="utf-8").splitlines()
    texts = [book(sentences, characters) for characters in (1, 2000, 20_000)]
    with tempfile.TemporaryDirectory() as folder:
        say(texts[0], args.voice, Path(folder), True)  # prepares the model
        starts = [
            [say(text, args.voice, Path(folder), False)[0] for text in texts] for _ in range(args.starts)
        ]
        wholes = [say(text, args.voice, Path(folder), True) for text in texts]
    rows = (
        [
            f"{len(text):,}",
            f"{statistics.median(first):.2f} ({min(first):.2f} to {max(first):.2f})",
            f"{total:.1f}",
            f"{peak:.0f}",
        ]
        for text, first, (_, total, peak) in zip(texts, zip(*starts, strict=True), wholes, strict=True)
    )
    print(table(["Characters", "First audio, s", "Total, s", "Peak RSS, MB"], rows))


if __name__ == "__main__":
    main()
