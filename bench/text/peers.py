"""The reference phonemisers, as black boxes in the peers' interpreter."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.harness import ROOT

Reference = Callable[[str], str]


def reference_phonemes(name: str, texts: Sequence[str], python: Path) -> list[str]:
    """`name` is a function below, followed by `:argument` where it takes one."""
    command = [python, "-m", "bench.text.peers", name]
    done = subprocess.run(
        command, cwd=ROOT, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def piper_espeak(voice: str) -> Reference:
    from piper.phonemize_espeak import EspeakPhonemizer

    phonemizer = EspeakPhonemizer()
    return lambda text: " ".join(map("".join, phonemizer.phonemize(voice, text)))


def piper_pinyin() -> Reference:
    """Piper's g2pW model is a separate download; pypinyin gives the readings in its place."""
    from piper.phonemize_chinese import ChinesePhonemizer
    from pypinyin import Style, lazy_pinyin
    from unicode_rbnf import RbnfEngine

    def readings(text: str) -> list[list[str | None]]:
        found = lazy_pinyin(text, Style.TONE3, neutral_tone_with_five=True, errors=list)
        return [[each if len(each) > 1 else None for each in found]]

    phonemizer = ChinesePhonemizer.__new__(ChinesePhonemizer)
    phonemizer.g2p, phonemizer.number_engine = readings, RbnfEngine.for_language("zh")
    return lambda text: "".join(map("".join, phonemizer.phonemize(text)))


def misaki_mandarin(version: str) -> Reference:
    from misaki.zh import ZHG2P

    g2p = ZHG2P(version=version if version == "1.1" else None, en_callable=str)
    return lambda text: g2p(text)[0]


def misaki_english(accent: str) -> Reference:
    from misaki.en import G2P
    from misaki.espeak import EspeakFallback

    british = accent == "en"
    g2p = G2P(british=british, fallback=EspeakFallback(british))
    return lambda text: g2p(text)[0]


if __name__ == "__main__":
    function, *arguments = sys.argv[1].split(":")
    reference = globals()[function](*arguments)
    print(json.dumps([reference(text) for text in json.load(sys.stdin)]))
