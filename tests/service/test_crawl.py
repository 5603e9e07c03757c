"""The main job, on a real crawl of 3.2 million links."""

import numpy as np
import polars as pl
import pytest

from tests import oracles
from tests.needs import shared_path


@pytest.fixture(scope="module")
def crawl():
    path = shared_path("graphs/cnr-2000.tsv.gz")
    labels, adjacency = oracles.read_edge_file(path)
    return path, labels, oracles.power_pagerank(adjacency)


def test_cnr_2000_through_http(server, crawl):
    path, labels, exact = crawl
    graph = server.upload(path)
    assert (graph["status"], graph["nodes"], graph["edges"]) == ("ready", 325_557, 3_216_152)

    job = server.job(graph)
    assert job["status"] == "succeeded"
    (vector,) = server.vectors(job)
    assert np.abs(vector - exact).sum() <= job["result"]["error_bound"] <= 1e-9
    trace = server.get(f"/v1/jobs/{job['id']}/trace", limit=10_000)["items"]
    assert trace[-1]["error_bound"] == job["result"]["error_bound"]

    table = pl.read_csv(server.http.get(f"/v1/jobs/{job['id']}/scores.csv").content)
    assert table["score"].is_sorted(descending=True)
    assert np.array_equal(table.sort("node")["node"], labels)
    assert np.array_equal(table.sort("node")["score"], vector)
