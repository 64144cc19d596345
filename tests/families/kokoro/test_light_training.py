"""What is trained in PyTorch is what the runtime computes. Needs the `train` extra."""

import numpy as np
import pytest

from edge_tts.families.kokoro.build.light.filters import HOP
from edge_tts.families.kokoro.build.light.head import head_graph
from edge_tts.families.kokoro.light import vocoder as runtime
from edge_tts.families.kokoro.light.inputs import curves, pitch_track
from fitting.reference import open_session, run_session

torch = pytest.importorskip("torch")

FRAMES = 40


def test_the_exported_head_and_the_vocoder_give_the_trained_samples(monkeypatch):
    from fitting.light.network import Head
    from fitting.light.vocoder import Vocoder, shifted

    torch.manual_seed(0)
    pitch = np.linspace(110, 260, FRAMES, dtype=np.float32) * (np.arange(FRAMES) > 8)
    rows = torch.tensor(curves({"pitch": pitch, "energy": np.linspace(2, 6, FRAMES)}))
    features, conditions = torch.randn(600, 512), torch.randn(200, 132)
    head, vocoder = Head(features, rows, conditions).requires_grad_(False), Vocoder()
    head.filters.weight *= 10
    hertz, turns = pitch_track(pitch, range(2 * FRAMES))

    weights = {name: x.astype(np.float32) for name, x in head.exported().items()}
    inputs = {"features": features[:FRAMES], "curves": rows, "condition": conditions[:1]}
    inputs = {name: x.numpy() for name, x in inputs.items()} | {
        "hertz": np.maximum(hertz[HOP // 2 :: HOP, None], 50),
        "start": np.array([0]),
        "stop": np.array([FRAMES]),
    }
    spoken = runtime.vocode(run_session(open_session(head_graph(weights), 1), inputs), hertz, turns, 0)

    noises = iter(torch.tensor(runtime.white_noise()[:, : 2 * FRAMES]).reshape(2, 1, -1))
    monkeypatch.setattr(vocoder, "white", lambda _: next(noises))
    monkeypatch.setattr(vocoder, "wander", lambda _: torch.tensor(runtime.flutter()[:, None, : 2 * FRAMES]))
    hertz, turns = torch.tensor(hertz)[None], torch.tensor(turns)[None]
    parts = vocoder.responses(head(head.whitened(features[None, :FRAMES]), rows[None], conditions[:1]), hertz)
    turns = shifted(turns, parts["shift"][..., 0])
    spectra = vocoder.pulses(parts, hertz, turns) + vocoder.noises(parts, vocoder.envelopes(parts, turns))
    trained = vocoder.samples(spectra)[0].numpy()

    assert np.linalg.norm(spoken - trained) < 0.03 * np.linalg.norm(trained)
