"""The claims of docs/migrating.md, against the real libraries and Neo4j's published values."""

import io
import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import branchrank
from tests import samples
from tests.needs import shared_path

REPEATS = [(0, 1), (0, 1), (0, 2), (1, 0), (2, 0)]


def only_with(options, theirs, data, **shared):
    """Branchrank gives `theirs` with these options, and something else without."""
    theirs = [theirs[node] for node in range(len(theirs))]
    assert list(branchrank.pagerank(data, **shared, **options).to_array()) == pytest.approx(theirs)
    assert list(branchrank.pagerank(data, **shared).to_array()) != pytest.approx(theirs)


def test_both_libraries_converge_to_the_same_vector():
    graph = nx.MultiDiGraph([*REPEATS, (2, 2), (2, 3)])
    ours = list(branchrank.pagerank(graph, personalization={1: 1, 3: 2}).to_array())
    assert ours == pytest.approx([*samples.pagerank(graph, personalization={1: 1, 3: 2}).values()])
    assert ours == pytest.approx(
        igraph.Graph.from_networkx(graph).personalized_pagerank(reset=[0, 1, 0, 2])
    )


def test_networkx_stops_early():
    graph = nx.DiGraph(["ac", "bc", "cd"])
    graph.add_nodes_from(range(2996))
    early, patient = nx.pagerank(graph), samples.pagerank(graph)
    assert early["c"] > early["d"]
    assert branchrank.pagerank(graph).to_dict() == pytest.approx(patient)
    assert patient["d"] > patient["c"]


def test_networkx_ignores_unknown_seeds():
    seeds = {0: 1, "absent": 1}
    with pytest.raises(branchrank.InvalidInput, match="absent"):
        branchrank.pagerank(samples.GRAPH, personalization=seeds)
    ours = branchrank.pagerank(samples.GRAPH, personalization=seeds, unknown_seeds="ignore")
    assert ours.to_dict() == pytest.approx(samples.pagerank(personalization=seeds))


def test_networkx_on_repeats_and_direction():
    only_with({"duplicates": "once"}, samples.pagerank(nx.DiGraph(REPEATS)), REPEATS)
    frame = pd.DataFrame([(0, 1), (1, 2)], columns=["source", "target"])
    only_with({"directed": False}, samples.pagerank(nx.from_pandas_edgelist(frame)), frame)
    assert not nx.read_edgelist(io.BytesIO(b"0 1")).is_directed()


def test_networkx_on_weights():
    only_with({"weight": "none"}, samples.pagerank(weight=None), samples.GRAPH)
    assert branchrank.read_graph(samples.GRAPH, weight=None).weighted
    counted = nx.DiGraph((source, target, {"count": n}) for source, target, n in samples.EDGES)
    only_with({"weight": "none"}, samples.pagerank(counted), counted)
    assert branchrank.read_graph(counted).report.columns == {"weight": "count"}


def test_igraph_on_weights_and_restarts():
    links, weights = zip(*((edge[:2], edge[2]) for edge in samples.EDGES), strict=True)
    graph = igraph.Graph(links, directed=True, edge_attrs={"weight": weights})
    only_with({"weight": "none"}, graph.pagerank(), samples.EDGES)
    reset = [0.5, 0, 0.25, 0, 0.25]
    theirs = graph.personalized_pagerank(reset=reset, weights="weight")
    only_with({"personalization": dict(enumerate(reset))}, theirs, samples.EDGES)


def test_igraph_makes_nodes_of_gaps(tmp_path):
    links, nodes = tmp_path / "links.txt", tmp_path / "nodes.txt"
    links.write_text("0 1\n1 3\n")
    nodes.write_text("0\n1\n2\n3\n")
    only_with({"nodes": nodes}, igraph.Graph.Read_Edgelist(str(links)).pagerank(), links)


def test_igraph_counts_an_undirected_loop_twice():
    theirs = pytest.approx(igraph.Graph([(0, 0), (0, 1)]).pagerank())
    once, twice = (branchrank.pagerank([(0, 0, w), (0, 1, 1)], directed=False) for w in (1, 2))
    assert list(twice.to_array()) == theirs
    assert list(once.to_array()) != theirs


@pytest.mark.parametrize(
    "name", ["docs", "docs-damping005", "docs-personalized", "docs-weighted", "wikipedia-example"]
)
def test_neo4j_is_on_another_scale_and_stops_early(name):
    case = json.loads(shared_path(f"reference/neo4j-{name}.json").read_text())
    nodes, damping = case["nodes"], case["damping"]
    sources = np.array(case.get("personalization", [1] * len(nodes)))
    weights = np.zeros((len(nodes), len(nodes)))
    for source, target, *weight in case["edges"]:
        weights[nodes.index(source), nodes.index(target)] += weight[0] if weight else 1
    totals = weights.sum(axis=1)

    def neo4j(updates):
        scores = restart = (1 - damping) * sources
        for _ in range(updates):
            scores = restart + damping * (scores / np.where(totals, totals, 1)) @ weights
        return scores

    assert neo4j(case["iterations"]) == pytest.approx(case["expected"], abs=1e-5)
    seeds = dict(zip(nodes, sources, strict=True))
    ranking = branchrank.pagerank(case["edges"], damping=damping, personalization=seeds)
    ours = np.array([ranking.score(node) for node in nodes])
    scale = sources.sum() * (1 - damping) / (1 - damping + damping * ours[totals == 0].sum())
    assert ours * scale == pytest.approx(neo4j(1000))
    if name == "docs":
        assert (case["expected"][0], ours[0] * scale) == pytest.approx((3.216, 3.352), abs=5e-4)
