import gzip
import json

import pytest
import zstandard

from tests.servers import wait_until

LINKS = b"a,b\nb,c\nc,a\na,c\n"


def test_a_json_graph_is_ready_at_once_and_has_a_location(server):
    answer = server.http.post("/v1/graphs", json={"edges": [[10, 9], [9, 100, 2.5]], "nodes": [7]})
    graph = answer.json()
    assert answer.status_code == 201
    assert server.get(answer.headers["location"]) == graph
    facts = [graph[key] for key in ("status", "nodes", "edges", "directed", "weighted")]
    assert facts == ["ready", 4, 2, True, True]
    page = server.get(f"/v1/graphs/{graph['id']}/nodes", offset=1, limit=2)
    assert page == {"items": ["9", "10"], "total": 4}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, zstandard.compress])
def test_an_upload_is_read_by_a_worker_and_then_dropped(server, compress):
    graph = server.upload(compress(LINKS), directed=False)
    assert [graph[key] for key in ("status", "nodes", "edges", "directed")] == [
        "ready",
        3,
        3,
        False,
    ]
    wait_until(lambda: not [file for file in server.files() if f"{graph['id']}/input" in file])


def test_shards_and_a_nodes_file_make_one_graph(embedded):
    parts = [("file", b"a,b\nb,c\n"), ("nodes", b"a\nb\nc\nd\nz\n"), ("file", b"c,d\nd,a\n")]
    graph = embedded.http.post("/v1/graphs/import?wait=200", files=parts).json()
    assert embedded.get(f"/v1/graphs/{graph['id']}/nodes")["items"] == list("abcdz")
    assert graph["edges"] == 4


def test_a_name_means_the_newest_ready_graph(server):
    name = "site é?#%"
    server.graph([["a", "b"]], name=name)
    newest = server.graph([["a", "c"]], name=name)
    assert server.job({"id": name})["graph_id"] == newest["id"]
    assert server.upload(b"a,b,-1\n", name=name)["status"] == "failed"
    assert server.get("/v1/graphs/site%20%C3%A9%3F%23%25")["id"] == newest["id"]
    assert server.http.delete("/v1/graphs/site%20%C3%A9%3F%23%25").json()["code"] == "id_required"


def test_graphs_are_listed_newest_first(embedded):
    before = embedded.get("/v1/graphs", limit=0)["total"]
    made = [embedded.graph([["a", "b"]]) for _ in range(3)]
    page = embedded.get("/v1/graphs", offset=1, limit=2)
    assert page == {"items": [made[1], made[0]], "total": before + 3}
    assert embedded.get("/v1/graphs", offset=10**30)["items"] == []


def test_deleting_a_graph_with_jobs_needs_cascade_and_leaves_nothing(server):
    graph = server.graph([["a", "b"]], name="doomed")
    job = server.job(graph, reverse=True)
    address = f"/v1/graphs/{graph['id']}"
    assert server.http.delete(address).json()["code"] == "graph_has_jobs"
    assert server.get(f"/v1/jobs/{job['id']}/scores")["total"] == 2

    assert server.http.delete(address, params={"cascade": True}).status_code == 204
    for path in (address, "/v1/graphs/doomed", f"/v1/jobs/{job['id']}/scores"):
        assert server.http.get(path).status_code == 404
    assert [file for file in server.files() if graph["id"] in file or job["id"] in file] == []


def test_a_large_json_graph_is_read_in_another_process_with_the_same_answers(embedded):
    edges = [[f"/a/long/path/{node}", f"/a/long/path/{node + 1}"] for node in range(100_000)]
    assert len(json.dumps(edges, separators=(",", ":"))) > 4 << 20
    graph = embedded.graph(edges)
    assert (graph["status"], graph["edges"]) == ("ready", 100_000)
    assert embedded.job(graph)["status"] == "succeeded"

    refused = embedded.http.post("/v1/graphs", json={"edges": edges, "colour": 1})
    assert (refused.status_code, refused.json()["errors"][0]["field"]) == (422, "colour")
