"""The backend, by NetworkX's own tests and against its own code."""

import os
import subprocess
import sys

import networkx as nx
import pytest

OWN_TESTS = [
    "link_analysis.tests.test_pagerank",
    "link_analysis.tests.test_hits",
    "centrality.tests.test_katz_centrality",
    "centrality.tests.test_harmonic_centrality",
]


def test_networkx_passes_its_own_tests_with_the_backend(tmp_path):
    env = os.environ | {"NETWORKX_TEST_BACKEND": "branchrank", "NETWORKX_FALLBACK_TO_NX": "True"}
    modules = [f"networkx.algorithms.{name}" for name in OWN_TESTS]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--pyargs", *modules]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "xfailed" in done.stdout) == (0, False), done.stdout


def test_importing_networkx_imports_no_numba():
    script = "import sys, networkx as nx; print(*nx.hits.backends, 'numba' in sys.modules)"
    assert {*subprocess.check_output([sys.executable, "-c", script], text=True).split()} == {
        "branchrank",
        "networkx",
        "False",
    }


@pytest.mark.filterwarnings("ignore:Note. conversions")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
def test_answers_are_those_of_networkx(kind):
    graph = kind([((1, 2), 1), (1, "1"), ("1", (1, 2)), (1, 1), (1, frozenset())])
    graph.add_edge("1", (1, 2), weight=3, cost=0.25)
    graph.add_node(2.5)
    calls = [
        (nx.pagerank, {"tol": 1e-12, "max_iter": 1000, "weight": None, "nstart": {1: 1}}),
        (
            nx.pagerank,
            {
                "tol": 1e-12,
                "max_iter": 1000,
                "personalization": {1: 2, "unknown": 5},
                "weight": "cost",
            },
        ),
        (nx.harmonic_centrality, {"sources": [1, 2.5], "nbunch": ["1"]}),
        (nx.harmonic_centrality, {"distance": "cost"}),
        *[(nx.katz_centrality, {"tol": 1e-12, "beta": 2, "normalized": False})]
        * (not graph.is_multigraph()),
    ]
    for function, options in calls:
        assert function(graph, **options, backend="branchrank") == pytest.approx(
            function(graph, **options)
        )
    for ours, theirs in zip(nx.hits(graph, backend="branchrank"), nx.hits(graph), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-8)
    graph.add_edge(2.5, 1)
    assert nx.pagerank(graph, backend="branchrank") == pytest.approx(nx.pagerank(graph), abs=1e-4)
