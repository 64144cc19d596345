"""onnxruntime while a voice is being prepared, when memory matters more than speed."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import onnxruntime as ort

from edge_tts.graph.edit import Array, Graph, load_graph, save_graph


class LeanSession:
    def __init__(self, path: Path, save_folded: Path | None = None) -> None:
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        if save_folded:
            options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
            options.optimized_model_filepath = str(save_folded)
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])

    def __call__(self, inputs: Mapping[str, Array]) -> list[Array]:
        wanted = {each.name: inputs[each.name] for each in self._session.get_inputs()}
        return list(self._session.run(None, wanted))


def folded(graph: Graph, scratch: Path) -> Graph:
    """Apply onnxruntime's portable rewrites, such as constant folding, now instead of at every start."""
    with TemporaryDirectory(dir=scratch) as folder:  # the system's temporary folder may be held in RAM
        before, after = Path(folder, "before.onnx"), Path(folder, "after.onnx")
        save_graph(graph, before)
        LeanSession(before, save_folded=after)
        result = load_graph(after)
    used = {node.domain for node in result.nodes}
    result.opsets = {domain: version for domain, version in result.opsets.items() if domain in used}
    return result
