"""How long Kokoro is quiet at a Mandarin comma, with the sentence in one piece and as the product cuts it.

script/bench sound/pauses [--voice NAME]
"""

import argparse
import time
from unittest import mock

import numpy as np

from edge_tts import Synthesizer

SENTENCES = (
    "大门开了，请及时关好。",
    "今天有雨，明天是晴天。",
    "温度太高，空调已经打开。",
    "请不要走，马上有人过来。",
    "快递到了，放在楼下前台。",
    "先关电源，再打开后盖。",
)
_QUIET_DB = 25  # below the loud frames


def longest_gap_ms(samples: np.ndarray, rate: int) -> int:
    frames = samples[: len(samples) // (rate // 100) * (rate // 100)].reshape(-1, rate // 100)
    levels = 10 * np.log10((frames**2).mean(axis=1) + 1e-12)
    return 10 * (int(np.diff(np.flatnonzero(levels > np.percentile(levels, 95) - _QUIET_DB)).max()) - 1)


def _measure(name: str, synthesizer: Synthesizer) -> None:
    start = time.process_time()
    clips = [synthesizer.synthesize(text) for text in SENTENCES]
    work_s, rate = time.process_time() - start, clips[0].sample_rate
    length_s = sum(len(clip.samples) for clip in clips) / rate
    gaps = [longest_gap_ms(clip.samples, rate) for clip in clips]
    print(f"{name}: gaps of {gaps} ms; {work_s:.1f} s of CPU for {length_s:.1f} s of speech")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--voice", default="zf_xiaoxiao")
    args = parser.parse_args()
    with Synthesizer(args.voice, exact=True, cache=False, threads=1) as synthesizer:
        with mock.patch("edge_tts.text.pieces._mandarin_pause", return_value=None):
            _measure("One piece", synthesizer)
        _measure("Cut at the comma", synthesizer)


if __name__ == "__main__":
    main()
