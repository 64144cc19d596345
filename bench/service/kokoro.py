"""Kokoro in `edgetts serve`: gaps on a paced sound card, the bilingual service's memory, and preparation."""

import argparse
import os
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.harness import table
from bench.speed.kokoro_texts import TEXTS, VOICES
from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.profile.choose import choose_profile
from edge_tts.voices.store import VoiceStore
from hwprobe import probe
from tests.support.home import Home

_PATIENCE_S = 600
_ENDLESS = {
    "en": "the quick river runs past the old mill and " * 7,
    "zh": "小河从古老的磨坊旁边静静地流过去" * 5,
}
_UNFITTED = ("el río pasa junto al viejo molino y " * 7, {"voice": "ef_dora"})  # no Spanish voice was fitted


def settings(args: argparse.Namespace) -> dict[str, object]:
    voices = {f"voice.by_language.{lang}": name for lang, name in VOICES.items()}
    return {
        "voice.default": VOICES["en"],
        "profile.variant": args.variant,
        "profile.threads": args.threads,
        **voices,
    }


def speak(home: Home, name: str, text: str, **fields: object) -> None:
    home.client.say(text, id=name, **fields)
    outcome = home.client.outcome(name, _PATIENCE_S)
    assert outcome["state"] == "finished", outcome


def gaps(args: argparse.Namespace, folder: Path) -> str:
    """The longest silence is shown too, since a player could hide a gap by writing silence."""
    rows = []
    with Home(folder, load_config().models.dir, settings(args)) as home:
        for lang, groups in TEXTS.items():
            began = time.monotonic()
            speak(home, lang, groups["Paragraph"][0])
            heard = home.card.audible_times(began)
            underruns = [
                block for block in home.card.blocks("underrun", began) if heard[0] < block.heard < heard[-1]
            ]
            times = heard[0] - began, heard[-1] - heard[0], np.diff(heard).max()
            rows.append([lang, str(len(underruns)), *(f"{each:.2f}" for each in times)])
    return table(["Paragraph", "Underruns", "First sound, s", "Length, s", "Longest silence, s"], rows)


def memory(args: argparse.Namespace, folder: Path) -> str:
    steps = {
        "both languages": (TEXTS["zh"]["Sentences"][0] + TEXTS["en"]["Sentences"][0], {}),
        "the longest English pieces, at half speed": (_ENDLESS["en"], {"speed": 0.5}),
        "the longest Mandarin pieces": (_ENDLESS["zh"], {}),
        "the longest pieces on the exact path": _UNFITTED,
    }
    with Home(folder, load_config().models.dir, settings(args) | {"audio.device": "null"}) as home:
        rows = [["starting", *(f"{home.service.memory_mb(field):.0f}" for field in ("VmHWM", "VmRSS"))]]
        for number, (name, (text, fields)) in enumerate(steps.items()):
            speak(home, str(number), text, **fields)
            rows.append([name, *(f"{home.service.memory_mb(field):.0f}" for field in ("VmHWM", "VmRSS"))])
    return table(["After", "Peak RSS, MB", "RSS, MB"], rows)


def preparation(args: argparse.Namespace, folder: Path) -> str:
    model = replace(VoiceStore(load_config().models.dir).voice(VOICES["en"]).model, prepared_dir=folder)
    began = time.monotonic()
    model.family.prepare(model, choose_profile(probe(), model, ProfileConfig(variant=args.variant)))
    seconds, peak_mb = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    disk_mb = sum(path.stat().st_size for path in folder.rglob("*")) / 2**20
    return table(
        ["Time, s", "Peak RSS, MB", "On disk, MB"], [[f"{x:.0f}" for x in (seconds, peak_mb, disk_mb)]]
    )


def main() -> None:
    measures = {"gaps": gaps, "memory": memory, "preparation": preparation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--variant", default="int8")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"{args.variant}, threads: {args.threads}\n\n{measures[args.measure](args, Path(folder))}")


if __name__ == "__main__":
    main()
