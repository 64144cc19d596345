"""The prosody model, emitted from its weights without the masks and the batch that the export carries.

From `input_ids`, `style`, `speed` and each token's `least` duration it gives `durations`, `pitch`, `energy`,
`timbre`, and `text` with a row for each token.
"""

import numpy as np

from edge_tts.families.kokoro.build.blocks import Blocks
from edge_tts.families.kokoro.build.low_rank import Bases
from edge_tts.families.kokoro.build.weights import Layers
from edge_tts.graph.edit import Graph, Port

_ENCODER = "/encoder/"
_BERT = f"{_ENCODER}bert/"
_LAYER = f"{_BERT}encoder/albert_layer_groups.0/albert_layers.0/"
_REPEATS, _HEADS = 12, 12
_HALF_STYLE = 128
_INT64 = 7  # the ONNX type code


def light_prosody(layers: Layers, bases: Bases) -> Graph:
    return _Builder(layers, bases).build()


class _Builder:
    def __init__(self, layers: Layers, bases: Bases) -> None:
        self._layers, self._bases = layers, bases
        self._graph = Graph(
            {
                "input_ids": Port(np.int64, (1, None)),
                "style": Port(shape=(1, None)),
                "speed": Port(shape=(1,)),
                "least": Port(shape=(None,)),
            },
            ["durations", "pitch", "energy", "text", "timbre"],
            opsets={"": 17, "com.microsoft": 1},
        )
        self._add = self._graph.add

    def build(self) -> Graph:
        add = self._add
        add("Slice", "style", [0], [_HALF_STYLE], [1], output="timbre")
        add("Slice", "style", [_HALF_STYLE], [2 * _HALF_STYLE], [1], output="manner")
        add("Squeeze", "input_ids", [0], output="tokens")
        self._text()
        x = self._linear(self._language_model(), f"{_ENCODER}bert_encoder")
        for number in (0, 2, 4):
            x = self._lstm(self._with_manner(x), f"{_ENCODER}predictor/text_encoder/lstms.{number}")
            x = self._styled_norm(x, f"{_ENCODER}predictor/text_encoder/lstms.{number + 1}")
        x = self._with_manner(x)
        frames = self._lstm(add("Gather", x, self._owners(x)), f"{_ENCODER}shared")
        for name, output in (("F0", "pitch"), ("N", "energy")):
            blocks, y = Blocks(self._graph, self._layers, _ENCODER, "manner", self._bases), frames
            for number in range(3):
                y = blocks.append(f"{name}.{number}", [y])
            y = self._layers.conv(f"{_ENCODER}{name}_proj").apply(self._graph, y)
            add("Reshape", y, [1, -1], output=output)
        return self._graph

    def _text(self) -> None:
        path = f"{_ENCODER}text_encoder/"
        x = self._add("Gather", *self._layers.constants(f"{path}embedding/Gather"), "tokens")
        for number in range(3):
            x = self._layers.conv(f"{path}cnn.{number}/cnn.{number}.0").apply(self._graph, x)
            x = self._add("LeakyRelu", self._norm(x, f"{path}cnn.{number}/cnn.{number}.1"), alpha=0.2)
        self._graph.rename({self._lstm(x, f"{path}lstm"): "text"})

    def _language_model(self) -> str:
        """ALBERT: one transformer layer, applied again and again."""
        add, constant = self._add, self._graph.constant
        words, positions, kinds = (
            self._layers.constants(f"{_BERT}embeddings/{name}_embeddings/Gather")[0]
            for name in ("word", "position", "token_type")
        )
        meanings = add("Gather", words + kinds[0], "tokens")
        x = add("Add", meanings, add("Slice", positions, [0], add("Shape", "tokens")))
        x = self._norm(x, f"{_BERT}embeddings/LayerNorm")
        x = self._linear(x, f"{_BERT}encoder/embedding_hidden_mapping_in")

        query, key, value, dense = (
            self._layers.linear(f"{_LAYER}attention/{name}") for name in ("query", "key", "value", "dense")
        )
        others = dense, self._layers.linear(f"{_LAYER}ffn"), self._layers.linear(f"{_LAYER}ffn_output")
        size = len(query[1]) // _HEADS
        query = (query[0] * size**-0.5, query[1] * size**-0.5)
        joined = [np.concatenate(each, axis=-1) for each in zip(query, key, value, strict=True)]
        # Named once, so that the repeats share one copy of the weights.
        reading, mixing, widening, narrowing = ([*map(constant, each)] for each in (joined, *others))
        for _ in range(_REPEATS):
            heads = add("Reshape", add("Gemm", x, *reading), [-1, 3 * _HEADS, size])
            heads = add("Transpose", heads, perm=[1, 0, 2])
            queries, keys, values = (add("Slice", heads, [n * _HEADS], [(n + 1) * _HEADS]) for n in range(3))
            attention = add("Softmax", add("MatMul", queries, add("Transpose", keys, perm=[0, 2, 1])))
            y = add("Transpose", add("MatMul", attention, values), perm=[1, 0, 2])
            y = add("Gemm", add("Reshape", y, [-1, _HEADS * size]), *mixing)
            x = self._norm(add("Add", x, y), f"{_LAYER}attention/LayerNorm")
            y = add("FastGelu", add("Gemm", x, *widening))
            self._graph.nodes[-1].domain = "com.microsoft"
            x = self._norm(add("Add", x, add("Gemm", y, *narrowing)), f"{_LAYER}full_layer_layer_norm")
        return x

    def _owners(self, x: str) -> str:
        """The token that each pair of frames belongs to."""
        add = self._add
        x = self._lstm(x, f"{_ENCODER}predictor/lstm")
        x = add("Sigmoid", self._linear(x, f"{_ENCODER}predictor/duration_proj/linear_layer"))
        x = add("Round", add("Div", add("ReduceSum", x, [1], keepdims=0), "speed"))
        add("Max", x, "least", output="durations")
        ends = add("CumSum", add("Cast", "durations", to=_INT64), 0)
        frames = add("Unsqueeze", add("Range", 0, add("Gather", ends, -1), 1), [1])
        return add("ReduceSum", add("Cast", add("GreaterOrEqual", frames, ends), to=_INT64), [1], keepdims=0)

    def _with_manner(self, x: str) -> str:
        add = self._add
        shape = add("Concat", add("Shape", "tokens"), [_HALF_STYLE], axis=0)
        return add("Concat", x, add("Expand", "manner", shape), axis=1)

    def _styled_norm(self, x: str, layer: str) -> str:
        gain, offset = self._layers.styled(self._graph, "manner", layer)
        return self._add("Add", self._add("Mul", self._norm(x, layer), gain), offset)

    def _lstm(self, x: str, layer: str) -> str:
        add = self._add
        weights, recurrent, bias = self._layers.constants(f"{layer}/LSTM")[:3]
        size = recurrent.shape[2]
        batch = add("Unsqueeze", x, [1])
        y = add("LSTM", batch, weights, recurrent, bias, direction="bidirectional", hidden_size=size)
        return add("Reshape", y, [-1, 2 * size])

    def _linear(self, x: str, layer: str) -> str:
        return self._add("Gemm", x, *self._layers.linear(layer))

    def _norm(self, x: str, layer: str) -> str:
        name = f"{layer}/LayerNormalization"
        epsilon = self._layers.node(name).attributes["epsilon"]
        return self._add("LayerNormalization", x, *self._layers.constants(name), epsilon=epsilon)
