"""Times `edgetts prompts` beside piper-tts and sox, making 8 kHz WAV files of one script.

script/bench speed/prompts core-sounds-en.txt
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.harness import PEER_PYTHON, ROOT, table

VOICE = "en_US-ljspeech-medium"


def seconds(command, **options) -> float:
    started = time.perf_counter()
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr}")
    return time.perf_counter() - started


def convert(source: Path, target: Path) -> float:
    return seconds(["sox", source, "-r", "8000", "-c", "1", "-b", "16", target, "norm", "-3"])


def command_per_prompt(model: Path, texts: list[str], folder: Path) -> float:
    command = [PEER_PYTHON, "-m", "piper", "-m", model, "-f", folder / "full.wav"]
    return sum(
        seconds(command, input=text) + convert(folder / "full.wav", folder / "8k.wav") for text in texts
    )


def resident_loop(model: str, threads: str, folder: str) -> None:
    """In the peers' interpreter, with the texts on standard input."""
    import wave

    import numpy as np

    from bench.speed.piper_peers import piper_tts

    speak, full = piper_tts(model, int(threads)), Path(folder, "full.wav")
    for number, text in enumerate(json.load(sys.stdin)):
        with wave.open(str(full), "wb") as file:
            for place, (samples, rate) in enumerate(speak(text)):
                if place == 0:
                    file.setparams((1, 2, rate, 0, "NONE", ""))
                file.writeframes((samples * 32767).astype(np.int16).tobytes())
        convert(full, Path(folder, f"{number}.wav"))


def main() -> None:
    from edge_tts.config import load_config
    from edge_tts.profile.board import usable_threads
    from edge_tts.prompts.source import read_script
    from edge_tts.voices.store import VoiceStore
    from hwprobe import probe

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=lambda path: Path(path).resolve())
    parser.add_argument("--sample", type=int, default=10, help="prompts on which the piper command is timed")
    args = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    model = VoiceStore(load_config().models.dir).voice(VOICE).model.files["model"]
    texts = [prompt.text for prompt in read_script(args.script).prompts]
    by_length = sorted(texts, key=len)
    sample = [by_length[(2 * part + 1) * len(texts) // (2 * args.sample)] for part in range(args.sample)]

    with tempfile.TemporaryDirectory() as folder:
        edgetts = [sys.executable, "-m", "edge_tts"]
        seconds([*edgetts, "say", "Prepared.", "--voice", VOICE, "-o", f"{folder}/prepared.wav"])
        ours = [*edgetts, "prompts", args.script, "-o", f"{folder}/set", "--voice", VOICE]
        threads = str(usable_threads(probe()))
        loop = [PEER_PYTHON, "-m", "bench.speed.prompts", "--resident", model, threads, folder]
        times = {
            "edgetts prompts": seconds(ours),
            "the same again, unchanged": seconds(ours),
            "resident piper-tts, then sox": seconds(loop, input=json.dumps(texts)),
            f"piper command and sox for each, from {args.sample}": len(texts)
            * command_per_prompt(model, sample, Path(folder))
            / args.sample,
        }
    rows = (
        [name, f"{taken:.1f}", f"{taken / times['edgetts prompts']:.2f}"] for name, taken in times.items()
    )
    print(table([f"{len(texts)} prompts", "Seconds", "Relative"], rows))


if __name__ == "__main__":
    resident_loop(*sys.argv[2:]) if sys.argv[1:2] == ["--resident"] else main()
