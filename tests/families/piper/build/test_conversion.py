import pytest

from edge_tts.families.piper.build.conversion import time_major
from edge_tts.graph.edit import Graph, Port, UnsupportedGraphError
from tests.graph.test_streaming import CHANNELS, normal


@pytest.mark.parametrize(
    "add_node",
    [
        lambda graph: graph.add("ReduceMean", "x", axes=[2]),
        lambda graph: graph.add("Slice", "x", [1], [9], [2]),
        lambda graph: graph.add("Concat", "x", "x", axis=2),
        lambda graph: graph.add("Add", "x", normal(9)),
        lambda graph: graph.add("Conv", "x", normal(CHANNELS, CHANNELS, 3)),
    ],
)
def test_what_depends_on_the_position_or_the_whole_is_refused(add_node):
    graph = Graph({"x": Port(shape=(1, CHANNELS, None))})
    graph.outputs = [add_node(graph)]
    with pytest.raises(UnsupportedGraphError):
        time_major(graph)
