"""What Whisper hears in the 8 kHz WAV files of a prompt set.

script/bench sound/prompts DIR en --names 'digits/\\d+' --sample 40

Prompts are shuffled, so that counting cannot be guessed, and joined into clips, which cost Whisper the same.
"""

import argparse
import random
import re
from pathlib import Path

import numpy as np
import soundfile

from bench.sound.quality import error_rate, transcribe
from edge_tts.prompts.manifest import Manifest

_GAP = np.zeros(6400)
_CLIP_SAMPLES = 24 * 8000
_CLIP_PROMPTS = 5  # on longer lists of numbers Whisper starts to repeat itself


def clips(folder: Path, names: list[str]) -> list[list[tuple[str, np.ndarray]]]:
    groups = [[]]
    for name in names:
        samples = np.concatenate([soundfile.read(folder / f"{name}.wav")[0], _GAP])
        used = sum(len(each) for _, each in groups[-1])
        if groups[-1] and (used + len(samples) > _CLIP_SAMPLES or len(groups[-1]) == _CLIP_PROMPTS):
            groups.append([])
        groups[-1].append((name, samples))
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("lang", choices=["en", "zh"])
    parser.add_argument("--names", default=".*", help="a pattern for the prompts to hear")
    parser.add_argument("--sample", type=int, help="how many of them")
    args = parser.parse_args()
    entries = Manifest(args.folder).entries
    names = [name for name, entry in entries.items() if re.fullmatch(args.names, name) and entry.seconds < 24]
    random.Random(0).shuffle(names)
    groups = clips(args.folder, names[: args.sample])
    audio = [np.concatenate([samples for _, samples in group]) for group in groups]
    said = ["; ".join(entries[name].reading for name, _ in group) for group in groups]
    # A list of numbers must not be read back as one number.
    heard = [re.sub(r"(?<=\d)[,，、 ]+(?=\d)", "; ", each) for each in transcribe(audio, 8000, args.lang)]
    for pair in zip(said, heard, strict=True):
        print("said   {}\nheard  {}\n".format(*pair))
    print(
        f"{error_rate(said, heard, args.lang):.1%} of {'syllables' if args.lang == 'zh' else 'words'} wrong"
    )


if __name__ == "__main__":
    main()
