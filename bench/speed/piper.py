"""Times a Piper voice through `Synthesizer`, beside piper-tts and sherpa-onnx on the same file."""

import argparse
import os

from bench.harness import PEER_PYTHON, Contender, compare, report
from edge_tts.config import load_config
from edge_tts.voices.store import VoiceStore

SENTENCES = [
    "The washing machine has finished its cycle and the clothes are ready to hang.",
    "Someone is at the front door with a parcel that needs a signature.",
    "Tomorrow will be cloudy in the morning, with light rain after lunch.",
    "The garage door has been open for more than twenty minutes.",
    "Please hold the line while we connect you to the next free agent.",
    "Fresh bread and a jug of cold milk stood on the kitchen table.",
    "Half of the windows upstairs are still open, and a storm is on its way.",
    "Your train leaves from the second platform in about a quarter of an hour.",
]
TEXTS = {
    "Sentences": SENTENCES,
    "One word": ["Okay.", "Done.", "Hello.", "Stop."],
    "Paragraph": [" ".join(SENTENCES[:4])],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-python", default=PEER_PYTHON)
    args = parser.parse_args()

    model = VoiceStore(load_config().models.dir).voice(args.voice).model
    peer = {"model": str(model.files["model"]), "threads": args.threads}
    ours = {"voice": args.voice, "threads": args.threads}
    contenders = [
        Contender("piper-tts", "bench.speed.piper_peers:piper_tts", peer, args.peer_python),
        Contender("sherpa-onnx", "bench.speed.piper_peers:sherpa_onnx", peer, args.peer_python),
        Contender("exact", "bench.harness:synthesizer", {**ours, "precision": "fp32"}),
        Contender("int8", "bench.harness:synthesizer", {**ours, "precision": "int8"}),
    ]
    print(f"{args.voice}, threads: {args.threads}\n")
    print(report(compare(contenders, TEXTS, args.repeats), baseline="piper-tts"))


if __name__ == "__main__":
    main()
