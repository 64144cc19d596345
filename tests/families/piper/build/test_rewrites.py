"""The rewrites that make the approximate variants cheaper must not change what a graph computes."""

import numpy as np
import pytest

from edge_tts.families.piper.build import gains
from edge_tts.families.piper.build.anatomy import split_voice
from edge_tts.families.piper.build.calibration import observe_ranges
from edge_tts.families.piper.build.conversion import fold_divisions, time_major
from edge_tts.families.piper.build.encoder import quickened
from edge_tts.families.piper.build.flow import merge_skips
from edge_tts.graph.edit import Graph, Port, load_graph
from edge_tts.graph.lowering import lower
from edge_tts.graph.quantize import quantize_layer
from tests.graph.test_streaming import normal, runner
from tests.support.engines import snr_db
from tests.support.tiny_vits import write_tiny_vits


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    voice = load_graph(write_tiny_vits(tmp_path_factory.mktemp("voice")))
    return fold_divisions(time_major(split_voice(voice).decoder))


def nodes(graph, op):
    return [node for node in graph.nodes if node.op == op]


def speak(graph, layers=None):
    return runner(lower(graph, layers, direct=True))(latent=normal(60, 8, seed=1))[0]


def test_merged_skips_give_the_same_samples_with_fewer_products(decoder):
    merged = merge_skips(decoder)
    assert len(nodes(merged, "TimeConv")) < len(nodes(decoder, "TimeConv"))
    assert snr_db(speak(decoder), speak(merged)) > 90


def test_a_larger_noise_budget_folds_more_gains_and_keeps_the_function(decoder, monkeypatch):
    layers = nodes(decoder, "TimeConv")[:-1]
    names = sorted({name for node in layers for name in (node.inputs[0], node.output)})
    seen = runner(lower(decoder.cut({}, names)))(latent=normal(300, 8))
    ranges = observe_ranges([dict(zip(names, seen, strict=True))])
    rounded = set(names) - {node.inputs[0] for node in nodes(decoder, "Unfold")}
    products = []
    for budget in (1.001, 1.1, 100):
        monkeypatch.setattr(gains, "_NOISE_BUDGET", budget)
        folded, scaled = gains.fold_gains(decoder, ranges, rounded)
        assert snr_db(speak(decoder), speak(folded)) > 90
        quantized = {
            node.output: quantize_layer(
                *(folded.constants[name] for name in node.inputs[1:]),
                scaled[node.inputs[0]],
                scaled[node.output] if node.output in rounded else None,
                "u8s7",
            )
            for node in nodes(folded, "TimeConv")[:-1]
        }
        assert snr_db(speak(decoder), speak(folded, quantized)) > 20
        products.append(len(nodes(lower(folded, quantized, direct=True), "Mul")))
    assert products[0] > products[1] > products[2]


@pytest.mark.parametrize("pads", [[1, 1], [0, 0], [2, 0]])
def test_three_taps_in_pairs_of_rows_equal_the_convolution(tmp_path, pads):
    graph = Graph({"x": Port(shape=(1, 4, None))})
    graph.outputs = [graph.add("Conv", "x", normal(6, 4, 3), normal(6), pads=pads)]
    quick = quickened(graph, tmp_path, exact=False)
    assert len(nodes(quick, "Gemm")) == 4
    for length in range(3 - sum(pads), 8):
        [wanted], [made] = (runner(each)(x=normal(1, 4, length)) for each in (graph, quick))
        np.testing.assert_allclose(made, wanted, atol=1e-5, strict=True)
