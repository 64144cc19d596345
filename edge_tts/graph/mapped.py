"""Opens an ONNX file without reading its weights: `onnx.load` would hold them twice, too much for a board."""

import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_GRAPH = onnx.ModelProto.GRAPH_FIELD_NUMBER
_INITIALIZER = onnx.GraphProto.INITIALIZER_FIELD_NUMBER
_RAW_DATA = onnx.TensorProto.RAW_DATA_FIELD_NUMBER
_VARINT, _SIZED = 0, 2  # protobuf's wire types
_FIXED_BYTES = {1: 8, 5: 4}


def map_model(path: Path) -> tuple[onnx.ModelProto, dict[str, NDArray[Any]]]:
    """The model without its initializers, and those by name, as views of the mapped file."""
    with path.open("rb") as file:
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    graphs, rest = _split(whole, _GRAPH)
    model, weights = onnx.ModelProto.FromString(rest), {}
    for graph in graphs:
        initializers, rest = _split(graph, _INITIALIZER)
        model.graph.MergeFromString(rest)
        for initializer in initializers:
            data, rest = _split(initializer, _RAW_DATA)
            tensor = onnx.TensorProto.FromString(rest)
            if data:
                dtype = helper.tensor_dtype_to_np_dtype(tensor.data_type)
                weights[tensor.name] = np.frombuffer(data[0], dtype).reshape(tensor.dims)
            else:
                weights[tensor.name] = numpy_helper.to_array(tensor, str(path.parent))
    return model, weights


def _split(message: memoryview, number: int) -> tuple[list[memoryview], bytes]:
    """The contents of each field `number`, and the message without them."""
    found, rest = [], bytearray()
    for field, start, content, end in _fields(message):
        if field == number:
            found.append(message[content:end])
        else:
            rest += message[start:end]
    return found, bytes(rest)


def _fields(message: memoryview) -> Iterator[tuple[int, int, int, int]]:
    """Each field's number, and where it starts, its content starts, and it ends."""
    start = 0
    while start < len(message):
        tag, content = _varint(message, start)
        if tag & 7 == _VARINT:
            end = _varint(message, content)[1]
        elif tag & 7 == _SIZED:
            size, content = _varint(message, content)
            end = content + size
        else:
            end = content + _FIXED_BYTES.get(tag & 7, len(message))
        if end > len(message):
            raise ValueError("it is not a whole ONNX file")
        yield tag >> 3, start, content, end
        start = end


def _varint(message: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for place, byte in enumerate(message[start : start + 10]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, start + place + 1
    raise ValueError("it is not a whole ONNX file")
