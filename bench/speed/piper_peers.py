"""The peers of the Piper benchmark, as factories for the harness. They run in the peers' interpreter."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np

from bench.harness import Speak


def piper_tts(model: str, threads: int) -> Speak:
    import onnxruntime as ort
    from piper import PiperConfig, PiperVoice

    # PiperVoice.load has no setting for threads; otherwise this is what it does.
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    voice = PiperVoice(
        session=ort.InferenceSession(model, options, providers=["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(_settings(model)),
    )
    return lambda text: ((chunk.audio_float_array, chunk.sample_rate) for chunk in voice.synthesize(text))


def sherpa_onnx(model: str, threads: int) -> Speak:
    """It wants the settings as metadata inside the file, and has no phonemiser, so it borrows piper-tts's."""
    import sherpa_onnx as sherpa
    from piper.phonemize_espeak import EspeakPhonemizer

    settings = _settings(model)
    with tempfile.TemporaryDirectory() as folder:
        copy, tokens = Path(folder, "voice.onnx"), Path(folder, "tokens.txt")
        _copy_with_metadata(Path(model), copy, settings)
        lines = (f"{symbol} {ids[0]}\n" for symbol, ids in settings["phoneme_id_map"].items())
        tokens.write_text("".join(lines), encoding="utf-8")
        vits = sherpa.OfflineTtsVitsModelConfig(
            model=str(copy),
            tokens=str(tokens),
            noise_scale=settings["inference"]["noise_scale"],
            noise_scale_w=settings["inference"]["noise_w"],
        )
        models = sherpa.OfflineTtsModelConfig(vits=vits, num_threads=threads)
        tts = sherpa.OfflineTts(sherpa.OfflineTtsConfig(model=models, max_num_sentences=1))

    phonemizer = EspeakPhonemizer()

    def speak(text: str):
        for phonemes in phonemizer.phonemize(settings["espeak"]["voice"], text):
            config = sherpa.GenerationConfig()
            config.phoneme_codepoints = [[ord(phoneme) for phoneme in phonemes]]
            config.silence_scale = 1
            yield np.array(tts.generate(text, config).samples, np.float32), tts.sample_rate

    return speak


def _settings(model: str) -> dict:
    return json.loads(Path(f"{model}.json").read_bytes())


def _copy_with_metadata(model: Path, copy: Path, settings: dict) -> None:
    metadata = {
        "model_type": "vits",
        "comment": "piper",
        "language": settings["language"]["name_english"],
        "voice": settings["espeak"]["voice"],
        "has_espeak": 1,
        "n_speakers": settings["num_speakers"],
        "sample_rate": settings["audio"]["sample_rate"],
    }
    # Protobuf messages merge when joined, which spares the peer the memory of parsing the model.
    shutil.copyfile(model, copy)
    with copy.open("ab") as file:
        for key, value in metadata.items():
            file.write(_field(14, _field(1, key.encode()) + _field(2, str(value).encode())))


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2, len(content)]) + content
