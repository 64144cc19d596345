import numpy as np
import onnxruntime as ort
import pytest

from edge_tts.families.kokoro.build.dft_conv import in_transform_domain
from edge_tts.graph.edit import Graph, Port, to_model


@pytest.mark.parametrize(("taps", "tile"), [(3, 6), (3, 8), (7, 16), (7, 20), (11, 24), (11, 32)])
@pytest.mark.parametrize("dilation", [1, 3, 5])
def test_it_equals_the_plain_convolution_at_any_length(taps, tile, dilation):
    rng = np.random.default_rng(0)
    weights, bias = rng.standard_normal((taps, 5, 4), np.float32), rng.standard_normal(4, np.float32)
    pad = (taps - 1) * dilation // 2
    graph = Graph({"x": Port(shape=(None, 5))}, ["y"])
    graph.add("TimeConv", "x", weights, bias, output="y", dilation=dilation, pads=(pad, pad))
    session = ort.InferenceSession(to_model(in_transform_domain(graph, {"y": tile})).SerializeToString())
    step = (tile - taps + 1) * dilation
    for rows in (1, step - 1, step, step + 1, 200):
        x = rng.standard_normal((rows, 5), np.float32)
        padded = np.pad(x, [(pad, pad), (0, 0)])
        expected = sum(padded[tap * dilation :][:rows] @ weights[tap] for tap in range(taps)) + bias
        np.testing.assert_allclose(session.run(None, {"x": x})[0], expected, atol=5e-5)
