"""Makes the pairs of clips that docs/light.md offers to listeners."""

import argparse
import os

import soundfile

from bench.harness import ROOT
from edge_tts import Synthesizer

TEXTS = {
    "af_heart": "The garage door has been open for twenty minutes.",
    "zf_xiaoxiao": "洗衣机洗好了, please take the clothes out.",
    "bm_george": "Your train leaves from the second platform.",
    "zf_xiaobei.3+zm_yunyang.7": "门口有一位快递员正在等您。",
}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    folder = ROOT / "docs" / "clips"
    folder.mkdir(exist_ok=True)
    for variant in ("exact", "light"):
        os.environ["EDGETTS_PROFILE_VARIANT"] = variant
        for voice, text in TEXTS.items():
            with Synthesizer(voice, cache=False) as synthesizer:
                audio = synthesizer.synthesize(text)
            path = folder / f"{voice}-{variant}.mp3"
            soundfile.write(path, audio.samples, audio.sample_rate, compression_level=0)


if __name__ == "__main__":
    main()
