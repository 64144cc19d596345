"""Trains Kokoro's light variant, and writes it to configs/light/. Run it again to resume or to go on."""

import argparse
import os
from pathlib import Path

import numpy as np
from tqdm import tqdm

from edge_tts.config import load_config
from edge_tts.errors import Error
from edge_tts.families.kokoro.build.light.filters import RATE
from edge_tts.families.kokoro.build.light.trained import Trained, load_trained
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.families.kokoro.trained import head_path
from edge_tts.graph.edit import load_graph
from edge_tts.voices.store import VoiceStore
from fitting.light.bases import fit_bases
from fitting.light.corpus import Corpus
from fitting.light.examples import Examples
from fitting.light.recording import record
from fitting.reference import Reference
from fitting.saving import save_trained

_SAVE_MINUTES = 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.light", description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the clips and the checkpoint")
    parser.add_argument("--texts", type=Path, default=Path(__file__).parents[1] / "texts")
    parser.add_argument("--voices", nargs="+", default=["af_heart", "zf_xiaoxiao"], help="those to favour")
    parser.add_argument("--hours", type=float, default=8, help="of speech to learn from")
    parser.add_argument("--minutes", type=float, default=600, help="of training, in all")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--start", type=Path, help="a file trained for the same model, to improve on")
    parser.add_argument("--output", type=Path, help="another file to write")
    args = parser.parse_args()
    try:
        import torch
    except ImportError:
        parser.exit(1, "Training needs PyTorch. Run: .venv/bin/pip install --editable '.[train]'\n")
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    try:
        corpus = Corpus(VoiceStore(load_config().models.dir), args.texts, args.voices)
        given = args.start and load_trained(args.start)
    except (Error, OSError) as error:
        parser.exit(1, f"{error}\n")

    folder = args.folder / corpus.model.sha256[:16]
    clips = _clips(corpus, folder / "clips", args.hours, args.threads)
    layers = Layers(load_graph(corpus.model.files["model"]))
    if not (first := folder / "start.npz").exists():
        save_trained(given or Trained(fit_bases(layers, clips, args.threads), {}), first)
    start = load_trained(first)
    examples, paths = Examples(layers, start.bases, args.threads), []
    for clip in tqdm(clips, "Examples", disable=None):
        paths.append(path := folder / "examples" / clip.name)
        if not path.exists():
            examples.write(clip, path)

    target = args.output or head_path(corpus.model.sha256)
    _train(paths, folder / "checkpoint.pt", args.minutes, start, target)
    target.with_suffix(".txt").write_text("".join(f"{name}\n" for name in corpus.voices), "utf-8")
    print(f"Wrote {target}, {target.stat().st_size / 1e6:.1f} MB")


def _clips(corpus: Corpus, folder: Path, hours: float, threads: int) -> list[Path]:
    reference, clips, number = Reference(corpus.model.files["model"], threads), [], 0
    with tqdm(desc="Speech", total=round(hours * 3600), unit="s", disable=None) as progress:
        seconds = 0.0
        while seconds < hours * 3600:
            path, number = folder / f"{number}.npz", number + 1
            if not path.exists():
                record(reference, corpus.case(int(path.stem)), path)
            with np.load(path) as clip:
                length = clip["samples"].size / RATE
            if length:
                clips.append(path)
                seconds += length
                progress.update(round(seconds) - progress.n)
    return clips


def _train(examples: list[Path], checkpoint: Path, minutes: float, start: Trained, target: Path) -> None:
    from fitting.light.training import Training, load_example

    training = Training([load_example(path) for path in examples], checkpoint, start.head)
    while training.minutes < minutes:
        losses = ", ".join(
            f"{name} {value:.3f}" for name, value in training.run(_SAVE_MINUTES, minutes).items()
        )
        training.save()
        save_trained(Trained(start.bases, training.average.exported()), checkpoint.with_name("latest.npz"))
        print(f"{training.minutes:.0f} minutes, {training.steps} steps: {losses}", flush=True)
    save_trained(Trained(start.bases, training.average.exported()), target)


if __name__ == "__main__":
    main()
