"""Runs the published weights on a case and shows what happens inside."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime as ort

from edge_tts.families.kokoro.build.dft_conv import in_transform_domain
from edge_tts.families.kokoro.build.front import PITCH, decoder_graph, prosody_graph
from edge_tts.families.kokoro.build.generator import measuring_generator, transform_tiles
from edge_tts.families.kokoro.build.weights import GENERATOR, Layers
from edge_tts.families.kokoro.inputs import model_inputs
from edge_tts.families.kokoro.source import Source, SourceWeights
from edge_tts.graph.edit import Array, Graph, Port, load_graph, to_model
from edge_tts.graph.lowering import lower
from fitting.cases import Case

Tensors = dict[str, Array]


class Reference:
    def __init__(self, model: Path, threads: int) -> None:
        published = load_graph(model)
        self._threads = threads
        self.layers = Layers(published)
        self.source_weights = self._source_weights(published)
        generator = self.layers.generator()
        self._prosody = self.session(prosody_graph(published, generator))
        self._decoder = self.session(decoder_graph(published))
        measuring = in_transform_domain(measuring_generator(generator), transform_tiles(generator))
        for name in ("means", "variances"):
            parts = (f"{unit.name}.{name}" for unit in generator.units)
            measuring.outputs.append(measuring.add("Concat", *parts, axis=1, output=name))
        self._generator = self.session(lower(measuring))

    def run(self, case: Case) -> Tensors:
        """Every input and output of the three graphs, by name."""
        return self.generate(self.features(case))

    def features(self, case: Case) -> Tensors:
        """All that the generator reads."""
        known = self.prosody(model_inputs(case.symbols, case.voice, case.speed)[1])
        return self.with_source(known | run_session(self._decoder, known))

    def generate(self, known: Tensors) -> Tensors:
        return known | run_session(self._generator, known)

    def prosody(self, known: Tensors) -> Tensors:
        return known | run_session(self._prosody, known)

    def with_source(self, known: Tensors) -> Tensors:
        frames = len(known["features"])
        source = Source(self.source_weights, known["pitch"][0]).frames(0, frames)
        return known | {"source": source, "shares": np.full((1, frames), 1 / frames)}

    def session(self, graph: Graph) -> ort.InferenceSession:
        return open_session(graph, self._threads)

    def _source_weights(self, published: Graph) -> SourceWeights:
        producers, constants = published.producers(), published.constants
        harmonics = constants[producers[f"{GENERATOR}m_source/l_linear/MatMul_output_0"].inputs[1]]
        bias = constants[producers[f"{GENERATOR}m_source/l_linear/Add_output_0"].inputs[0]]

        stft = producers[f"{GENERATOR}STFT_output_0"]
        analysis = self.session(published.cut({stft.inputs[0]: Port()}, [stft.output]))
        impulses = np.eye(len(constants[stft.inputs[2]]), dtype=np.float32)
        responses = np.array([analysis.run(None, {stft.inputs[0]: each[None]})[0][0, 0] for each in impulses])
        basis = responses.transpose(2, 1, 0).reshape(-1, len(impulses))

        spectrum = self.session(published.cut({PITCH: Port()}, [f"{GENERATOR}Concat_3_output_0"]))
        resting = spectrum.run(None, {PITCH: np.zeros((1, 4), np.float32)})[0][0, :, 0]
        return SourceWeights(harmonics.ravel(), bias, basis, resting)


def open_session(graph: Graph, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return ort.InferenceSession(to_model(graph).SerializeToString(), options)


def run_session(session: ort.InferenceSession, known: Mapping[str, Array]) -> Tensors:
    results = session.run(None, {each.name: known[each.name] for each in session.get_inputs()})
    return {each.name: result for each, result in zip(session.get_outputs(), results, strict=True)}
