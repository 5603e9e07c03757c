"""The other rankings, chains, arrays and the NetworkX backend, each beside its peers.

python -m benchmarks.kinds [PART...]

Everybody has the graph in its own form already, except on the backend's first call.
"""

import sys
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkx as nx
import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import bicgstab, spsolve, svds

import branchrank
import branchrank_client
from benchmarks.inputs import GRAPHS, followers
from benchmarks.timing import best_of, limited
from tests.graphs import graph_of_matrix, grid_walk, line_walk, random_chain
from tests.needs import SHARED_DATA
from tests.servers import Server


def show(title, ours, **peers):
    times = ", ".join(f"{name} {seconds / ours:.1f}×" for name, seconds in peers.items() if seconds)
    print(f"{title}: {1000 * ours:,.1f} ms. Ahead of {times}", flush=True)


def loaded(name):
    sources, targets, _ = GRAPHS[name]()
    count = max(sources.max(), targets.max()) + 1
    ends = sources.astype(np.int32), targets.astype(np.int32)
    matrix = sp.csr_array((np.ones(len(sources)), ends), shape=(count, count))
    peer = igraph.Graph(count, np.column_stack(ends), directed=True)
    return branchrank.Graph(graph_of_matrix(matrix), None), matrix, peer


def in_networkit(matrix):
    import networkit

    ends = tuple(end.astype(np.int64) for end in matrix.nonzero())
    return networkit, networkit.GraphFromCoo(ends, matrix.shape[0], directed=True)


def scipy_katz(pull, attenuation):
    scores, change = np.ones(pull.shape[0]), np.inf
    while change > 1e-9 * scores.sum():
        following = 1 + attenuation * (pull @ scores)
        scores, change = following, np.abs(following - scores).sum()
    return scores / scores.sum()


def hits_and_katz(name):
    graph, matrix, peer = loaded(name)
    ours, ranking = best_of(graph.hits, 15)
    theirs, authorities = best_of(lambda: np.abs(svds(matrix, 1, tol=1e-5, rng=0)[2][0]), 15)
    assert np.abs(ranking.to_array() - authorities / authorities.sum()).sum() < 1e-6
    show(f"HITS, {name}", ours, SciPy=theirs, igraph=best_of(peer.authority_score, 2)[0])
    attenuation, pull = graph.katz().result.attenuation, matrix.T.tocsr()
    ours, ranking = best_of(lambda: graph.katz(attenuation=attenuation), 15)
    theirs, scores = best_of(lambda: scipy_katz(pull, attenuation), 15)
    assert np.abs(ranking.to_array() - scores).sum() < 1e-7
    networkit, copy = in_networkit(matrix)
    other, found = best_of(
        lambda: networkit.centrality.KatzCentrality(copy, attenuation, 0, 1e-9).run().scores(), 3
    )
    longer = scores * ranking.result.progeny * len(scores) - 1  # it leaves out the empty walk
    assert np.abs(longer / longer.sum() - np.divide(found, sum(found))).sum() < 1e-5
    show(f"Katz, {name}", ours, SciPy=theirs, NetworKit=other)


def centralities():
    for name in ("cit-HepTh", "rust-docs", "cnr-2000", "followers-500k"):
        hits_and_katz(name)


def harmonic():
    for name in ("cit-HepTh", "rust-docs"):
        exact_harmonic(name)


def exact_harmonic(name):
    graph, matrix, peer = loaded(name)
    ours, ranking = best_of(graph.harmonic, 2)
    theirs, exact = best_of(lambda: peer.harmonic_centrality(mode="in", normalized=False), 1)
    assert np.allclose(ranking.to_array(), exact)
    peers = {"igraph": theirs}
    if name == "cit-HepTh":  # elsewhere it takes minutes
        networkit, copy = in_networkit(matrix)
        peers["NetworKit"] = best_of(networkit.centrality.HarmonicCloseness(copy, False).run, 1)[0]
    show(f"Harmonic, {name}", ours, **peers)


def bvgraph():
    files = [SHARED_DATA / "formats" / f"cnr-2000.{end}" for end in ("graph", "properties")]
    ours, graph = best_of(lambda: branchrank.read_graph(files))
    with TemporaryDirectory() as folder:
        ends = np.column_stack([graph._core.links.sources(), graph._core.targets])
        np.savetxt(listed := Path(folder, "links.tsv"), ends, "%d", "\t")
        show("BVGraph, cnr-2000", ours, list=best_of(lambda: branchrank.read_graph(listed))[0])


def scipy_steps(chain):
    """The time of the quickest solver that gets the steps to state 0 right, from the weights."""
    ones = np.ones(chain.shape[0] - 1)

    def system():
        moves = sp.diags_array(1 / chain.sum(axis=1)) @ chain
        return (sp.eye_array(moves.shape[0]) - moves).tocsr()[1:, 1:]

    return (
        limited(4, lambda: bicgstab(system(), ones, rtol=1e-10, maxiter=3000)[0]),
        limited(4, lambda: spsolve(system().tocsc(), ones)),
    )


def hitting():
    rng = np.random.default_rng(0)
    chains = {
        "random": random_chain(rng, 100_000),
        "grid": grid_walk(rng, 316, True),
        "line": line_walk(100_000),
    }
    for name, chain in chains.items():
        graph = branchrank.Graph(graph_of_matrix(chain), None)
        ours, ranking = best_of(lambda graph=graph: graph.hitting(targets=[0]), 3)
        exact = ranking.vector("steps").to_array()[1:]
        right = [
            seconds
            for seconds, found in scipy_steps(chain)
            if seconds and np.allclose(found, exact, 1e-6)
        ]
        show(f"Hitting, {name}", ours, SciPy=min(right, default=None))


def arrays():
    rng, (sources, targets, _) = np.random.default_rng(0), followers(100_000, degree=10)
    is_kept, count = sources < targets, max(sources.max(), targets.max()) + 1
    ends = sources[is_kept], targets[is_kept]
    weights, seeds = rng.lognormal(0, 1, len(ends[0])), rng.random(count)
    matrix = sp.coo_array((weights, ends), shape=(count, count))
    peer = igraph.Graph(count, np.column_stack(ends), edge_attrs={"weight": weights.tolist()})
    theirs, exact = best_of(
        lambda: peer.personalized_pagerank(damping=0.5, reset=seeds, weights="weight")
    )
    with TemporaryDirectory() as folder, Server(folder) as server:
        client = branchrank_client.Client(server.url, trust_env=False)
        for name, read in (("library", branchrank.read_graph), ("client", client.upload)):
            graph = read(matrix, directed=False)
            ours, scores = best_of(lambda graph=graph: graph.query_array(seeds, damping=0.5), 20)
            assert np.abs(scores - exact).sum() < 1e-8
            show(f"Arrays, {name}", ours, igraph=theirs)
            rough = partial(graph.query_array, seeds, damping=0.5, tolerance=1e-4)
            show(f"Arrays to 1e-4, {name}", best_of(rough, 20)[0], igraph=theirs)


def backend():
    warnings.simplefilter("ignore")
    graph = nx.DiGraph(
        zip(*(end.tolist() for end in followers(100_000, degree=10)[:2]), strict=True)
    )
    theirs, _ = best_of(lambda: nx.pagerank(graph), 2)

    def first():
        graph.__networkx_cache__.clear()
        return nx.pagerank(graph, backend="branchrank")

    show("nx.pagerank, first call", best_of(first, 3)[0], NetworkX=theirs)
    show(
        "nx.pagerank, again",
        best_of(lambda: nx.pagerank(graph, backend="branchrank"))[0],
        NetworkX=theirs,
    )


PARTS = (centralities, harmonic, bvgraph, hitting, arrays, backend)

if __name__ == "__main__":
    for part in PARTS:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
