"""Speaks with sherpa-onnx's ZipVoice, in the peers' environment, and saves each request's samples."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import sherpa_onnx
import soundfile
from piper.phonemize_espeak import EspeakPhonemizer
from pypinyin import Style, lazy_pinyin


def write_lexicon(path: Path, text: str) -> None:
    """Each character as pypinyin reads it, and each word as Piper's espeak does. ZipVoice uses both."""
    lines = []
    for character in sorted(set(re.findall("[一-鿿]", text))):
        (initial,) = lazy_pinyin(character, Style.INITIALS, strict=False)
        (final,) = lazy_pinyin(character, Style.FINALS_TONE3, strict=False, neutral_tone_with_five=True)
        lines.append(" ".join(filter(None, (character, initial and f"{initial}0", final))))
    espeak = EspeakPhonemizer()
    for word in sorted(set(re.findall("[a-z]+", text.lower()))):
        lines.append(" ".join([word, *espeak.phonemize("en-us", word)[0]]))
    path.write_text("\n".join(lines), "utf-8")


def main(folder: Path, transcript: str, requests: list[dict]) -> None:
    write_lexicon(folder / "lexicon.txt", transcript + "".join(each["text"] for each in requests))
    files = {"encoder": "encoder.onnx", "decoder": "decoder.onnx", "vocoder": "vocos_24khz.onnx"}
    files |= {"tokens": "tokens.txt", "lexicon": "lexicon.txt"}
    model = sherpa_onnx.OfflineTtsZipvoiceModelConfig(
        **{part: str(folder / name) for part, name in files.items()}
    )
    tts = sherpa_onnx.OfflineTts(
        sherpa_onnx.OfflineTtsConfig(sherpa_onnx.OfflineTtsModelConfig(zipvoice=model))
    )
    clip, rate = soundfile.read(folder / "clips/voice.wav", dtype="float32")
    for index, request in enumerate(requests):
        config = sherpa_onnx.GenerationConfig()
        config.reference_audio, config.reference_sample_rate, config.reference_text = clip, rate, transcript
        config.num_steps, config.silence_scale, text = request.pop("steps"), 1, request.pop("text")
        config.extra = {name: str(value) for name, value in request.items()}
        np.save(folder / f"{index}.npy", np.array(tts.generate(text, config).samples, np.float32))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
