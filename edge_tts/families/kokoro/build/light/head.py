"""The head: from the decoder's features to filters. It reads a few frames to each side, and nothing else."""

from collections.abc import Mapping

import numpy as np

from edge_tts.families.kokoro.build.light import filters
from edge_tts.families.kokoro.build.light.filters import BINS, FFT, OWN_BINS, OWN_HARMONICS, RATE, SIZES
from edge_tts.graph.edit import Array, Graph, Port


def context_frames(weights: Mapping[str, Array]) -> int:
    return sum(len(taps) // 2 for name, taps in weights.items() if name.endswith(".taps"))


def head_graph(weights: Mapping[str, Array]) -> Graph:
    """`features` and `curves` have a row for each frame; `hertz` and the outputs one for each wanted hop.

    The frames before `start` and from `stop` on are context.
    """
    rows, index = Port(shape=(None, None)), Port(np.int64, (1,))
    graph = Graph(
        {**dict.fromkeys(("features", "curves", "condition", "hertz"), rows), "start": index, "stop": index}
    )
    add = graph.add

    def linear(x: str, name: str) -> str:
        return add("Gemm", x, weights[name], weights[f"{name}.bias"])

    style = linear("condition", "style")
    x = add("Gemm", "curves", weights["curves"], linear("features", "features"))
    for block in (name.removesuffix(".taps") for name in weights if name.endswith(".taps")):
        taps = weights[f"{block}.taps"]
        plane = add("Unsqueeze", add("Transpose", x), [0])
        plane = add("Conv", plane, taps.T[:, None], group=taps.shape[1], pads=[len(taps) // 2] * 2)
        affine = add("Reshape", linear(style, f"{block}.style"), [2, -1])
        gain, offset = (add("Gather", affine, row) for row in range(2))
        y = add("LayerNormalization", add("Transpose", add("Squeeze", plane, [0])), gain, offset)
        y = linear(y, f"{block}.widen")
        x = add("Add", x, linear(add("Mul", y, add("Sigmoid", y)), f"{block}.narrow"))
    x, curves = (add("Slice", each, "start", "stop") for each in (x, "curves"))
    points = add(
        "Gemm", add("Slice", curves, [0], [1], [1]), weights["by_energy"][None], linear(x, "filters")
    )
    _spread(graph, add("Reshape", points, [-1, sum(SIZES.values())]))
    return graph


def _spread(graph: Graph, points: str) -> None:
    add = graph.add
    ends = np.cumsum([*SIZES.values()]).tolist()
    parts = {
        name: add("Slice", points, [end - size], [end], [1])
        for (name, size), end in zip(SIZES.items(), ends, strict=True)
    }
    places = add(
        "Div", np.arange(OWN_BINS, dtype=np.float32) * np.float32(RATE / FFT), add("Unsqueeze", "hertz", [1])
    )
    distances = add("Abs", add("Sub", places, np.arange(1, OWN_HARMONICS + 1, dtype=np.float32)[:, None]))
    nearness = add("Relu", add("Sub", 1.0, distances))
    own = add("MatMul", add("Reshape", parts["own"], [-1, 2, OWN_HARMONICS]), nearness)
    own = add("Pad", own, [0, 0, 0, 0, 0, BINS - OWN_BINS])
    own_gain, own_phase = (add("Gather", own, row, axis=1) for row in range(2))

    gain = add("Gemm", parts["voiced"], filters.spreading("voiced"), own_gain)
    add("Exp", add("Clip", gain, "", filters.LOUDEST), output="voiced")
    both = add("Concat", parts["voiced"], parts["phase"], axis=1)
    add("Gemm", both, filters.phase_spreading(), own_phase, output="phase")
    for name in ("noise", "breath"):
        add(
            "Exp",
            add("MatMul", add("Clip", parts[name], "", filters.LOUDEST), filters.spreading(name)),
            output=name,
        )
    add("MatMul", add("Sigmoid", parts["flutter"]), filters.spreading("flutter"), output="flutter")
    graph.rename({parts[name]: name for name in ("beat", "burst", "shift")})
    graph.outputs = [name for name in SIZES if name != "own"]
