"""Compares Kokoro's variants with `exact` on sentences and blends that were not fitted."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.harness import table
from bench.sound.quality import dnsmos, error_rate, joined, level_difference, mel_distance, transcribe
from bench.speed.kokoro_texts import TEXTS
from edge_tts.config import load_config
from edge_tts.families import family_named
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions, Urgency

RATE = 24000
_PER_TRANSCRIPT = 4

# Fitted blends have weights of one digit, so these ratios are new.
_VOICES = {
    "en": (
        *("af_heart", "af_bella.37+am_michael.63", "bm_george", "af_nicole"),
        *("bf_emma.55+af_sky.45", "am_fenrir", "am_onyx.29+bm_lewis.71", "af_sarah.41+af_kore.35+am_puck.24"),
    ),
    "zh": (
        *("zf_xiaoxiao", "zf_xiaobei.31+zm_yunyang.69", "zm_yunjian", "zf_xiaoni.58+zf_xiaoyi.42"),
        *("zm_yunxi", "zf_xiaoxiao.67+af_heart.33", "zm_yunxia.47+zm_yunxi.53", "zf_xiaobei"),
    ),
}
_SPEEDS = (1, 1, 1, 1.25, 0.8, 1, 2, 0.5)
_LONGEST = {
    "en": "The bread that we left to rise beside the warm stove all through the long grey afternoon has now "
    "grown far beyond the rim of its bowl and will soon need to be folded and shaped and baked for supper.",
    "zh": "我们昨天下午放在炉子旁边发酵的那一大盆面团"
    "现在已经涨得快要漫出来了得赶紧揉好放进烤箱才能赶上晚饭。",
}


@dataclass(frozen=True)
class Case:
    group: str
    lang: str
    text: str
    voice: str
    speed: float


def cases() -> list[Case]:
    found = []
    for lang, groups in TEXTS.items():
        voices = _VOICES[lang]
        found += [
            Case("Sentences", lang, *each) for each in zip(groups["Sentences"], voices, _SPEEDS, strict=True)
        ]
        found += [
            Case("One word", lang, *each)
            for each in zip(groups["One word"], voices, _SPEEDS[::2], strict=False)
        ]
        found.append(Case("Longest piece", lang, _LONGEST[lang], voices[1], 1))
    return found


def renderings(variant: str, folder: Path, threads: int) -> list[np.ndarray]:
    """Kept in `folder`, so that the slow steps can be run one at a time."""
    path = folder / f"{variant}.npz"
    if not path.exists():
        # A slower variant would otherwise be given shorter chunks, and no longer align.
        chosen = {
            "variant": variant,
            "threads": threads,
            "chunk_symbols": family_named("kokoro").profile_data.max_symbols,
        }
        runtime = Runtime(load_config(None, {f"profile.{key}": value for key, value in chosen.items()}))
        try:
            clips = [_render(runtime, case) for case in cases()]
        finally:
            runtime.close()
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, *clips)
    with np.load(path) as archive:
        return [archive[f"arr_{number}"] for number in range(len(archive))]


def _render(runtime: Runtime, case: Case) -> np.ndarray:
    """As for a file, so that no variant cuts the first sentence short; a final pause would flatter."""
    speech = SynthesisOptions(case.voice, speed=case.speed, urgency=Urgency.FILE, cache=False)
    return np.trim_zeros(np.concatenate([chunk.samples for chunk in runtime.start(speech, case.text)]), "b")


def distances(clips: dict[str, list[np.ndarray]]) -> str:
    rows = []
    for name in [*clips][1:]:
        pairs = list(zip(clips["exact"], clips[name], strict=True))
        measures = np.array([(mel_distance(*pair, RATE), abs(level_difference(*pair))) for pair in pairs])
        for group in (*dict.fromkeys(case.group for case in cases()), "All"):
            mel, level = measures[[group in (case.group, "All") for case in cases()]].T
            rows.append(
                [name, group, str(len(mel)), *(f"{x:.2f}" for x in (mel.mean(), mel.max(), level.max()))]
            )
    return table(["Variant", "Texts", "n", "Mel distance, dB", "Worst", "Worst level, dB"], rows)


def opinion(clips: dict[str, list[np.ndarray]]) -> str:
    scores = np.reshape(dnsmos([clip for each in clips.values() for clip in each], RATE), (len(clips), -1))
    rows = [
        [name, f"{row.mean():.3f}", f"{np.mean(row - scores[0]):+.3f}"]
        for name, row in zip(clips, scores, strict=True)
    ]
    return table(["Variant", "DNSMOS P.808", "Change"], rows)


def intelligibility(clips: dict[str, list[np.ndarray]], lang: str) -> str:
    chosen = [
        (number, c.text) for number, c in enumerate(cases()) if (c.group, c.lang) == ("Sentences", lang)
    ]
    batches = [chosen[start : start + _PER_TRANSCRIPT] for start in range(0, len(chosen), _PER_TRANSCRIPT)]
    texts = [" ".join(text for _, text in batch) for batch in batches]
    audio = [
        joined([each[number] for number, _ in batch], RATE) for each in clips.values() for batch in batches
    ]
    heard = np.reshape(transcribe(audio, RATE, lang), (len(clips), -1))
    rows = [
        [name, f"{error_rate(texts, row.tolist(), lang):.1%}"] for name, row in zip(clips, heard, strict=True)
    ]
    return table(["Variant", f"Whisper error rate, {lang}"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the renderings; empty it after a change")
    parser.add_argument("--variants", nargs="*", default=["int8", "transform"])
    parser.add_argument("--judges", nargs="*", choices=("dnsmos", *TEXTS), default=["dnsmos", *TEXTS])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    clips = {name: renderings(name, args.folder, args.threads) for name in ("exact", *args.variants)}
    print(distances(clips), flush=True)
    for judge in args.judges:
        print(f"\n{opinion(clips) if judge == 'dnsmos' else intelligibility(clips, judge)}", flush=True)


if __name__ == "__main__":
    main()
