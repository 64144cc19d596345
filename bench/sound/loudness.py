"""Each sentence's loudness as it is streamed, beside the same audio made into a telephone prompt.

    script/bench sound/loudness VOICE FILE [--sentences N] [--first-use]

FILE has a sentence a line. The meter is ffmpeg's. With --first-use the voice's level is not known beforehand.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from bench.harness import table
from edge_tts.config import load_config
from edge_tts.prompts import mastering
from edge_tts.synthesis.levels import Levels
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from tests.support.loudness import lufs

_MEASURES = ("Streamed, LUFS", "Cached, LUFS", "Prompt, LUFS", "Opening, dB", "Peak, dBFS")
_OPENING_S = 0.5


def measure(runtime: Runtime, voice: str, text: str) -> list[float]:
    """The cached repeat has one gain, so it shows how far off the streamed opening was."""
    speech = SynthesisOptions(voice, even_loudness=True)
    takes = [list(runtime.start(speech, text)) for _ in range(2)]
    streamed, cached = (np.concatenate([chunk.samples for chunk in take]) for take in takes)
    rate, start = takes[0][0].sample_rate, np.argmax(np.abs(cached) > 0.02)
    opening = slice(start, start + round(_OPENING_S * rate))
    prompt = mastering.at_telephone_level(mastering.tight(cached, rate), 8000)
    ratios = [streamed[opening].std() / cached[opening].std(), np.abs(streamed).max()]
    return [lufs(streamed, rate), lufs(cached, rate), lufs(prompt, 8000), *20 * np.log10(ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("voice")
    parser.add_argument("file", type=Path)
    parser.add_argument("--sentences", type=int, default=20)
    parser.add_argument("--first-use", action="store_true")
    args = parser.parse_args()
    if args.first_use:
        Levels.learn = lambda *_: None
    with tempfile.TemporaryDirectory() as folder:
        settings = {"state.dir": folder, "cache.dir": folder, "voice.default": args.voice}
        with Runtime(load_config(None, settings)) as runtime:
            runtime.warm()
            texts = args.file.read_text("utf-8").splitlines()[-args.sentences :]
            measures = np.transpose([measure(runtime, args.voice, text) for text in texts])
    rows = [
        [name, *(f"{value:.1f}" for value in np.percentile(values, [0, 50, 100]))]
        for name, values in zip(_MEASURES, measures, strict=True)
    ]
    print(table([args.voice, "Least", "Median", "Most"], rows))
    within = np.count_nonzero(np.abs(measures[0] - np.median(measures[2])) <= 1.5)
    print(f"Streamed within 1.5 LU of the prompts' median: {within} of {len(texts)}")


if __name__ == "__main__":
    main()
