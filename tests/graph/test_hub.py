"""Components that are found around a hub, against SciPy's."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from branchrank.graph import components
from tests.graphs import graph_of_matrix


@pytest.mark.parametrize("seed", range(40))
def test_components_are_exact_and_in_order(seed, monkeypatch):
    monkeypatch.setattr(components, "LARGE_LINKS", 1)
    monkeypatch.setattr(components, "_SCANNED_PASSES", [0.1, 99, 99][seed % 3])
    rng, count = np.random.default_rng(seed), 200
    matrix = sp.random_array((count, count), density=rng.choice([1, 1.5, 3, 9]) / count, rng=rng)
    matrix = sp.csr_array(sp.triu(matrix, 1) if seed % 8 == 0 else matrix)
    of_node, heights, order = components.strong_components(graph_of_matrix(matrix).links)
    found, expected = connected_components(matrix, connection="strong")
    assert len({*zip(of_node, expected, strict=True)}) == found == len(heights)
    sources, targets = matrix.nonzero()
    across = expected[sources] != expected[targets]
    left, entered = of_node[sources[across]], of_node[targets[across]]
    assert (heights[left] > heights[entered]).all()
    assert (left > entered).all()
    assert {*np.flatnonzero(heights)} == {*left}
    assert sorted(order) == list(range(count))
    place = np.argsort(order)
    assert (place[sources[across]] < place[targets[across]]).all()
