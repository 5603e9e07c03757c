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


def grid_walk(rng, side, symmetric=False):
    """Links both ways between the neighbours of a square grid, with uneven weights."""
    nodes = np.arange(side * side).reshape(side, side)
    here = np.concatenate([nodes[:, :-1].ravel(), nodes[:-1].ravel()])
    there = np.concatenate([nodes[:, 1:].ravel(), nodes[1:].ravel()])
    forth, back = rng.uniform(0.5, 2, (2, len(here)))
    weights = np.concatenate([forth, forth if symmetric else back])
    return sp.csr_array((weights, (np.concatenate([here, there]), np.concatenate([there, here]))))


def random_chain(rng, count, degree=5):
    """An irreducible directed chain: a cycle through all states, and random links."""
    cycle = rng.permutation(count)
    sources = np.tile(cycle, degree)
    targets = np.concatenate([np.roll(cycle, 1), rng.integers(count, size=count * (degree - 1))])
    return sp.csr_array((rng.uniform(0.1, 1, len(sources)), (sources, targets)))


def line_walk(count, up=1 / 3, down=2 / 3):
    """A birth-and-death chain that stays put at its ends."""
    staying = np.zeros(count)
    staying[0], staying[-1] = down, up
    diagonals = [np.full(count - 1, down), staying, np.full(count - 1, up)]
    return sp.diags_array(diagonals, offsets=[-1, 0, 1]).tocsr()


def by_label(weights):
    """A vector as a request gives it, for a graph made by `graph_of_matrix`."""
    return {str(node): float(weight) for node, weight in enumerate(weights)}


def with_menus(matrix, site=500, menu=12):
    """`matrix`, where most pages of each site also link to the site's first pages."""
    pages = np.flatnonzero(np.arange(matrix.shape[0]) % 7).repeat(menu)
    entries = pages // site * site + np.arange(len(pages)) % menu
    menus = sp.csr_array((np.ones(len(pages)), (pages, entries)), shape=matrix.shape)
    return (matrix + menus > 0).astype(np.float64)
