"""Compares Kokoro's `light` with `exact` by the listening models, on unseen texts and blends."""

import argparse
import hashlib
import json
import os
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.harness import table
from bench.sound import quality
from bench.speed.kokoro_texts import VOICES
from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families.kokoro.trained import head_path
from edge_tts.families.session import Abort
from edge_tts.profile.choose import choose_profile
from edge_tts.voices.store import VoiceStore
from fitting.cases import read
from hwprobe import probe

RATE = 24000
_COUNT = 32
_FILES = {"en": "harvard.txt", "zh": "zh_sentences.txt"}
_DIGITS = {"en": "zero one two three four five six seven eight nine", "zh": "零 一 二 三 四 五 六 七 八 九"}
_CLIP_S = 28  # Whisper hears 30 s at once
_VARIANTS = ("exact", "light")


@dataclass(frozen=True)
class Case:
    text: str
    lang: str
    voice: str
    speed: float = 1.0


def groups(data: Path, voices: Sequence[str], singled: Sequence[str]) -> dict[str, list[Case]]:
    texts = {lang: (data / name).read_text("utf-8").splitlines() for lang, name in _FILES.items()}
    rng = random.Random(0)

    def case(voice: str, number: int, speed: float = 1.0) -> Case:
        lang = "zh" if voice.startswith("z") else "en"
        return Case(texts[lang][number * 3 % len(texts[lang])], lang, voice, speed)

    def blend() -> str:
        """Trained blends have weights of one digit, so these ratios are new."""
        (first, second), share = rng.sample(voices, 2), rng.choice((53, 59, 61, 67, 71, 79))
        return f"{first}.{share}+{second}.{100 - share}"

    found = {voice: [case(voice, n) for n in range(_COUNT)] for voice in (*VOICES.values(), *singled)}
    found["Every voice"] = [case(voice, _COUNT + n) for n, voice in enumerate([*voices, *voices])]
    speeds = [1, 1, 1, 1, 0.5, 2, 0.8, 1.3] * (_COUNT // 8)
    found["Blends, speeds 0.5 to 2"] = [case(blend(), n, speed) for n, speed in enumerate(speeds)]
    for lang, digits in _DIGITS.items():
        words = [Case(word, lang, VOICES[lang], speed) for speed in (1, 1.4) for word in digits.split()]
        found[f"Digits, {lang}"] = words
    return found


class Work:
    """Keeps renderings and verdicts in a folder, so that a run does only what is new."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.store = VoiceStore(load_config().models.dir)
        self.model = self.store.voice(VOICES["en"]).model
        self._folder, self._threads, self._engines = folder, threads, {}
        self._heads = {
            "exact": b"",
            "light": hashlib.sha256(head_path(self.model.sha256).read_bytes()).digest(),
        }
        folder.mkdir(parents=True, exist_ok=True)

    def clip(self, variant: str, case: Case) -> np.ndarray:
        voice = self.store.voice(case.voice)
        symbols = read(case.text, voice).symbols
        path = self._path(repr((self._heads[variant], symbols, case.voice, case.speed)).encode(), ".npy")
        if not path.exists():
            if variant not in self._engines:
                chosen = ProfileConfig(variant=variant, threads=self._threads)
                self._engines[variant] = self.model.family.load(
                    self.model, choose_profile(probe(), self.model, chosen)
                )
            windows = self._engines[variant].begin(symbols, voice, case.speed, Abort()).windows
            np.save(path, np.concatenate([*windows]))
        return np.load(path)

    def verdicts(self, judge: Callable, clips: Sequence[np.ndarray], *arguments: str) -> list:
        paths = [self._path(judge.__name__.encode() + clip.tobytes(), ".json") for clip in clips]
        if new := {path: clip for path, clip in zip(paths, clips, strict=True) if not path.exists()}:
            for path, verdict in zip(new, judge([*new.values()], RATE, *arguments), strict=True):
                path.write_text(json.dumps(verdict))
        return [json.loads(path.read_text()) for path in paths]

    def _path(self, key: bytes, suffix: str) -> Path:
        return self._folder / (hashlib.sha256(key).hexdigest()[:24] + suffix)


def contrast(clips: Sequence[np.ndarray], rate: int) -> list[float]:
    return [quality.harmonic_contrast(clip, rate) for clip in clips]


def scores(work: Work, judge: Callable, cases: Sequence[Case]) -> np.ndarray:
    clips = [work.clip(variant, case) for variant in _VARIANTS for case in cases]
    return np.reshape(work.verdicts(judge, clips), (len(_VARIANTS), -1))


def summary(both: np.ndarray) -> str:
    change = (both[1] - both[0])[np.isfinite(both).all(axis=0)]
    return f"{np.nanmean(both[0]):.2f}, {change.mean():+.2f} ± {change.std(ddof=1) / len(change) ** 0.5:.2f}"


def error_rates(work: Work, cases: Sequence[Case]) -> str:
    """Shuffled, or Whisper would guess digits by counting."""
    cases = random.Random(0).sample(list(cases), len(cases))
    batches, seconds = [[]], 0.0
    for case in cases:
        seconds += (length := len(work.clip("exact", case)) / RATE + 0.5)
        if seconds > _CLIP_S or len(batches[-1]) == 10:
            batches, seconds = [*batches, []], length
        batches[-1].append(case)
    lang, texts, rates = cases[0].lang, [" ".join(case.text for case in batch) for batch in batches], []
    for variant in _VARIANTS:
        clips = [quality.joined([work.clip(variant, case) for case in batch], RATE) for batch in batches]
        heard = work.verdicts(quality.transcribe, clips, lang)
        if " " not in cases[0].text and len(cases[0].text) < 6:  # Whisper joins digits into numbers
            heard = ["".join(f" {each} " if each.isdigit() else each for each in text) for text in heard]
        rates.append(quality.error_rate(texts, heard, lang))
    return f"{rates[0]:.1%}, {rates[1]:.1%}"


def main() -> None:
    judges = {"distillmos": quality.distill_mos, "dnsmos": quality.dnsmos, "contrast": contrast}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with harvard.txt and zh_sentences.txt")
    parser.add_argument("folder", type=Path, help="keeps renderings and verdicts")
    parser.add_argument("--voices", nargs="*", default=[], help="to score alone, as the defaults are")
    parser.add_argument("--groups", nargs="*", help="only those whose names start so")
    parser.add_argument("--judges", nargs="*", choices=[*judges, "whisper"], default=[*judges, "whisper"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    work = Work(args.folder, args.threads)
    voices = head_path(work.model.sha256).with_suffix(".txt").read_text().split()
    rows, lowest = [], ""
    for name, cases in groups(args.data, voices, args.voices).items():
        if args.groups and not name.startswith(tuple(args.groups)):
            continue
        words, row = name.startswith("Digits"), [name, str(len(cases))]
        for judge in args.judges:
            if judge == "whisper":
                row.append(error_rates(work, cases) if words or name in VOICES.values() else "")
            else:
                row.append("" if words else summary(scores(work, judges[judge], cases)))
        rows.append(row)
        if name == "Every voice" and "distillmos" in args.judges:
            changes = np.diff(scores(work, quality.distill_mos, cases), axis=0).reshape(2, -1).mean(axis=0)
            lowest = ", ".join(f"{voices[n]} {changes[n]:+.2f}" for n in np.argsort(changes)[:6])
    print("A score is exact's, then light's change with its standard error. Errors: exact's, then light's.")
    print(table(["Texts", "n", *args.judges], rows))
    print(f"\nLowest on their two sentences, to score with --voices: {lowest}" * bool(lowest))


if __name__ == "__main__":
    main()
