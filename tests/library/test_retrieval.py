"""Arrays in and out, chosen nodes, growing weights and frames, in the library and the client."""

import pickle

import igraph
import numpy as np
import pandas as pd
import polars as pl
import pytest

import branchrank
import branchrank_client
from tests import oracles
from tests.cli.test_cli import run
from tests.graphs import web_like

MATRIX = web_like(np.random.default_rng(0), 4000)
ERRORS = (branchrank.InvalidInput, branchrank_client.InvalidInput)


@pytest.fixture(params=["library", "client"])
def read(request):
    if request.param == "library":
        yield branchrank.read_graph
    else:
        with branchrank_client.Client(
            request.getfixturevalue("embedded").url, trust_env=False
        ) as client:
            yield client.upload


def test_arrays_of_weights_give_arrays_of_scores(read):
    graph, seeds = read(MATRIX), np.random.default_rng(0).random((5, 4000), np.float32) ** 9
    seeds[1, 100:] = 0
    exact = np.array([oracles.power_pagerank(MATRIX, 0.5, row.astype(float)) for row in seeds])
    assert (
        np.abs(graph.query_array(np.asfortranarray(seeds), damping=0.5) - exact).sum(axis=1).max()
        <= 1e-9
    )
    assert graph.query_array(seeds[0], damping=0.5) == pytest.approx(exact[0], abs=1e-9)
    faults = {
        "shape": seeds[0, 1:],
        "NaN at 0": seeds * np.nan,
        "all zeros": 0 * seeds,
        "-1": -np.ones(4000),
    }
    for cause, faulty in faults.items():
        with pytest.raises(ERRORS, match=cause):
            graph.query_array(faulty)


def test_chosen_nodes_are_scored_even_at_zero(read):
    graph, chosen = read(MATRIX), [*range(3000)]
    rows = graph.query([3999], nodes=chosen).items
    assert (sorted(int(row.node) for row in rows), rows[-1].score) == (chosen, 0)
    ranking = graph.pagerank()
    page = ranking.scores(node=chosen, offset=5, limit=7)
    best = sorted(ranking.to_array()[:3000], reverse=True)[5:12]
    assert ([row.score for row in getattr(page, "rows", None) or page.items], page.total) == (
        best,
        3000,
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_give_nodes_and_add_to_weights(read, frame):
    graph = read(frame({"source": [1, 1], "target": [2, 3]}), nodes=[9, 1], directed=False)
    grown = graph.edit(
        increase=frame({"weight": [2.0, 0.5, 1.0], "target": [1, 2, 4], "source": [2, 1, 3]})
    )
    assert grown.nodes() == ["1", "2", "3", "4", "9"]
    assert grown.diffuse(start=[1], steps=1).score(2) == pytest.approx(3.5 / 4.5)


def test_a_graph_pickles_after_a_query():
    graph = branchrank.read_graph(MATRIX)
    answers = graph.query([5]), graph.pagerank().top(3)
    copy = pickle.loads(pickle.dumps(graph))
    assert (copy.query([5]), copy.pagerank().top(3)) == answers


@pytest.mark.parametrize("directed", [True, False])
def test_an_igraph_graph_ranks_as_igraph_does(directed):
    peer = igraph.Graph(5, [(0, 1), (1, 2), (0, 2), (0, 1), (2, 3)], directed=directed)
    peer.es["weight"], peer.vs["name"] = [1, 2, 3, 4, 5], [*"edcba"]
    expected = dict(zip("edcba", peer.pagerank(weights="weight"), strict=True))
    assert branchrank.pagerank(peer).to_dict() == pytest.approx(expected)


def test_the_command_line_takes_arrays(tmp_path):
    np.save(seeds := tmp_path / "seeds.npy", np.ones(8))
    run("query-array", "examples/links.csv", "--seeds", seeds, "-o", tmp_path / "out.npy")
    assert np.load(tmp_path / "out.npy") == pytest.approx(
        branchrank.pagerank("examples/links.csv").to_array()
    )
