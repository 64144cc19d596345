import numpy as np
import onnxruntime as ort
import pytest

from edge_tts.families.kokoro.build.calibration import Calibration, load_calibration
from edge_tts.families.kokoro.build.predictor import Predictor, predictor_graph
from edge_tts.files import shipped
from edge_tts.graph.edit import UnsupportedGraphError, to_model
from fitting.saving import save_calibration


def test_the_shipped_files_are_small():
    assert 0 < sum(path.stat().st_size for path in shipped("calibration").iterdir()) < 8_000_000


def test_another_version_is_refused(tmp_path):
    np.savez(tmp_path / "next.npz", version=2)
    with pytest.raises(UnsupportedGraphError, match="version 2"):
        load_calibration(tmp_path / "next.npz")


def test_a_saved_predictor_interpolates_and_doubts_what_is_far_away(tmp_path):
    places = np.linspace(-2, 2, 30)[:, None]
    predictor = Predictor(
        summary_mean=np.zeros(1),
        projection=np.eye(1),
        places=places,
        frames=np.full(30, 200),
        scores=np.hstack([np.sin(places), places / 4]),  # one channel's mean and log deviation
        loadings=np.eye(2) * 10,
        target_steps=np.full(2, 0.1),
        target_mean=np.zeros(2),
        variance_limit=np.array(0.004),
    )
    save_calibration(Calibration({}, predictor, {}), tmp_path / "saved.npz")
    graph = predictor_graph(load_calibration(tmp_path / "saved.npz").predictor)
    session = ort.InferenceSession(to_model(graph).SerializeToString())

    def predict(summary, frames=200):
        inputs = {"summary": summary, "frames": frames, "gains": 3, "offsets": 1}
        outputs = session.run(None, {name: np.array([[value]], np.float32) for name, value in inputs.items()})
        return [each.item() for each in outputs]

    scale, shift, doubt = predict(0.5)
    assert scale == pytest.approx(3 / np.exp(0.5 / 4), abs=0.02)
    assert shift == pytest.approx(1 - np.sin(0.5) * scale, abs=0.05)
    assert doubt < 1 < min(predict(5)[2], predict(0.5, frames=10)[2])
