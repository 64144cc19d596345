"""The smallest family: a model of two files, and voices that each carry a pitch."""

import numpy as np

from edge_tts.families.base import LocalFamily
from edge_tts.families.engine import Utterance
from edge_tts.families.session import Session
from edge_tts.families.voice import Voice, VoiceFiles, VoiceInfo, digest_of
from edge_tts.text.alphabet import Alphabet

RATE = 16_000


class Toy(LocalFamily):
    name = "toy"
    maker = {"name": "Toy", "url": ""}  # noqa: RUF012
    layout = "A toy needs phase.onnx and wave.onnx beside NAME.pitch."

    def find(self, folder, names):
        model = {part: folder / f"{part}.onnx" for part in ("phase", "wave")}
        for name in names:
            if name.endswith(".pitch") and all(path.name in names for path in model.values()):
                yield name.removesuffix(".pitch"), VoiceFiles(model, data=(folder / name,))

    def describe(self, name, files):
        return VoiceInfo(name, self.name, ("en",), "en_US")

    def voice(self, name, files, store):
        symbols = {chr(code): (code,) for code in range(0x20, 0x300)}
        model = self.model(name, files, store, name="toy", sample_rate=RATE, symbol_ids=symbols)
        with store.reading(files.data[0], name):
            pitch = float(files.data[0].read_text())
        alphabet = Alphabet(frozenset(symbols))
        return Voice(name, model, ("en",), "en_US", alphabet, digest_of(model.sha256, pitch), pitch)

    def load(self, model, profile):
        return Engine([Session(path, profile) for path in model.files.values()])


class Engine:
    def __init__(self, sessions):
        self._sessions = sessions

    def begin(self, symbols, voice, speed, abort):
        signal = np.arange(len(symbols) * RATE // 20, dtype=np.float32) * np.float32(voice.data / RATE)
        for session in self._sessions:
            (signal,) = session.run({"x": signal}, abort)
        return Utterance(iter([signal / 4]), len(signal))
