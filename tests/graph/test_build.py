import math
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from branchrank.errors import InvalidInput
from branchrank.graph import Labels, build_graph


def numbered(count):
    return Labels(pl.int_range(count, eager=True))


def entries(graph):
    weights = np.ones(len(graph.targets)) if graph.weights is None else graph.weights
    return list(zip(graph.links.sources(), graph.targets, weights, strict=True))


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("duplicates", ["sum", "once"])
@pytest.mark.parametrize("weighted", [True, False])
def test_repeats_combine_to_the_same_bits_in_any_order(directed, duplicates, weighted):
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(8, size=(2, 200), dtype=np.uint32)
    weights = (
        10 ** rng.uniform(-9, 9, 200) * rng.integers(2, size=200) if weighted else np.ones(200)
    )
    gathered = defaultdict(list)
    for source, target, weight in zip(sources, targets, weights, strict=True):
        for link in {(source, target)} if directed else {(source, target), (target, source)}:
            gathered[link] += [weight] if weight else []
    combine = math.fsum if duplicates == "sum" else max
    expected = sorted((*link, combine(found)) for link, found in gathered.items() if found)

    def build(order):
        links = sources[order], targets[order], weights[order] if weighted else None
        return entries(build_graph(numbered(9), *links, directed=directed, duplicates=duplicates))

    assert np.array(build(np.arange(200))) == pytest.approx(np.array(expected), rel=1e-15)
    assert build(rng.permutation(200)) == build(np.lexsort((targets, sources)))


def test_links_that_are_in_order_already_skip_nodes_without_links():
    graph = build_graph(numbered(5), np.uint32([1, 1, 3]), np.uint32([0, 4, 3]), np.ones(3))
    assert (graph.offsets.tolist(), graph.weights) == ([0, 0, 2, 2, 3, 3], None)


@pytest.mark.parametrize("row_count", [3, 5000, 1 << 19])
@pytest.mark.parametrize("grouped", [True, False])
def test_weights_follow_their_links_in_rows_of_any_length(row_count, grouped):
    count, rng = 1 << 19, np.random.default_rng(0)
    sources, targets = rng.integers([[row_count], [count]], size=(2, 300_001), dtype=np.uint32)
    sources, weights = np.sort(sources) if grouped else sources, 1.0 + rng.permutation(300_001)
    graph = build_graph(numbered(count), sources, targets, weights)
    expected = csr_array((weights, (sources, targets)), shape=(count, count))
    assert np.array_equal(graph.offsets, expected.indptr)
    assert np.array_equal(graph.targets, expected.indices)
    assert np.array_equal(graph.weights, expected.data)


def test_a_sum_that_overflows_is_refused():
    with pytest.raises(InvalidInput, match="'0' → '1'"):
        build_graph(numbered(2), np.uint32([0, 0]), np.uint32([1, 1]), np.array([1e308, 1e308]))
