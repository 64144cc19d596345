"""Compares ways to fill the cores: one wide worker, several narrow ones, and batches of similar length.

script/bench speed/long_text_layouts harvard.txt

Only Piper's published graph takes a batch; Kokoro's takes one text at a time.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from bench.harness import table
from edge_tts.config import load_config
from edge_tts.families.piper.inputs import symbol_ids
from edge_tts.families.session import Abort, Session
from edge_tts.families.voice import Voice
from edge_tts.synthesis.reading import Reader
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from edge_tts.text.types import Sentence
from edge_tts.tuning.parallel import candidates, measure

_WORDS = ("one", "two", "four", "five", "nine", "ten", "eight", "three")
_STEADY = np.float32([0.667, 1, 0])  # no noise in the durations, so that every way makes the same audio


def batches(runtime: Runtime, voice: Voice, groups: dict[str, list[str]]):
    reader = Reader(runtime.selector, None, SynthesisOptions(voice.name))
    session = Session(voice.model.files["model"], runtime.profiles.exact(voice.model))

    def run(batch: list[np.ndarray]) -> int:
        lengths = np.array([len(ids) for ids in batch])
        padded = np.stack([np.pad(ids, (0, lengths.max() - len(ids))) for ids in batch])
        return session.run({"input": padded, "input_lengths": lengths, "scales": _STEADY}, Abort())[0].size

    for group, texts in groups.items():
        phonemes = (reader.read(Sentence(text)).parts[0].phonemes for text in texts)
        ids = sorted((symbol_ids(each.symbols, voice.model)[0] for each in phonemes), key=len)[:8]
        run(ids[-1:])
        audio_s = 0.0
        for size in (1, 4, 8):
            started = time.perf_counter()
            samples = sum(run(ids[start : start + size]) for start in range(0, len(ids), size))
            audio_s = audio_s or samples / voice.model.sample_rate  # a batch's padding is not audio
            yield f"published graph, {group} in batches of {size}", (time.perf_counter() - started) / audio_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="English sentences, one a line")
    parser.add_argument("--voice", action="append")
    parser.add_argument("--seconds", type=float, default=4, help="for each number of workers")
    args = parser.parse_args()
    groups = {"sentences": args.sentences.read_text(encoding="utf-8").splitlines(), "words": list(_WORDS)}
    rows = []
    with Runtime(load_config()) as runtime:
        for voice in map(runtime.selector.named, args.voice or ["en_US-ljspeech-medium", "af_heart"]):
            ways = [
                (
                    f"{each.workers} x {each.threads} threads",
                    measure(runtime, voice, each, args.seconds).real_time_factor,
                )
                for each in candidates(runtime, voice)
            ]
            ways += batches(runtime, voice, groups) if voice.model.family.name == "piper" else ()
            rows += [[voice.name, way, f"{factor:.3f}"] for way, factor in ways]
    print(table(["Voice", "Way", "Real-time factor"], rows))


if __name__ == "__main__":
    main()
