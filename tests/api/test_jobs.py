import csv
import io
import json

import numpy as np
import polars as pl
import pytest

from tests.servers import endless_job, wait_until

STAR = [["a", "b"], ["b", "a"], ["a", "c"], ["c", "a"]]
STAR_SCORES = [18 / 37, 19 / 74, 19 / 74]


def events_of(server, job, **options):
    with server.http.stream("GET", f"/v1/jobs/{job['id']}/events", **options) as answer:
        assert answer.headers["content-type"].startswith("text/event-stream")
        fields = {}
        for line in answer.iter_lines():
            if line:
                name, _, fields[name] = line.partition(": ")
            elif "event" in fields:
                yield fields.pop("event"), json.loads(fields["data"])


def test_rank_answers_at_once_and_stores_nothing(embedded):
    before = embedded.get("/v1/graphs")["total"]
    ranking = embedded.http.post("/v1/rank", json={"edges": STAR}).json()
    assert [(row["rank"], row["node"], row["certain"]) for row in ranking["items"]] == [
        (1, "a", True),
        (2, "b", False),
        (3, "c", False),
    ]
    error = np.abs([row["score"] for row in ranking["items"]] - np.array(STAR_SCORES)).sum()
    assert error <= ranking["error_bound"] <= 1e-9
    assert embedded.get("/v1/graphs")["total"] == before


def test_rank_takes_damping_seeds_and_top(embedded):
    request = {"damping": 0.5, "personalization": ["a", "z"], "unknown_seeds": "ignore", "top": 1}
    ranking = embedded.http.post("/v1/rank", json={"edges": [["a", "b"]], **request}).json()
    assert [(row["node"], row["score"]) for row in ranking["items"]] == [
        ("a", pytest.approx(2 / 3))
    ]
    assert ranking["ignored_seeds"] == ["z"]


def test_a_job_gives_the_same_scores_in_every_form(server):
    graph = server.graph(STAR)
    answer = server.http.post("/v1/jobs?wait=200", json={"graph_id": graph["id"]})
    job, address = answer.json(), answer.headers["location"]
    assert (answer.status_code, job["status"]) == (201, "succeeded")
    assert (job["request"]["kind"], job["request"]["damping"]) == ("pagerank", 0.85)
    assert set(job["result"]["seconds"]) == {"queue", "load", "solve", "store"}
    assert server.get(address) == job
    assert server.get("/v1/jobs", graph_id=graph["id"]) == {"items": [job], "total": 1}

    (vector,) = server.vectors(job)
    assert np.abs(vector - STAR_SCORES).sum() <= job["result"]["error_bound"] <= 1e-9
    expected = list(zip("abc", vector.tolist(), (1, 2, 3), strict=True))
    page = server.get(f"{address}/scores", vector=job["result"]["vectors"][0])
    assert page == {"items": job["result"]["top"], "total": 3}
    assert [(row["node"], row["score"], row["rank"]) for row in page["items"]] == expected
    table = pl.read_parquet(server.http.get(f"{address}/scores.parquet").content)
    assert table[:, :3].rows() == expected
    rows = csv.DictReader(io.StringIO(server.http.get(f"{address}/scores.csv").text))
    assert [(row["node"], float(row["score"]), int(row["rank"])) for row in rows] == expected


def test_scores_can_be_filtered_and_read_from_the_bottom(embedded):
    job = embedded.job(embedded.graph([["/a", "/b/1"], ["/b/1", "/b/2"]]))

    def found(**query):
        page = embedded.get(f"/v1/jobs/{job['id']}/scores", **query)
        return [(row["rank"], row["node"]) for row in page["items"]], page["total"]

    assert found(prefix="/b/", limit=1) == ([(1, "/b/2")], 2)
    assert found(node=["/a", "/b/1"]) == ([(2, "/b/1"), (3, "/a")], 2)
    assert found(order="asc", limit=1) == ([(3, "/a")], 3)


def test_labels_survive_the_store_exactly(clustered):
    for labels in (["-3", "7", str(10**30)], ["007", "7", "=A1", "a\nb", "é"]):
        job = clustered.job(clustered.graph([], nodes=labels))
        assert [row["node"] for row in job["result"]["top"]] == labels


def test_an_unconverged_job_still_serves_its_vector_and_a_true_bound(server):
    job = server.job(server.graph(STAR), max_iterations=2, schedule={"type": "constant"})
    assert job["status"] == "unconverged"
    assert 1e-9 < np.abs(server.vectors(job) - STAR_SCORES).sum() <= job["result"]["error_bound"]


def test_the_trace_is_kept_and_events_replay_it(server):
    job = server.job(server.graph(STAR), schedule={"type": "constant"})
    address = f"/v1/jobs/{job['id']}/trace"
    trace = server.get(address, limit=10_000)["items"]
    assert [row["iteration"] for row in trace] == list(range(1, job["result"]["iterations"] + 1))
    assert server.get(address, after=5, limit=2) == {"items": trace[5:7], "total": len(trace) - 5}
    assert list(events_of(server, job)) == [*(("trace", row) for row in trace), ("end", job)]
    resumed = events_of(server, job, headers={"Last-Event-ID": str(len(trace) - 1)})
    assert list(resumed) == [("trace", trace[-1]), ("end", job)]


def test_a_running_job_can_be_watched_and_cancelled(server):
    job = endless_job(server)
    address = f"/v1/jobs/{job['id']}"
    running = server.get(address, wait=0.1)
    assert (running["status"], running["progress"]["phase"]) == ("running", "solving")
    assert server.http.get(f"{address}/scores").json()["code"] == "job_unfinished"
    seen = server.get(f"{address}/trace")["total"]
    later = wait_until(lambda: server.get(f"{address}/trace", after=seen)["items"])
    assert later[0]["iteration"] == seen + 1

    streamed = []
    for name, data in events_of(server, job):
        streamed += [data["iteration"]] if name == "trace" else []
        if name == "trace" and data["iteration"] == seen + 500:
            cancelled = server.http.post(f"{address}/cancel").json()
    assert (name, data, data["status"]) == ("end", cancelled, "cancelled")
    assert streamed == list(range(1, len(streamed) + 1))
    assert server.get(f"{address}/trace")["total"] >= seen + 500
    assert server.http.post(f"{address}/cancel").json() == cancelled
    assert server.http.get(f"{address}/scores.csv").json()["code"] == "no_result"


def test_cancelled_and_deleted_jobs_free_their_workers(server):
    first, second = endless_job(server), endless_job(server)
    waiting = server.job(server.graph(STAR), wait=0.2)
    assert waiting["status"] == "queued"
    server.http.post(f"/v1/jobs/{first['id']}/cancel")
    assert server.finished(waiting)["status"] == "succeeded"
    assert server.http.post(f"/v1/jobs/{waiting['id']}/cancel").json()["code"] == "job_finished"

    events = events_of(server, second)
    next(events)
    assert server.http.delete(f"/v1/jobs/{second['id']}").status_code == 204
    assert list(events)[-1][1]["code"] == "job_not_found"
    for job in [endless_job(server), endless_job(server)]:
        server.http.delete(f"/v1/jobs/{job['id']}")
    assert [file for file in server.files() if second["id"] in file] == []
