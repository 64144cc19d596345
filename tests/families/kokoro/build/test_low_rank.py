import numpy as np
import pytest

from edge_tts.families.kokoro.build.light.dynamic_int8 import with_dynamic_int8
from edge_tts.families.kokoro.build.low_rank import Basis, convolve
from edge_tts.graph.edit import Graph, Port
from edge_tts.graph.lowering import lower
from edge_tts.graph.time_major import Conv
from fitting.reference import open_session


@pytest.mark.parametrize(("flavour", "error"), [(None, 1e-5), ("u8s7", 0.04)])
@pytest.mark.parametrize(("taps", "rows"), [(1, 9), (3, 1), (3, 20)])
def test_factors_equal_a_convolution_whose_output_keeps_to_the_basis(flavour, error, taps, rows):
    rng = np.random.default_rng(taps * rows)
    directions = rng.integers(-127, 128, (64, 512), np.int8)
    mean, scales, spreads = (rng.uniform(0.5, 2, size).astype(np.float32) for size in (512, 512, 64))
    weight = rng.normal(size=(taps, 512, 64)).astype(np.float32) @ (directions * scales)
    conv, x = Conv(weight, mean), rng.normal(size=(rows, 512)).astype(np.float32)

    def run(bases, flavour):
        graph = Graph({"x": Port(shape=(None, 512))}, ["y"])
        convolve(bases, conv, graph, "x", "y")
        graph = with_dynamic_int8(lower(graph), flavour) if flavour else lower(graph)
        assert sum(node.op == "DynamicQuantizeMatMul" for node in graph.nodes) == (2 if flavour else 0)
        return open_session(graph, 1).run(None, {"x": x})[0]

    whole, factored = run({}, None), run({"y": Basis(mean, scales, directions, spreads)}, flavour)
    assert np.std(whole - factored) < error * whole.std()
