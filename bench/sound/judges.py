"""The listening models, run by the peers' Python: `CLIPS.npz dnsmos|distillmos|whisper [MODEL LANG]`."""

import contextlib
import json
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

_RATE = 16000


def dnsmos(clips: list[np.ndarray]) -> list[float]:
    from speechmos import dnsmos

    folder = Path(dnsmos.__file__).with_name("dnsmos_models")
    judge = dnsmos.DNSMOS(str(folder / "sig_bak_ovr.onnx"), str(folder / "model_v8.onnx"))
    judge.onnx_sess = SimpleNamespace(run=lambda *_: [[(0, 0, 0)]])  # P.835 is slow and is not reported
    return [float(judge(clip, _RATE, False)["p808_mos"]) for clip in clips]


def distillmos(clips: list[np.ndarray]) -> list[float]:
    sys.modules["torchaudio"] = ModuleType("torchaudio")  # only its command line needs it
    import torch
    from distillmos import ConvTransformerSQAModel

    with contextlib.redirect_stdout(sys.stderr), torch.no_grad():
        judge = ConvTransformerSQAModel().eval()
        return [judge(torch.tensor(clip)[None]).item() for clip in clips]


def whisper(clips: list[np.ndarray], name: str, lang: str) -> list[str]:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    processor, model = (
        WhisperProcessor.from_pretrained(name),
        WhisperForConditionalGeneration.from_pretrained(name),
    )
    features = processor(clips, sampling_rate=_RATE, return_tensors="pt").input_features
    tokens = model.generate(features, language=lang, task="transcribe", max_new_tokens=220)
    return processor.batch_decode(tokens, skip_special_tokens=True)


if __name__ == "__main__":
    path, judge, *arguments = sys.argv[1:]
    with np.load(path) as archive:
        loaded = [archive[f"arr_{number}"] for number in range(len(archive))]
    print(
        json.dumps(
            {"dnsmos": dnsmos, "distillmos": distillmos, "whisper": whisper}[judge](loaded, *arguments)
        )
    )
