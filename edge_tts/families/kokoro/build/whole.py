"""The published graph, which also shows its durations and energy curve where they can be found."""

from pathlib import Path
from typing import Any

import onnx

_INLINE_BYTES = 4096


def build(source: Path, target: Path, options: dict[str, Any]) -> None:
    # Edited as protobuf, because an unknown export may hold control flow or anything else.
    model = onnx.load(source)
    graph = model.graph
    del graph.output[1:]
    _take_float_speed(graph)
    durations, energy = _durations(graph), _energy(graph)
    if durations is not None and energy is not None:
        _take_least_durations(graph, durations)
    for name, tensor in (("durations", durations), ("energy", energy)):
        if tensor is not None:
            shown = f"shown_{name}"
            graph.node.append(onnx.helper.make_node("Cast", [tensor], [shown], to=onnx.TensorProto.FLOAT))
            graph.output.append(onnx.ValueInfoProto(name=shown))
    onnx.save(
        model,
        target / "whole.onnx",
        save_as_external_data=True,
        location="whole.onnx.weights",
        size_threshold=_INLINE_BYTES,
    )


def _take_float_speed(graph: onnx.GraphProto) -> None:
    """Some exports take a whole number and only convert it, so they can be given any speed."""
    readers = {node.op_type for node in graph.node if "speed" in node.input}
    for port in graph.input:
        if port.name == "speed" and readers == {"Cast"}:
            port.type.tensor_type.elem_type = onnx.TensorProto.FLOAT


def _take_least_durations(graph: onnx.GraphProto, durations: str) -> None:
    """A further input, `least`, takes the place of the 1 that no duration may fall below."""
    clip = next(node for node in graph.node if durations in node.output)
    clip.CopyFrom(onnx.helper.make_node("Max", [clip.input[0], "least"], [durations], clip.name))
    graph.input.append(onnx.helper.make_tensor_value_info("least", onnx.TensorProto.FLOAT, [None]))


def _durations(graph: onnx.GraphProto) -> str | None:
    """Durations are the one thing that Kokoro rounds and then keeps above zero."""
    rounded = {node.output[0] for node in graph.node if node.op_type == "Round"}
    found = [node.output[0] for node in graph.node if node.op_type == "Clip" and node.input[0] in rounded]
    return found[0] if len(found) == 1 else None


def _energy(graph: onnx.GraphProto) -> str | None:
    found = [node.output[0] for node in graph.node if node.op_type == "Conv" and "/N_proj/" in node.output[0]]
    return found[0] if len(found) == 1 else None
