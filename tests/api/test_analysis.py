"""Queries, edits, warm starts, batches and closed classes, through HTTP."""

import numpy as np
import polars as pl
import pytest

from tests import oracles
from tests.graphs import web_like

HEADER = "Type,Source,Destination,Status Code,Follow\n"
CRAWL = [
    ("Hyperlink", "", "old", 301, True),
    ("HTTP Redirect", "old", "new", 200, True),
    ("Hyperlink", "", "login", 200, False),
    ("Hyperlink", "", "gone", 404, True),
    ("Hyperlink", "new", "", 200, True),
    ("Hyperlink", "login", "", 200, True),
]
SITE = "https://example.com/"


def post(server, graph, route, status=200, **body):
    answer = server.http.post(f"/v1/graphs/{graph['id']}/{route}", json=body)
    assert answer.status_code == status, answer.text
    return answer.json()


def refusal(server, job, route, **params):
    problem = server.http.get(f"/v1/jobs/{job['id']}/{route}", params=params).json()
    return problem["status"], problem["code"], problem["detail"]


def upload_crawl(server, rows):
    lines = (f"{kind},{SITE}{a},{SITE}{b},{code},{follow}\n" for kind, a, b, code, follow in rows)
    return server.upload((HEADER + "".join(lines)).encode())


@pytest.fixture(scope="module")
def web():
    matrix = web_like(np.random.default_rng(0), 9000)
    return matrix, {"edges": np.column_stack(matrix.nonzero()).tolist(), "nodes": [*range(9000)]}


def test_queries_and_batches_agree_with_the_oracle(server, web):
    matrix, document = web
    graph = server.graph(**document)
    seed_sets = {"local": {8990: 1, 7000: 3}, "dense": dict.fromkeys(range(0, 9000, 2), 1)}
    seed_sets["dangling"] = {7: 1}
    batch = [{"name": name, "personalization": seeds} for name, seeds in seed_sets.items()]
    job = server.job(graph, batch=batch)
    methods = []
    for seeds, vector in zip(seed_sets.values(), server.vectors(job), strict=True):
        restart = np.bincount([*seeds], [*seeds.values()], 9000)
        exact = oracles.power_pagerank(matrix, restart=restart)
        assert np.abs(vector - exact).sum() <= job["result"]["error_bound"]
        answer = post(server, graph, "query", seeds=seeds, top=9000)
        rows = answer["items"]
        scores = np.bincount([int(row["node"]) for row in rows], [r["score"] for r in rows], 9000)
        assert np.abs(scores - exact).sum() <= answer["error_bound"] <= 1e-4
        assert not scores[exact == 0].any()
        assert answer["graph_id"] == graph["id"]
        methods.append(answer["method"])
    assert methods == ["push", "solver", "push"]


def test_an_edited_crawl_ranks_as_a_fresh_upload_and_outlives_its_parent(server):
    parent = upload_crawl(server, CRAWL)
    before = server.vectors(server.job(parent))
    edits = {"add": [[f"{SITE}a", f"{SITE}old"]], "remove": [[SITE, f"{SITE}gone"]]}
    child = post(server, parent, "edits", 201, **edits, remove_nodes=[f"{SITE}gone"])
    assert (child["parent_id"], child["status"]) == (parent["id"], "ready")
    assert np.array_equal(server.vectors(server.job(parent)), before)

    server.http.delete(f"/v1/graphs/{parent['id']}?cascade=true").raise_for_status()
    rows = [row for row in CRAWL if row[2] != "gone"] + [("Hyperlink", "a", "old", 301, True)]
    jobs = [server.job(graph) for graph in (child, upload_crawl(server, rows))]
    assert np.array_equal(*map(server.vectors, jobs))
    assert server.get(f"/v1/jobs/{jobs[0]['id']}/compare/{jobs[1]['id']}")["l1_distance"] == 0
    assert post(server, child, "query", seeds=[f"{SITE}old"])["items"][0]["node"] == f"{SITE}new"


def test_a_crawl_is_filtered_and_exported_with_its_status_codes(embedded):
    address = f"/v1/jobs/{embedded.job(upload_crawl(embedded, CRAWL))['id']}"
    (row,) = embedded.get(f"{address}/scores", status_code="4xx", min_in_links=1)["items"]
    assert (row["node"], row["status_code"], row["in_links"]) == (f"{SITE}gone", 404, 1)
    table = pl.read_csv(embedded.http.get(f"{address}/scores.csv").content)
    del row["certain"]
    assert table.row(row["rank"] - 1, named=True) == row


def test_refusals_name_what_is_missing_and_store_nothing(embedded):
    graph = embedded.graph([["a", "b"]])
    job, other = embedded.job(graph), embedded.job(embedded.graph([["x", "y"]]), steps=1)
    graphs = embedded.get("/v1/graphs")["total"]
    assert "'z'" in post(embedded, graph, "query", 422, seeds=["a", "z"])["detail"]
    assert "smallest" in post(embedded, graph, "query", 422, seeds=["a"], tolerance=1e-15)["detail"]
    assert "'b → a'" in post(embedded, graph, "edits", 422, remove=[["b", "a"]])["detail"]
    assert embedded.get("/v1/graphs")["total"] == graphs
    for asked, route, params, expected, named in [
        (job, "explain", {"node": "z"}, (404, "node_not_found"), "'z'"),
        (job, f"compare/{other['id']}", {}, (422, "no_shared_nodes"), "'x', 'y'"),
        (job, "scores", {"status_code": 404}, (422, "no_status_codes"), "crawl"),
        (job, "scores", {"status_code": "gone"}, (422, "invalid_request"), "4xx"),
        (job, "classes/1", {}, (404, "class_not_found"), "class 1"),
        (other, "classes", {}, (409, "not_applicable"), "stationary"),
        (other, "explain", {"node": "x"}, (409, "not_applicable"), "steps"),
    ]:
        *found, detail = refusal(embedded, asked, route, **params)
        assert (tuple(found), named in detail) == (expected, True), detail


def test_a_warm_start_saves_work_on_another_graph(server, web):
    parent = server.graph(**web[1])
    earlier = server.job(parent)
    child = post(server, parent, "edits", 201, add=[["new", 8999]])
    plain = {"schedule": {"type": "constant"}}
    cold, warm = server.job(child, **plain), server.job(child, **plain, warm_start=earlier["id"])
    assert warm["result"]["iterations"] < cold["result"]["iterations"]
    assert np.abs(server.vectors(warm) - server.vectors(cold)).sum() <= 2e-9
    refused = server.http.post("/v1/jobs", json={"graph_id": child["id"], "warm_start": "j_0"})
    assert (refused.status_code, "'j_0'" in refused.json()["detail"]) == (404, True)


def test_closed_classes_come_heaviest_first_with_their_own_distributions(embedded):
    edges = [["s", "x", 0.25], ["s", "y", 0.75], ["x", "x"], ["y", "z"], ["z", "y"]]
    job = embedded.job(embedded.graph(edges), kind="stationary", start=["s"])
    assert job["result"]["matrix_source"] is None
    page = embedded.get(f"/v1/jobs/{job['id']}/classes")
    assert page["total"] == 2
    assert all(item.pop("error_bound") <= 1e-9 for item in page["items"])
    assert page["items"] == [
        {"index": 0, "size": 2, "period": 2, "mass": 0.75, "distribution": {"y": 0.5, "z": 0.5}},
        {"index": 1, "size": 1, "period": 1, "mass": 0.25, "distribution": {"x": 1}},
    ]


def test_many_classes_and_a_large_one_are_paged(embedded):
    star = [[5000, leaf] for leaf in range(4000, 5000)]
    job = embedded.job(
        embedded.graph(star, nodes=[*range(4000)], directed=False), kind="stationary"
    )
    address = f"/v1/jobs/{job['id']}/classes"
    page = embedded.get(address, limit=2, states=2)
    assert page["total"] == 4001
    assert [[*item["distribution"]] for item in page["items"]] == [["5000", "4000"], ["0"]]
    assert [item["index"] for item in embedded.get(address, offset=4000)["items"]] == [4000]
    assert embedded.get(address, offset=10**30)["items"] == []
    assert embedded.get(f"{address}/0", offset=1000) == {
        "items": [{"node": "4999", "share": pytest.approx(0.0005)}],
        "total": 1001,
    }
