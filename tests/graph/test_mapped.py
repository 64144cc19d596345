import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from edge_tts.graph.mapped import map_model


@pytest.fixture
def saved(tmp_path):
    rng = np.random.default_rng(0)
    tensors = [
        numpy_helper.from_array(rng.normal(size=(300, 7)).astype(np.float32), "wide"),
        numpy_helper.from_array(np.array(5, np.int64), "scalar"),
        numpy_helper.from_array(np.zeros((0, 3), np.float32), "empty"),
        helper.make_tensor("listed", onnx.TensorProto.FLOAT, [2], [1.5, -2]),
    ]
    node = helper.make_node("LeakyRelu", ["wide"], ["out"], alpha=0.25)
    model = helper.make_model(helper.make_graph([node], "graph", [], [], tensors))
    onnx.save(model, tmp_path / "model.onnx")
    return model, tmp_path / "model.onnx"


def test_it_reads_what_onnx_reads_without_copying_the_weights(saved):
    model, weights = map_model(saved[1])
    for tensor in saved[0].graph.initializer:
        np.testing.assert_array_equal(weights[tensor.name], numpy_helper.to_array(tensor), strict=True)
    del saved[0].graph.initializer[:]
    assert model == saved[0]
    assert not weights["wide"].flags.writeable


@pytest.mark.parametrize("kept", [1, 40, 4000])
def test_a_cut_file_is_refused(saved, kept):
    saved[1].write_bytes(saved[1].read_bytes()[:kept])
    with pytest.raises(ValueError, match="not a whole ONNX file"):
        map_model(saved[1])
