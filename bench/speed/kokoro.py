"""Times Kokoro through `Synthesizer`, beside kokoro-onnx, sherpa-onnx and piper-tts."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from bench.harness import PEER_PYTHON, Contender, Speak, compare, report, synthesizer
from bench.speed.kokoro_texts import TEXTS, VOICES
from edge_tts.config import load_config
from edge_tts.families.voice import Model
from edge_tts.voices.store import VoiceStore

_BASELINE = "kokoro-onnx"
_VARIANTS = ("int8", "transform", "light", "light-fp32", "exact")
_NAMES = ("kokoro-onnx-int8", "sherpa-onnx", "piper-tts", "default", *_VARIANTS)


def variant(name: str, **options: object) -> Speak:
    """The harness's factory for one variant."""
    name, _, precision = name.partition("-")
    os.environ["EDGETTS_PROFILE_VARIANT"] = name
    return synthesizer(**options, precision=precision or "auto")


def for_sherpa(model: Model, folder: Path) -> dict[str, str]:
    """The same weights, with the settings that sherpa-onnx wants inside the file."""
    import onnx

    settings = {
        "model_type": "kokoro",
        "language": "English",
        "voice": "en-us",
        "has_espeak": 1,
        "version": 1,
    }
    settings |= {"sample_rate": model.sample_rate, "style_dim": "510,1,256", "n_speakers": 1}
    extra = onnx.ModelProto()
    onnx.helper.set_model_props(extra, {key: str(value) for key, value in settings.items()})
    copy, tokens = folder / "model.onnx", folder / "tokens.txt"
    shutil.copyfile(model.files["model"], copy)
    with copy.open("ab") as file:  # protobuf messages merge when joined
        file.write(extra.SerializeToString())
    tokens.write_text("".join(f"{symbol} {ids[0]}\n" for symbol, ids in model.symbol_ids.items()), "utf-8")
    return {"model": str(copy), "tokens": str(tokens)}


def contenders(args: argparse.Namespace, scratch: Path) -> list[Contender]:
    store = VoiceStore(load_config().models.dir)
    voice = store.voice(VOICES[args.lang])
    threads, ours = {"threads": args.threads}, {"voice": voice.name, "threads": args.threads}
    peer = {"style": str(voice.data[0][0]), **threads}

    def kokoro_onnx(name: str, model: Path) -> Contender:
        options = {"model": str(model), "lang": args.lang, **peer}
        return Contender(name, "bench.speed.kokoro_peers:kokoro_onnx", options, PEER_PYTHON)

    chosen = [kokoro_onnx(_BASELINE, voice.model.files["model"])]
    for name in args.only:
        if name == "kokoro-onnx-int8" and args.published_int8:
            chosen.append(kokoro_onnx(name, args.published_int8))
        elif name == "sherpa-onnx" and args.lang == "en":
            options = for_sherpa(voice.model, scratch) | peer
            chosen.append(Contender(name, "bench.speed.kokoro_peers:sherpa_onnx", options, PEER_PYTHON))
        elif name == "piper-tts" and args.lang == "en":
            options = {"model": str(store.voice("en_US-ljspeech-medium").model.files["model"]), **threads}
            chosen.append(Contender(name, "bench.speed.piper_peers:piper_tts", options, PEER_PYTHON))
        elif name == "default":
            chosen.append(Contender(name, "bench.harness:synthesizer", ours))
        elif name in _VARIANTS:
            chosen.append(Contender(name, "bench.speed.kokoro:variant", {"name": name, **ours}))
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=TEXTS, default="en")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--published-int8", type=Path, help="the hub's onnx/model_quantized.onnx")
    parser.add_argument("--only", nargs="+", choices=_NAMES, default=_NAMES, help="beside kokoro-onnx fp32")
    parser.add_argument("--groups", nargs="+", choices=TEXTS["en"], default=[*TEXTS["en"]])
    parser.add_argument("--count", type=int, help="texts of each group")
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()

    texts = {group: TEXTS[args.lang][group][: args.count] for group in args.groups}
    with tempfile.TemporaryDirectory() as scratch:
        results = compare(contenders(args, Path(scratch)), texts, args.repeats)
    print(f"{VOICES[args.lang]}, threads: {args.threads}\n\n{report(results, _BASELINE)}")


if __name__ == "__main__":
    main()
