"""Random convolutional networks, through the time-major form, streaming, lowering and int8."""

import numpy as np
import onnxruntime as ort
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tts.families.piper.build.calibration import observe_ranges
from edge_tts.families.piper.build.conversion import time_major
from edge_tts.graph.edit import Graph, Port, load_graph, save_graph, to_model
from edge_tts.graph.lowering import lower
from edge_tts.graph.quantize import quantize_layer
from edge_tts.graph.streaming import carry_state
from edge_tts.graph.time_major import extents
from tests.support.engines import snr_db

CHANNELS = 4
RESIDUAL = st.tuples(st.just("residual"), st.integers(1, 5), st.integers(1, 4), st.floats(0, 1))
UPSAMPLING = st.tuples(st.just("upsampling"), st.integers(1, 3), st.integers(2, 4), st.floats(0, 1))
LAYERS = st.lists(RESIDUAL | UPSAMPLING, min_size=1, max_size=4)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def runner(graph):
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(to_model(graph).SerializeToString(), options)
    return lambda **inputs: session.run(None, {name: inputs[name] for name in graph.inputs})


def network(layers):
    graph, x = Graph({"x": Port(shape=(1, CHANNELS, None))}), "x"
    for kind, taps, step, left_share in layers:
        padding = (taps - 1) * step
        pads = [round(padding * left_share), padding - round(padding * left_share)]
        if kind == "residual":
            weights = normal(CHANNELS, CHANNELS, taps)
            x = graph.add(
                "Add", x, graph.add("Conv", graph.add("Tanh", x), weights, pads=pads, dilations=[step])
            )
        else:
            weights = normal(CHANNELS, CHANNELS, taps * step) / 3
            x = graph.add("ConvTranspose", x, weights, normal(CHANNELS), pads=pads, strides=[step])
    graph.outputs = [x]
    return graph


@settings(max_examples=40)
@given(LAYERS, st.lists(st.integers(1, 9), min_size=1, max_size=5))
def test_windows_with_carried_state_equal_the_whole(layers, sizes):
    graph = network(layers)
    streamed = carry_state(time_major(graph))
    edges = np.cumsum(sizes) + streamed.lookahead * (len(sizes) > 1)
    rows, run = normal(edges[-1], CHANNELS), runner(lower(streamed.graph))
    states, pieces = {name: np.zeros(shape, np.float32) for name, shape in streamed.states.items()}, []
    for index, window in enumerate(np.split(rows, edges[:-1])):
        first, last = (np.array([index == each], np.int64) for each in (0, len(sizes) - 1))
        piece, *carried = run(x=window, first=first, last=last, **states)
        states = dict(zip(states, carried, strict=True))
        pieces.append(piece)
    assert snr_db(runner(graph)(x=rows.T[None])[0][0].T, np.concatenate(pieces)) > 90


@settings(max_examples=25)
@given(LAYERS, st.booleans())
def test_beyond_its_margins_a_tile_equals_the_whole(layers, direct):
    graph = time_major(network(layers))
    extent, run = extents(graph)[graph.outputs[0]], runner(lower(graph, direct=direct))
    rows = normal(200, CHANNELS)
    whole, tile = run(x=rows)[0][50 * extent.rate : 150 * extent.rate], run(x=rows[50:150])[0]
    inside = slice(extent.before, len(tile) - extent.after)
    assert snr_db(whole[inside], tile[inside]) > 90


@pytest.mark.parametrize("direct", [False, True])
def test_int8_keeps_channels_that_one_step_for_all_would_erase(direct):
    levels = np.float32([100, 1, 0.01, 3])
    weights = normal(3, CHANNELS, CHANNELS) / levels[:, None] * levels[::-1]
    bias, graph = normal(CHANNELS), Graph({"x": Port(shape=(None, CHANNELS))}, ["y"])
    graph.add("TimeConv", "x", weights, bias, output="y", dilation=2, pads=(2, 2))
    exact, heard, unheard = (
        runner(lower(graph)),
        *(normal(2000, CHANNELS, seed=seed) * levels for seed in (1, 2)),
    )
    ranges = observe_ranges([{"x": heard, "y": exact(x=heard)[0]}])
    assert np.abs(quantize_layer(weights, bias, *ranges.values(), "u8s8").weights).max() == 127
    layer = quantize_layer(weights, bias, *ranges.values(), "u8s7")
    rounded = runner(lower(graph, {"y": layer}, direct=direct))(x=unheard)[0]
    assert min(map(snr_db, exact(x=unheard)[0].T, rounded.T)) > 28


@pytest.mark.parametrize("direct", [False, True])
@pytest.mark.parametrize("channels", [5, 32, 130])
def test_the_flavour_for_x86_without_vnni_never_saturates(channels, direct):
    weights, bias = normal(3, channels, 32), np.zeros(32, np.float32)
    graph = Graph({"x": Port(shape=(None, channels))}, ["y"])
    graph.add("TimeConv", "x", weights, bias, output="y", dilation=1, pads=(1, 1))
    loudest = np.sign(normal(500, channels, seed=1))
    exact = runner(lower(graph))(x=loudest)[0]
    layer = quantize_layer(weights, bias, *observe_ranges([{"x": loudest, "y": exact}]).values(), "u8s7")
    rows = layer.weights.reshape(-1, 32).astype(int)
    assert 255 * np.abs(rows[1:] + rows[:-1]).max() < 2**15
    assert np.abs(rows).max() > 63
    assert snr_db(exact, runner(lower(graph, {"y": layer}, direct=direct))(x=loudest)[0]) > 33


def test_a_saved_graph_loads_with_its_weights(tmp_path):
    graph, weights = Graph({"x": Port(shape=(None, 64))}), normal(64, 64).T
    graph.outputs = [graph.add("Relu", graph.add("MatMul", "x", weights, output="product"))]
    save_graph(graph, tmp_path / "graph.onnx")
    assert (tmp_path / "graph.onnx").stat().st_size < weights.nbytes
    front = load_graph(tmp_path / "graph.onnx").cut({}, ["product"])
    assert [node.op for node in front.nodes] == ["MatMul"]
    assert snr_db(normal(3, 64) @ weights, runner(front)(x=normal(3, 64))[0]) > 100
