from types import SimpleNamespace

import numpy as np

from branchrank.engine.model.transitions import transitions_of
from branchrank.formats import GraphDocument, read_document
from branchrank.service.cache.lru import LruCache, weigh


def holds(lru, name):
    return lru.get((name, "graph"), lambda: None) is not None


def test_what_is_derived_from_a_graph_counts_against_the_budget():
    edges = [[node, node * 7 % 10_000, 1 + node % 3] for node in range(10_000)]
    old, new = (read_document(GraphDocument(edges=edges)).graph for _ in range(2))
    lru = LruCache(2 * weigh(old, {}) + 1000)
    lru.get(("old", "graph"), lambda: old)
    lru.get(("new", "graph"), lambda: new)
    assert holds(lru, "old")
    assert holds(lru, "new")
    assert transitions_of(new, False).incoming.node_count == 10_000
    lru.keep_only(lambda _: True)
    assert holds(lru, "new")
    assert not holds(lru, "old")


def test_a_shared_array_counts_once():
    array = np.zeros(1000)
    assert weigh(SimpleNamespace(whole=array, parts=[array[:10], {"rest": array[10:]}]), {}) == 8000
