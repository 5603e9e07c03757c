"""One small server, whose processes the system would stop at a fixed size."""

import gzip
import io
import re
import resource
import socket
import zipfile
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
import polars as pl
import pytest

from tests.needs import missing
from tests.servers import Server, endless_job, wait_until

MIB = 1 << 20
PAIR = [["a", "b"], ["b", "a"]]
JSON = {"Content-Type": "application/json"}
SETTINGS = {
    "BRANCHRANK_MEMORY_BYTES": "700MiB",
    "BRANCHRANK_LIMITS__LABEL_BYTES": "1000",
    "POLARS_MAX_THREADS": "2",  # each thread's stack counts against the cap
    "NUMBA_NUM_THREADS": "2",
}
CAP = 1536 * MIB


@pytest.fixture(scope="module")
def small(tmp_path_factory, embedded):
    if not hasattr(resource, "prlimit"):
        missing("needs Linux, to cap another process's memory")
    embedded.upload(b"a,1,0.5\n")  # compiling would take more than the small server allows
    embedded.job(embedded.graph(PAIR))
    with Server(tmp_path_factory.mktemp("small"), workers=2, env=SETTINGS) as server:
        server.job(server.graph(PAIR, name="pair"))
        for pid in (server.popen.pid, *server.children()):
            resource.prlimit(pid, resource.RLIMIT_DATA, (CAP, CAP))
        yield server
        assert server.job({"id": "pair"})["status"] == "succeeded"
        assert "Traceback" not in server.log()


def inflating(piece, size=4 << 30):
    """A few megabytes of gzip that hold more than the cap."""
    return gzip.compress(piece * (4 * MIB // len(piece))) * (size // (4 * MIB))


def zipped(content):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        writer.writestr("links.csv.gz", content)
    return archive.getvalue()


ROW = b"a" * 60 + b",b\n"
ENTITIES = b"".join(b'<!ENTITY e%d "%b">' % (n + 1, b"&e%d;" % n * 10) for n in range(10))
FILES = {
    "gzip that inflates": (lambda: inflating(ROW), "inflation_ratio"),
    "zip that inflates": (lambda: zipped(inflating(ROW)), "inflation_ratio"),
    "endless line": (lambda: b"a,b\n" + b"a" * (40 * MIB), "line_bytes"),
    "endless line in gzip": (lambda: inflating(b"a"), "line_bytes"),
    "nested JSON": (lambda: b'{"nodes": ' + b"[" * (4 * MIB), "nest"),
    "XML entities": (
        lambda: (
            b'<?xml version="1.0"?><!DOCTYPE g [<!ENTITY e0 "ha">%b]>' % ENTITIES
            + b'<graphml><graph><node id="&e10;"/></graph></graphml>'
        ),
        "(?i)entit",
    ),
}


@pytest.mark.parametrize(("make", "cause"), FILES.values(), ids=FILES)
def test_a_file_without_end_is_refused_by_a_process_that_lives_on(small, make, cause):
    error = small.upload(make())["error"]
    assert error["status"] in (413, 422)
    assert re.search(cause, error["detail"]), error
    assert not re.search("ran short|has ended", small.log())


@pytest.mark.parametrize("route", ["/v1/graphs", "/v1/jobs", "/v1/rank", "/v1/graphs/pair/query"])
@pytest.mark.parametrize("size", [MIB, 32 * MIB])
def test_deeply_nested_json_is_refused(small, route, size):
    if size > MIB and route == "/v1/jobs":
        size = 100 * MIB  # over the limit for any body
    answer = small.http.post(route, content=b"[" * size, headers=JSON)
    assert answer.status_code == (413 if size > MIB else 422), answer.text


def test_an_endless_header_is_cut_off(small):
    sent = 0
    with socket.create_connection(("127.0.0.1", urlsplit(small.url).port), timeout=30) as raw:
        raw.sendall(b"GET /healthz HTTP/1.1\r\nCookie: ")
        with suppress(ConnectionError):
            while sent < 64 * MIB:
                sent += raw.send(b"a" * MIB)
    assert sent < 64 * MIB


def test_a_job_that_cannot_fit_is_refused_and_one_that_may_not_waits_for_room(small):
    ring = small.graph([[node, (node + 1) % 20_000] for node in range(20_000)])
    estimates = ring["memory_bytes"]
    assert estimates["pagerank"] < 300 * MIB < 1600e6 < estimates["stationary"]
    batch = [{"name": str(node), "personalization": [node]} for node in range(500)]
    refused = small.http.post("/v1/jobs", json={"graph_id": ring["id"], "batch": batch})
    assert (refused.status_code, refused.json()["code"]) == (413, "out_of_memory")

    running = endless_job(small)
    waiting = small.job(ring, wait=0.3, kind="stationary")
    assert (waiting["status"], waiting["memory_bytes"]) == ("queued", estimates["stationary"])
    small.http.delete(f"/v1/jobs/{running['id']}")
    wait_until(lambda: small.get(f"/v1/jobs/{waiting['id']}")["status"] != "queued")
    small.http.delete(f"/v1/jobs/{waiting['id']}")


def test_an_edit_keeps_to_the_limits_of_an_import(small):
    answer = small.http.post("/v1/graphs/pair/edits", json={"add_nodes": ["é" * 501]})
    assert (answer.status_code, answer.json()["limit"]) == (413, "label_bytes")


def test_a_full_queue_says_when_to_come_back_and_overdue_work_is_stopped(tmp_path):
    env = {"BRANCHRANK_MAX_QUEUED": "1", "BRANCHRANK_MAX_JOB_SECONDS": "2"}
    with Server(tmp_path, env=env) as server:
        graph = server.graph([[node, node * node % 20_011] for node in range(20_011)])
        endless = {"json": {"graph_id": graph["id"], "steps": 1_000_000}}
        key = {"headers": {"Idempotency-Key": "first"}}
        job = server.http.post("/v1/jobs", **endless, **key).json()
        for refused in (
            server.http.post("/v1/jobs", **endless),
            server.http.post("/v1/graphs/import", files={"file": b"a,b"}),
        ):
            assert (refused.status_code, refused.json()["code"]) == (429, "queue_full")
            assert refused.headers["retry-after"] == "5"
        assert server.http.post("/v1/jobs", **endless, **key).json()["id"] == job["id"]
        assert server.finished(job)["error"]["code"] == "too_slow"
        wait_until(lambda: server.http.post("/v1/jobs", **endless).status_code == 201)


def test_work_that_outgrows_its_estimate_fails_with_that_reason(tmp_path, small):
    links = np.random.default_rng(0).integers(1 << 40, size=(1_500_000, 2))
    pl.DataFrame(links, ["source", "target"]).select(
        ("page " + pl.all().cast(pl.String)).name.keep()
    ).write_parquet(tmp_path / "links")
    with Server(tmp_path / "data", env={"BRANCHRANK_MEMORY_BYTES": "220MiB"}) as server:
        error = server.upload(tmp_path / "links")["error"]
        assert (error["code"], error["limit"]) == ("out_of_memory", 220 * MIB)
        assert server.job(server.graph(PAIR))["status"] == "succeeded"


def test_an_answer_holds_a_limited_number_of_rows(embedded):
    answer = embedded.http.post("/v1/rank", json={"nodes": list(range(100_001))})
    assert (answer.status_code, answer.json()["code"]) == (413, "too_many_rows")


def test_a_job_with_many_seeds_is_read_apart_and_shown_whole(embedded):
    labels = [f"/{'long/' * 200}{node}" for node in range(5000)]
    graph = embedded.upload("\n".join(f"{label},home" for label in labels).encode())
    seeds = dict.fromkeys(labels, 1.0)
    job = embedded.job(graph, personalization=seeds, damping=0.5)
    assert job["request"]["personalization"] == seeds
    assert job["result"]["top"][0]["score"] == pytest.approx(1 / 3)
    embedded.http.delete(f"/v1/graphs/{graph['id']}?cascade=true")
    refused = embedded.http.post("/v1/jobs", json=job["request"])
    assert (refused.status_code, refused.json()["code"]) == (404, "graph_not_found")
