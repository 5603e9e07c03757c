"""PageRank on real Dask workers, against independent answers."""

import shutil
import socket
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from distributed import Client

from branchrank import engine
from branchrank.cluster.coordinator import WorkerLost, open_cluster, outline
from branchrank.engine.kinds.pagerank import PageRankRequest
from branchrank.errors import Unavailable
from branchrank.service.settings import Settings
from branchrank.service.storage.array_files import StoredArray, write_files
from branchrank.service.storage.blobs.base import StoreUnreachable
from branchrank.service.storage.store import open_blobs
from tests import oracles
from tests.dask_cluster import DaskCluster
from tests.graphs import by_label, graph_of, graph_of_matrix, random_weights, web_like, with_menus
from tests.servers import free_port, wait_until


def store_matrix(layout, folder):
    blobs = open_blobs(Settings(data_dir=folder))
    files = write_files(blobs, "matrix", layout.arrays(), durable=False)
    return {name: StoredArray(blobs, files, name) for name in layout.arrays()}


@pytest.fixture
def solve(dask, tmp_path_factory):
    """Solves with a graph that has no links, and gives the workers' shares too."""

    def solve(graph, warm_start=None, **fields):
        request = PageRankRequest(**fields)
        stored = store_matrix(graph.layout(request.reverse), tmp_path_factory.mktemp("store"))
        layouts = {request.reverse: outline(stored)}
        bare = replace(graph, targets=None, weights=None, layouts=layouts)
        with open_cluster(dask.address, stored, 10, lambda: None) as coordinator:
            solution = engine.solve(
                bare, request, warm_start=warm_start, cluster=coordinator.evolve
            )
        return solution, coordinator.shares

    return solve


@pytest.fixture(scope="module")
def web():
    matrix = with_menus(web_like(np.random.default_rng(0), 150_000))
    return matrix, graph_of_matrix(matrix)


@pytest.mark.parametrize("seed", range(4))
def test_small_graphs_are_within_the_bound_of_the_exact_answer(solve, seed):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, 9, orders=4)
    weights[rng.integers(9, size=2)] = 0
    restart, dangling, lost = rng.random((3, 9)) * (rng.random((3, 9)) < 0.6) + np.eye(3, 9)
    graph = replace(graph_of_matrix(weights), lost={"outbound": lost * weights.any(axis=1)})
    reverse, elsewhere = seed == 3, seed % 2 == 1
    solution, _ = solve(
        graph,
        personalization=by_label(restart),
        dangling=by_label(dangling) if elsewhere else "personalization",
        reverse=reverse,
        damping=0.7,
        tolerance=1e-13,
    )
    exact = oracles.exact_pagerank(
        weights.T if reverse else weights,
        0.7,
        restart,
        dangling if elsewhere else None,
        None if reverse else graph.lost_weight,
    )
    distance = oracles.exact_distance(solution.vectors[0], exact)
    assert distance <= Fraction(solution.summary.error_bound) <= 1e-13


def test_a_web_graph_is_shared_evenly_and_only_its_boundary_travels(solve, web):
    matrix, graph = web
    layout = graph.layout()
    assert layout.mirror
    assert len(layout.relays)
    solution, shares = solve(graph)
    distance = np.abs(solution.vectors[0] - oracles.power_pagerank(matrix)).sum()
    assert distance <= solution.summary.error_bound <= 1e-9
    assert solution.summary.iterations < 45
    assert sum(share.links for share in shares) == len(layout.sources)
    assert len(shares) == 3
    assert max(share.links for share in shares) < 0.5 * len(layout.sources)
    exchanges = solution.summary.iterations + 3
    assert sum(share.bytes_sent for share in shares) < exchanges * 8 * layout.rows


def test_plain_steps_give_one_machines_vector(solve, web):
    solution, _ = solve(web[1], steps=3)
    alone = engine.solve(web[1], PageRankRequest(steps=3))
    assert solution.summary == alone.summary
    assert np.abs(solution.vectors - alone.vectors).sum() <= alone.summary.error_bound


@pytest.mark.parametrize("schedule", ["adaptive", "alternating"])
def test_a_batch(solve, schedule):
    matrix = web_like(np.random.default_rng(1), 300)
    batch = [{"name": str(node), "personalization": [node]} for node in range(1, 270, 30)]
    fields = {"damping": 0.4, "tolerance": 1e-6, "schedule": {"type": schedule}}
    solution, _ = solve(graph_of_matrix(matrix), batch=batch, **fields)
    for vector, name in zip(solution.vectors, solution.names, strict=True):
        expected = oracles.power_pagerank(matrix, 0.4, np.eye(300)[int(name)])
        assert np.abs(vector - expected).sum() <= solution.summary.error_bound <= 1e-6
        assert not vector[expected == 0].any()


def test_a_warm_start_saves_work_and_leaves_unreachable_nodes_at_zero(solve):
    graph = graph_of("ab bc ca cb da ed de")
    cold = engine.solve(graph, PageRankRequest(tolerance=1e-12))
    warm = engine.WarmStart(graph.labels, cold.vectors, cold.names)
    assert solve(graph, warm)[0].summary.iterations <= 2
    assert not solve(graph, warm, personalization=["a"])[0].vectors[0, 3:].any()


def test_a_graph_with_fewer_rows_than_workers_and_a_budget_that_runs_out(solve):
    solution, shares = solve(graph_of("ab"), max_iterations=1)
    assert len(shares) <= 2
    assert (solution.converged, solution.summary.iterations) == (False, 1)
    exact = oracles.exact_pagerank(np.array([[0, 1.0], [0, 0]]), 0.85)
    assert oracles.exact_distance(solution.vectors[0], exact) <= solution.summary.error_bound


def test_workers_read_an_object_store_with_keys_of_their_own(s3_env, solve, dask):
    graph, keys = graph_of("ab ba ac ca"), {k: v for k, v in s3_env.items() if "KEY" in k}
    with pytest.raises(Unavailable, match="cannot read Branchrank's store"):
        solve(graph)
    with Client(dask.address, set_as_default=False) as client:
        client.run(exec, f"import os; os.environ.update({keys})")
    assert solve(graph)[0].vectors[0] == pytest.approx([18 / 37, 19 / 74, 19 / 74], abs=1e-9)


def refusal(address, stored=None, graph=None):
    with (
        pytest.raises(Unavailable) as raised,
        open_cluster(address, stored, 0.5, lambda: None) as coordinator,
    ):
        engine.solve(graph, PageRankRequest(), cluster=coordinator.evolve)
    return raised.value


def test_a_missing_scheduler_and_missing_workers_are_named():
    assert refusal(f"tcp://127.0.0.1:{free_port()}").code == "scheduler_unreachable"
    assert refusal("typo://127.0.0.1:1").code == "scheduler_unreachable"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert refusal(f"tcp://127.0.0.1:{silent.getsockname()[1]}").code == "scheduler_unreachable"
    with DaskCluster() as empty:
        assert refusal(empty.address).code == "no_cluster_workers"


def test_a_worker_without_the_store_is_named_and_keeps_nothing(dask, tmp_path):
    graph = graph_of("ab bc ca")
    stored = store_matrix(graph.layout(), tmp_path)
    shutil.rmtree(tmp_path / "matrix")
    error = refusal(dask.address, stored, graph)
    assert error.code == "cluster_misconfigured"
    assert "cannot read Branchrank's store" in error.detail
    wait_until(lambda: not dask.actors())


class Unreachable:
    def __getitem__(self, rows):
        raise StoreUnreachable("does not answer")


def test_a_store_that_fails_while_workers_load_ends_the_start_and_not_the_job(dask, tmp_path):
    graph = graph_of("ab bc ca")
    stored = store_matrix(graph.layout(), tmp_path) | {"sources": Unreachable()}
    with (
        pytest.raises(WorkerLost),
        open_cluster(dask.address, stored, 10, lambda: None) as coordinator,
    ):
        engine.solve(graph, PageRankRequest(), cluster=coordinator.evolve)


def test_a_worker_without_the_package_is_named(dask):
    worker = dask.workers[0].address
    hide = "import sys; sys.shown, sys.path = sys.path, []"
    with Client(dask.address, set_as_default=False) as client:
        client.run(exec, hide, workers=[worker])
        try:
            assert f"{worker} has none" in refusal(dask.address).detail
        finally:
            client.run(exec, "import sys; sys.path = sys.shown", workers=[worker])
