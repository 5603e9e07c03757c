import numpy as np
import pytest

from branchrank.errors import TooLarge
from branchrank.service.admission import placement
from branchrank.service.admission.job_requests import JOB_REQUEST
from branchrank.service.settings import Settings
from branchrank.service.storage.records import GraphFacts, Outcome
from branchrank.service.storage.store import Store, open_blobs

SCHEDULER = "tcp://127.0.0.1:1"  # never contacted


@pytest.fixture
def choose(tmp_path):
    """For a graph of 100M nodes and 4B links."""
    store = Store(open_blobs(Settings(data_dir=tmp_path)))
    sizes = {"nodes": 10**8, "edges": 4 * 10**9, "stored_bytes": 18 * 10**9}
    facts = GraphFacts(**sizes, directed=True, weighted=False, report=None)
    store.commit("g", Outcome(status="ready", graph=facts))

    def choose(memory, scheduler=None, **fields):
        settings = Settings(memory_bytes=memory, dask_scheduler=scheduler)
        request = JOB_REQUEST.validate_python({"graph_id": "g", **fields})
        return placement.choose(request, store, settings)

    return choose


def test_auto_takes_the_first_place_with_room(choose):
    places = [choose(memory, SCHEDULER) for memory in ("200GB", "30GB", "13GB")]
    assert places == ["memory", "disk", "cluster"]


@pytest.mark.parametrize(
    ("memory", "scheduler", "fields"),
    [
        ("13GB", None, {}),
        ("1GB", SCHEDULER, {}),
        ("30GB", SCHEDULER, {"placement": "memory"}),
        ("13GB", SCHEDULER, {"kind": "diffusion", "steps": 1}),
    ],
)
def test_a_job_with_no_room_is_refused(choose, memory, scheduler, fields):
    with pytest.raises(TooLarge, match="needs about"):
        choose(memory, scheduler, **fields)


def test_a_job_runs_where_it_is_sent(server):
    graph = server.graph([["a", "b"], ["b", "c"], ["c", "b"]])
    jobs = [server.job(graph, reverse=True, placement=place) for place in ("disk", "auto")]
    assert [job["result"]["placement"] for job in jobs] == ["disk", "memory"]
    assert np.abs(server.vectors(jobs[0]) - server.vectors(jobs[1])).sum() < 2e-9


def test_a_server_without_a_cluster_says_so(server):
    body = {"graph_id": server.graph([["a", "b"]])["id"], "placement": "cluster"}
    problem = server.http.post("/v1/jobs", json=body).json()
    assert (problem["status"], problem["code"]) == (422, "placement_unavailable")
    assert "BRANCHRANK_DASK_SCHEDULER" in problem["detail"]
