"""Each contender prepares a graph from arrays, and returns its solver: damping → scores."""

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, bicgstab

ERROR = 1e-9


def last_change(damping):
    """A power iteration that moved less than this is within ERROR of the answer."""
    return ERROR * (1 - damping) / damping


def branchrank(count, sources, targets, weights, seeds):
    from branchrank import engine
    from branchrank.engine.kinds.pagerank import PageRankRequest
    from branchrank.graph import Labels, build_graph

    graph = build_graph(Labels(pl.Series(np.arange(count))), sources, targets, weights)
    seeds = None if seeds is None else seeds.tolist()
    return lambda damping: engine.solve(
        graph, PageRankRequest(damping=damping, personalization=seeds, tolerance=ERROR)
    ).vectors[0]


def igraph(count, sources, targets, weights, seeds):
    """PRPACK, which has no tolerance to set."""
    import igraph

    graph = igraph.Graph(count, np.column_stack([sources, targets]), directed=True)
    options = {
        "weights": None if weights is None else weights.tolist(),
        "reset_vertices": None if seeds is None else seeds.tolist(),
    }
    return lambda damping: graph.personalized_pagerank(damping=damping, **options)


def networkit(count, sources, targets, weights, seeds):
    import networkit as nk

    if seeds is not None:
        return None
    ends = (sources.astype(np.int64), targets.astype(np.int64))
    links = ends if weights is None else (weights, ends)
    graph = nk.GraphFromCoo(links, count, weighted=weights is not None, directed=True)

    def solve(damping):
        sinks = nk.centrality.SinkHandling.DistributeSinks
        ranker = nk.centrality.PageRank(graph, damping, last_change(damping), False, sinks)
        ranker.norm = nk.centrality.Norm.L1_NORM
        return ranker.run().scores()

    return solve


def scipy_loop(count, sources, targets, weights, seeds):
    pull, restart = transitions(count, sources, targets, weights), restart_at(count, seeds)

    def solve(damping):
        scores, change = restart, 1.0
        while change > last_change(damping):
            following = damping * (pull @ scores)
            following += (1 - following.sum()) * restart
            scores, change = following, np.abs(following - scores).sum()
        return scores

    return solve


def reference(count, sources, targets, weights, seeds):
    """The independent answer: a Krylov solve, accepted only if its residual proves it."""
    pull, restart = transitions(count, sources, targets, weights), restart_at(count, seeds)

    def solve(damping):
        system = LinearOperator(pull.shape, lambda x: x - damping * (pull @ x), dtype=float)
        x = np.random.default_rng(0).random(count) / count  # BiCGSTAB breaks down on a flat start
        for _ in range(20):
            residual = restart - system @ x
            if 2 * np.abs(residual).sum() <= ERROR / 10 * (1 - damping) * x.sum():
                return x / x.sum()
            size = np.abs(residual).max()
            x += size * bicgstab(system, residual / size, rtol=1e-7, maxiter=200)[0]
        raise ArithmeticError("the reference solve did not converge")

    return solve


def transitions(count, sources, targets, weights):
    """Pᵀ, without the rows of dangling nodes."""
    weights = np.ones(len(sources)) if weights is None else weights
    shares = weights / np.bincount(sources, weights, count)[sources]
    ends = (targets.astype(np.int32), sources.astype(np.int32))
    return sp.csr_array((shares, ends), shape=(count, count))


def restart_at(count, seeds):
    return (
        np.full(count, 1 / count) if seeds is None else np.bincount(seeds, None, count) / len(seeds)
    )


PEERS = (igraph, scipy_loop, networkit)
