"""ZipVoice beside sherpa-onnx, on generated graphs whose sound shows what each program gave them."""

import argparse
import difflib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from bench.harness import PEER_PYTHON, ROOT, table
from edge_tts.voices.cloning import add_voice
from edge_tts.voices.store import VoiceStore
from tests.support.engines import snr_db
from tests.support.runtimes import joined, runtime_for, speak
from tests.support.tiny_zipvoice import RATE, recording, tokens_heard, write_recording, write_tiny_zipvoice

TRANSCRIPT = "今天天气晴朗，我们去公园散步。"
TEXT = "洗衣机完成工作请拿出衣物。"  # sherpa-onnx would cut it at a comma
LEAST_DB = 70
# What is shown, the model's folder, sherpa-onnx's settings, and wrong ones that must be noticed.
DISTILLED, BASE = {"steps": 8, "guidance_scale": 3}, {"steps": 16, "guidance_scale": 1}
CASES = [
    ("tokens", "distill", DISTILLED, {"text": TEXT.replace("拿", "那")}),
    ("clip", "distill", DISTILLED, {"target_rms": 0.12}),
    ("times", "distill", DISTILLED, {"t_shift": 0.55}),
    ("times", "base", BASE, {"steps": 15}),
    ("guidance", "distill", DISTILLED, {"guidance_scale": 2.9}),
    ("guidance", "base", BASE, {"guidance_scale": 1.1}),
    ("vocoder", "distill", DISTILLED, {"feat_scale": 0.11}),
]
SENTENCES = [
    TEXT,
    "绿色的雨伞在门口别忘记带走！",
    "女儿觉得温泉略热我却喜欢。",
    "Please close the kitchen window.",
    "Your dinner is ready.",
    "请打开 Bluetooth 设置。",
]


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"EDGETTS_{each.upper()}_DIR": f"{scratch}/{each}" for each in ("cache", "state")}
        os.environ["EDGETTS_CONFIG"] = os.devnull
        agrees = compare_sound(Path(scratch))
        compare_tokens(model_with_voice(Path(scratch, "sentences", "distill"), "tokens"))
    return 0 if agrees else 1


def compare_sound(scratch: Path) -> bool:
    rows, agrees = [], True
    for index, (shows, size, right, wrong) in enumerate(CASES):
        folder = model_with_voice(scratch / str(index) / size, shows)
        (mine,) = ours(folder, [TEXT])
        same, control = theirs(folder, [{"text": TEXT} | right, {"text": TEXT} | right | wrong])
        scores = [snr_db(each, mine) if len(each) == len(mine) else -np.inf for each in (same, control)]
        agrees &= scores[0] > LEAST_DB > scores[1]
        rows.append([shows, size, f"{len(mine)}, {len(same)}", *(f"{each:.0f}" for each in scores), *wrong])
    print(
        table(
            ["Shown", "Model", "Samples, ours and theirs", "SNR, dB", "With a wrong setting", "Which"], rows
        )
    )
    return agrees


def compare_tokens(folder: Path) -> None:
    others = theirs(folder, [{"text": text} | DISTILLED for text in SENTENCES])
    rows = []
    for text, *sounds in zip(SENTENCES, ours(folder, SENTENCES), others, strict=True):
        mine, other = map(tokens_heard, sounds)
        changes = [
            f"{''.join(mine[a:b])!r} / {''.join(other[c:d])!r}"
            for kind, a, b, c, d in difflib.SequenceMatcher(None, mine, other).get_opcodes()
            if kind != "equal"
        ]
        rows.append([text, str(len(mine)), "; ".join(changes) or "none"])
    print(f"\n{table(['Text', 'Tokens, with the transcript', 'Differences, ours / theirs'], rows)}")


def model_with_voice(folder: Path, shows: str) -> Path:
    """The two draw different noise, so next to none of it is left in the sound."""
    write_tiny_zipvoice(folder, shows, ["exact"], sherpa=True, noise=1e-7)
    store = VoiceStore(folder.parent)
    add_voice(store, "voice", write_recording(folder / "recording.wav"), TRANSCRIPT, None)
    # The stored clip is replaced, to avoid where sherpa-onnx departs from ZipVoice's own code: it floors
    # digital silence lower, and has one more frame unless the last hop is half full. This one must be raised.
    clip = folder / "clips/voice.wav"
    soundfile.write(clip, recording(level=0.03)[: 280 * 256 + 200], RATE, "PCM_16")
    store.checksums.record_install(clip)
    return folder


def ours(folder: Path, texts: list[str]) -> list[np.ndarray]:
    with runtime_for(folder.parent) as runtime:
        spoken = (speak(runtime, text, voice="voice", exact=True, cache=False) for text in texts)
        return [joined(chunk for chunk in chunks if not chunk.is_pause) for chunks in spoken]


def theirs(folder: Path, requests: list[dict[str, object]]) -> list[np.ndarray]:
    command = [PEER_PYTHON, "-m", "bench.sound.zipvoice_peer", folder, TRANSCRIPT, json.dumps(requests)]
    subprocess.run(command, cwd=ROOT, check=True)
    return [np.load(folder / f"{index}.npy") for index in range(len(requests))]


if __name__ == "__main__":
    sys.exit(main())
