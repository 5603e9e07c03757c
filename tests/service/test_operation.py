"""Metrics, logs and retention."""

import json
from datetime import timedelta

from prometheus_client.parser import text_string_to_metric_families

from branchrank.service.storage.blobs.local import LocalBlobs
from branchrank.service.storage.records import JobSubmission, Outcome, now
from branchrank.service.storage.store import Store
from tests.servers import Server, endless_job, wait_until

PAIR = [["a", "b"]]


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"branchrank_{name}" and labels.items() <= sample.labels.items()
    )


def test_metrics_follow_the_work_wherever_it_runs(server):
    def counts():
        return [
            metric(server, "jobs_total", kind="diffusion", status="succeeded"),
            metric(server, "job_seconds_count", kind="diffusion", phase="solve"),
            metric(server, "matrix_loads_total"),
            metric(server, "jobs_total", status="cancelled"),
        ]

    graph, running = server.graph(PAIR), endless_job(server)
    assert metric(server, "queue_depth", state="running") >= 1
    before, hits = counts(), metric(server, "cache_lookups_total", item="graph", result="hit")
    server.job(graph, kind="diffusion", steps=1)
    server.http.post(f"/v1/jobs/{running['id']}/cancel")
    wait_until(lambda: counts() == [count + 1 for count in before], 30)
    wait_until(lambda: metric(server, "queue_depth") == 0)
    assert metric(server, "cache_lookups_total", item="graph", result="hit") > hits
    assert metric(server, "request_seconds_count", operation="create_job", status="201") >= 2


def test_the_log_leads_from_a_request_to_the_end_of_its_job(embedded):
    answer = embedded.http.post("/v1/jobs", json={"graph_id": embedded.graph(PAIR)["id"]})
    job_id = answer.json()["id"]

    def lines():
        found = [json.loads(line) for line in embedded.log().splitlines() if job_id in line]
        return len(found) == 2 and sorted(found, key=lambda line: line["logger"])

    created, ended = wait_until(lines, 30)
    assert (created["request_id"], created["status"]) == (answer.headers["x-request-id"], 201)
    assert created["work_id"] == ended["work_id"] == job_id
    assert (ended["level"], ended["kind"], ended["status"]) == ("INFO", "pagerank", "succeeded")


def test_retention_deletes_only_jobs_that_ended_long_ago(tmp_path):
    store, ids = Store(LocalBlobs(tmp_path)), []
    for number, days_since_end in enumerate([None, 1, 3]):
        job = JobSubmission(id=f"j_{number:024}", kind="pagerank", graph_id=f"g_{0:024}")  # of 1970
        with store.accepting(job, b"{}"):
            ids.append(job.id)
        if days_since_end:
            ended = now() - timedelta(days=days_since_end)
            store.commit(job.id, Outcome(status="cancelled", finished_at=ended))
    with Server(tmp_path, workers=0, env={"BRANCHRANK_RETENTION_DAYS": "2"}):
        wait_until(lambda: not store.exists(ids[2]), 30)
    assert store.oldest("jobs") == ids[:2]
