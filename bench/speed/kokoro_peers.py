"""The peers of the Kokoro benchmark, as factories for the harness. They run in the peers' interpreter."""

import re
import tempfile
from pathlib import Path

import numpy as np

from bench.harness import Speak


def kokoro_onnx(model: str, style: str, lang: str, threads: int) -> Speak:
    """It cannot read Mandarin, so that goes through misaki, as its own examples do."""
    import onnxruntime as ort
    from kokoro_onnx import Kokoro

    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    with tempfile.TemporaryDirectory() as folder:
        voices = Path(folder, "voices.npz")
        np.savez(voices, voice=np.fromfile(style, np.float32).reshape(-1, 1, 256))
        kokoro = Kokoro.from_session(ort.InferenceSession(model, options), str(voices))
    if lang == "en":
        return lambda text: [kokoro.create(text, "voice")]
    from misaki.zh import ZHG2P

    phonemize = ZHG2P()
    return lambda text: [kokoro.create(phonemize(text)[0], "voice", is_phonemes=True)]


def sherpa_onnx(model: str, style: str, tokens: str, threads: int) -> Speak:
    """Its lexicons come with its own export, so it borrows kokoro-onnx's English phonemes."""
    import sherpa_onnx as sherpa
    from kokoro_onnx.tokenizer import Tokenizer

    kokoro = sherpa.OfflineTtsKokoroModelConfig(model, style, tokens)
    models = sherpa.OfflineTtsModelConfig(kokoro=kokoro, num_threads=threads)
    tts, tokenizer = sherpa.OfflineTts(sherpa.OfflineTtsConfig(model=models)), Tokenizer()

    def speak(text: str):
        for sentence in re.split(r"(?<=[.!?]) ", text):
            config = sherpa.GenerationConfig()
            config.phoneme_codepoints = [[ord(phoneme) for phoneme in tokenizer.phonemize(sentence)]]
            yield np.array(tts.generate(sentence, config).samples, np.float32), tts.sample_rate

    return speak
