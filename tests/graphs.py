"""Small graphs for tests."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from branchrank.graph import Labels, build_graph, encode_labels


def graph_of(edges, nodes=(), **options):
    """From (source, target[, weight]) rows, or from text such as "ab bc" for a→b, b→c."""
    edges = edges.split() if isinstance(edges, str) else list(edges)
    columns = [[edge[0] for edge in edges], [edge[1] for edge in edges], nodes]
    text = [pl.Series([str(label) for label in column], dtype=pl.String) for column in columns]
    labels, (sources, targets, _) = encode_labels(*text)
    weights = np.array([edge[2] if len(edge) > 2 else 1 for edge in edges], dtype=np.float64)
    return build_graph(labels, sources, targets, weights, **options)


def graph_of_matrix(matrix):
    """From a dense or sparse matrix. Node i has the label i."""
    entries = sp.coo_array(matrix)
    sources, targets = (index.astype(np.uint32) for index in entries.coords)
    labels = Labels(pl.Series(np.arange(entries.shape[0])))
    return build_graph(labels, sources, targets, entries.data.astype(np.float64))


def random_weights(rng, count, orders=0, density=None):
    """A dense matrix of link weights that span `orders` orders of magnitude."""
    present = rng.random((count, count)) < (density or rng.uniform(0.1, 0.6))
    return present * 10.0 ** rng.uniform(-orders / 2, orders / 2, (count, count))


def web_like(rng, count, degree=8):
    """A sparse matrix with near and far links, hubs, self-loops, dangling nodes and small sites."""
    sources = rng.integers(count, size=count * degree)
    sources = sources[sources % 7 > 0]
    near = np.clip(sources + rng.integers(-20, 21, len(sources)), 0, count - 1)
    far = (count * rng.random(len(sources)) ** 4).astype(np.int64)
    targets = np.where(rng.random(len(sources)) < 0.8, near, far)
    # The last third is sites of 50 pages that link only among themselves.
    inside = sources // 50 * 50 + rng.integers(50, size=len(sources))
    targets = np.where(sources > count * 2 // 3, np.minimum(inside, count - 1), targets)
    matrix = sp.csr_array((np.ones(len(sources)), (sources, targets)), shape=(count, count))
    return (matrix > 0).astype(np.float64)
