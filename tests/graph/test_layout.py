import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from branchrank.graph import Layout
from branchrank.graph.components import strong_components
from tests.graphs import graph_of_matrix, web_like


def random_sparse(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 300)
    return sp.random_array((count, count), density=min(1, rng.uniform(0, 3) / count), rng=rng)


@pytest.mark.parametrize("seed", range(40))
def test_components_agree_with_scipy(seed):
    matrix = random_sparse(seed)
    of_node, heights, _ = strong_components(graph_of_matrix(matrix).links)
    count, expected = connected_components(matrix, connection="strong")
    assert len(heights) == count == len(set(zip(of_node, expected, strict=True)))
    longest = np.zeros(count, dtype=int)
    for source, target in sorted(zip(*(of_node[nodes] for nodes in matrix.coords), strict=True)):
        assert target <= source
        if target < source:
            longest[source] = max(longest[source], longest[target] + 1)
    assert list(heights) == list(longest)


def test_a_path_of_a_million_nodes_needs_no_recursion():
    layout = graph_of_matrix(sp.eye_array(1_000_000, k=-1)).layout()
    assert np.array_equal(layout.row_of, np.arange(1_000_000)[::-1])


@pytest.mark.parametrize("reverse", [False, True])
def test_layout_holds_the_links_and_no_task_reads_one_beside_it(reverse):
    matrix = web_like(np.random.default_rng(0), 90_000)
    layout = Layout.from_arrays(graph_of_matrix(matrix).layout(reverse).arrays())
    real = layout.sources != layout.rows
    readers = np.repeat(np.arange(layout.rows), np.diff(layout.offsets))[real]
    mirrored, sources = np.divmod(layout.sources[real], layout.rows + 1)
    node_in = np.argsort(layout.row_of)
    held = sp.csr_array((np.ones(len(sources)), (node_in[sources], node_in[readers])), matrix.shape)
    assert (held != (matrix.T if reverse else matrix)).nnz == 0

    task_of = np.searchsorted(layout.groups[layout.tasks], np.arange(layout.rows), side="right") - 1
    stage_of = np.searchsorted(layout.stages, task_of, side="right") - 1
    assert (stage_of[sources] <= stage_of[readers]).all()
    beside = (stage_of[sources] == stage_of[readers]) & (task_of[sources] != task_of[readers])
    assert beside.any()
    assert np.array_equal(beside, mirrored)
    assert layout.split[stage_of[readers[beside]]].all()
