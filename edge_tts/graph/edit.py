"""An ONNX graph as plain Python, to cut, rewrite and build."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from edge_tts.graph.mapped import map_model

Array = NDArray[Any]
Constant = Array | Sequence[int] | float

FAR = 2**31  # as the bound of a Slice: to the end
_INLINE_BYTES = 4096  # shape inference needs small constants inside the graph file
_PAGE_BYTES = 4096
_serial = count()


class UnsupportedGraphError(Exception):
    """The graph lacks the structure that a rewrite relies on."""


@dataclass(eq=False)
class Node:
    op: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any] = field(default_factory=dict)
    domain: str = ""

    @property
    def output(self) -> str:
        return self.outputs[0]

    def copy(self) -> "Node":
        return Node(self.op, [*self.inputs], [*self.outputs], {**self.attributes}, self.domain)


@dataclass(frozen=True)
class Port:
    """The type of a graph's input. None stands for a size that varies."""

    dtype: type = np.float32
    shape: tuple[int | None, ...] | None = None


@dataclass
class Graph:
    """Nodes stay in an order in which they can run. Constant nodes are held among `constants`."""

    inputs: dict[str, Port] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    constants: dict[str, Array] = field(default_factory=dict)
    opsets: dict[str, int] = field(default_factory=lambda: {"": 17})

    def constant(self, value: Constant) -> str:
        """Add one and return its name. Python's integers and lists become int64, and its floats float32."""
        if isinstance(value, int | float | list | tuple):
            value = np.array(value, np.float32 if isinstance(value, float) else np.int64)
        name = f"constant~{next(_serial)}"
        self.constants[name] = np.asarray(value)
        return name

    def add(self, op: str, *inputs: str | Constant, output: str = "", **attributes: Any) -> str:
        """Append a node and return its output's name. An input that is no name becomes a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or f"{op}~{next(_serial)}"
        self.nodes.append(Node(op, names, [output], attributes))
        return output

    def parameters(self, node: Node) -> list[Array]:
        """The constants that follow a node's first input, such as its weights and its bias."""
        return [self.constants[name] for name in node.inputs[1:] if name]

    def producers(self) -> dict[str, Node]:
        return {name: node for node in self.nodes for name in node.outputs}

    def consumers(self) -> defaultdict[str, list[Node]]:
        readers = defaultdict(list)
        for node in self.nodes:
            for name in dict.fromkeys(node.inputs):
                readers[name].append(node)
        return readers

    def descendants(self, names: Iterable[str]) -> set[str]:
        """`names`, and every tensor that is computed from one of them."""
        reached = set(names)
        for node in self.nodes:
            if not reached.isdisjoint(node.inputs):
                reached.update(node.outputs)
        return reached

    def cut(self, inputs: Mapping[str, Port], outputs: Sequence[str]) -> "Graph":
        """The part that computes `outputs` from `inputs`; this graph's own inputs are kept where needed."""
        needed = set(outputs)
        kept = []
        for node in reversed(self.nodes):
            if any(name in needed and name not in inputs for name in node.outputs):
                needed.update(node.inputs)
                kept.append(node.copy())
        return Graph(
            {name: port for name, port in {**self.inputs, **inputs}.items() if name in needed},
            list(outputs),
            kept[::-1],
            {name: value for name, value in self.constants.items() if name in needed and name not in inputs},
            dict(self.opsets),
        )

    def pruned(self) -> "Graph":
        """Without whatever the outputs do not need."""
        return self.cut({}, self.outputs)

    def emptied(self) -> "Graph":
        """The same inputs, outputs and constants and no nodes: a rewrite appends the ones that it wants."""
        return Graph(dict(self.inputs), list(self.outputs), [], dict(self.constants), dict(self.opsets))

    def rewritten(self, chosen: Callable[[Node], bool], append: Callable[["Graph", Node], object]) -> "Graph":
        """With what `append` adds to the new graph in the place of each chosen node."""
        result = self.emptied()
        for node in self.nodes:
            if chosen(node):
                append(result, node)
            else:
                result.nodes.append(node)
        return result.pruned()

    def rename(self, names: Mapping[str, str]) -> None:
        """Rename tensors wherever they occur."""
        for node in self.nodes:
            node.inputs = [names.get(name, name) for name in node.inputs]
            node.outputs = [names.get(name, name) for name in node.outputs]
        self.inputs = {names.get(name, name): port for name, port in self.inputs.items()}
        self.outputs = [names.get(name, name) for name in self.outputs]
        self.constants = {names.get(name, name): value for name, value in self.constants.items()}


def load_graph(path: Path) -> Graph:
    """Its weights are read-only views of the file."""
    model, weights = map_model(path)
    graph = Graph(constants=weights, opsets={each.domain: each.version for each in model.opset_import})
    graph.outputs = [each.name for each in model.graph.output]
    for each in model.graph.input:
        if each.name not in graph.constants:
            kind = each.type.tensor_type
            shape = (
                tuple(size.dim_value or None for size in kind.shape.dim) if kind.HasField("shape") else None
            )
            graph.inputs[each.name] = Port(helper.tensor_dtype_to_np_dtype(kind.elem_type).type, shape)
    for node in model.graph.node:
        attributes = {each.name: _attribute_value(each) for each in node.attribute}
        if node.op_type == "Constant" and "value" in attributes:
            graph.constants[node.output[0]] = attributes["value"]
        else:
            graph.nodes.append(Node(node.op_type, [*node.input], [*node.output], attributes, node.domain))
    return graph


def _attribute_value(attribute: onnx.AttributeProto) -> Any:
    # Copies, because any reference into the parsed file would keep all of it in memory.
    if attribute.type == onnx.AttributeProto.TENSOR:
        return numpy_helper.to_array(attribute.t)
    if attribute.type == onnx.AttributeProto.GRAPH:
        raise UnsupportedGraphError("it has control flow")
    return helper.get_attribute_value(attribute)


def save_graph(graph: Graph, path: Path) -> None:
    """Write `path`, with the weights beside it in PATH.weights, which onnxruntime maps instead of parsing."""
    with path.with_name(f"{path.name}.weights").open("wb") as weights:
        path.write_bytes(to_model(graph, weights).SerializeToString())


def to_model(graph: Graph, weights: BinaryIO | None = None) -> onnx.ModelProto:
    """Without a file to write its `weights` to, the model holds them itself."""
    tensors = [_tensor(name, value, weights) for name, value in graph.constants.items()]
    nodes = [_node(each) for each in graph.nodes]
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(port.dtype)), port.shape)
        for name, port in graph.inputs.items()
    ]
    outputs = [onnx.ValueInfoProto(name=name) for name in graph.outputs]
    return helper.make_model(
        helper.make_graph(nodes, "graph", inputs, outputs, tensors),
        ir_version=8,
        opset_imports=[helper.make_opsetid(domain, version) for domain, version in graph.opsets.items()],
    )


def _tensor(name: str, value: Array, file: BinaryIO | None) -> onnx.TensorProto:
    if file is None or value.nbytes < _INLINE_BYTES:
        return numpy_helper.from_array(value, name)
    file.write(bytes(-file.tell() % _PAGE_BYTES))
    tensor = onnx.TensorProto(name=name, dims=value.shape, data_location=onnx.TensorProto.EXTERNAL)
    tensor.data_type = helper.np_dtype_to_tensor_dtype(value.dtype)
    place = {"location": Path(file.name).name, "offset": file.tell(), "length": value.nbytes}
    for key, setting in place.items():
        tensor.external_data.add(key=key, value=str(setting))
    file.write(np.ascontiguousarray(value).data)
    return tensor


def _node(node: Node) -> onnx.NodeProto:
    attributes: dict[str, Any] = {
        key: numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value
        for key, value in node.attributes.items()
    }
    return helper.make_node(node.op, node.inputs, node.outputs, node.output, domain=node.domain, **attributes)
