import errno
import json
import os
import time

import numpy as np
import polars as pl
import pytest

from branchrank.errors import Conflict, NotFound
from branchrank.formats import GraphDocument, Imported, read_document
from branchrank.graph.graph import Graph
from branchrank.service import store as store_module
from branchrank.service.blobs import Blobs
from branchrank.service.bundles import Damaged
from branchrank.service.ids import new_id
from branchrank.service.records import GraphSubmission, Idempotency, JobSubmission, Outcome, Problem
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store

EDGES = [["a", "b", 2], ["b", "c", 1], ["c", "a", 1], ["a", "c", 1]]


@pytest.fixture
def store(tmp_path):
    return Store(Blobs(tmp_path))


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def add_graph(store, imported=None):
    imported = imported or read_document(GraphDocument(edges=EDGES))
    graph = GraphSubmission(name="site")
    Shelf(store, Settings()).accept(graph, imported.graph, imported.report)
    return graph


def add_job(store, graph):
    job = JobSubmission(kind="pagerank", graph_id=graph.id)
    with store.accepting(job):
        return job


def test_the_first_outcome_stands_and_other_attempts_are_dropped(store):
    job = add_job(store, add_graph(store))
    store.start_attempt(job.id)
    assert list(store.pending()) == [job.id]
    store.commit(job.id, Outcome(status="cancelled"))
    store.commit(job.id, Outcome(status="succeeded"))
    store.tidy(job.id)
    assert store.outcome(job.id).status == "cancelled"
    assert not store.pending()
    assert not store.attempts(job.id)


def test_a_full_disk_fails_the_one_request_and_keeps_nothing(store, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = files_in(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as raised:
        add_graph(store)
    assert Problem.of(raised.value).code == "disk_full"
    assert files_in(tmp_path) == before


def test_deleting_writes_nothing_so_it_works_on_a_full_disk(store, tmp_path, monkeypatch):
    before = files_in(tmp_path)
    graph = add_graph(store)
    add_job(store, graph)
    monkeypatch.delattr(Blobs, "put")
    store.delete(graph)
    assert files_in(tmp_path) == before


def test_a_repeat_finishes_accepting_what_a_crash_left_with_only_its_receipt(store, monkeypatch):
    idempotency = Idempotency(key="k", request="r")
    job = JobSubmission(kind="pagerank", graph_id=add_graph(store).id, idempotency=idempotency)
    with monkeypatch.context() as crashing:
        crashing.setattr(Blobs, "copy", lambda *_: None)
        with store.accepting(job, b"{}"):
            assert store.accepted_before(idempotency) is None
    assert store.pending() == []
    assert store.accepted_before(idempotency) == job.id
    assert (store.pending(), store.request(job.id)) == ([job.id], b"{}")


def test_a_sweep_finishes_an_interrupted_deletion(store, tmp_path, monkeypatch):
    before = files_in(tmp_path)
    graph = add_graph(store)
    add_job(store, graph)
    with monkeypatch.context() as crashing:
        crashing.setattr(Blobs, "delete", lambda *_: None)
        store.delete(graph)
    store.sweep()
    assert files_in(tmp_path) == before


def test_a_sweep_removes_what_was_abandoned_and_nothing_else(store, tmp_path, monkeypatch):
    add_job(store, add_graph(store))
    accepted = files_in(tmp_path)
    store.start_attempt(new_id("g"))
    (tmp_path / "scratch" / "notes.txt").write_text("not ours")
    with store.blobs.scratch() as folder:
        (folder / "half").write_text("written")
        store.sweep()
        assert len(files_in(tmp_path) - accepted) == 3  # they may still be in use
        monkeypatch.setattr(store_module, "ABANDONED_SECONDS", -1)
        store.sweep()
        assert files_in(tmp_path) - accepted == {"scratch/notes.txt"}
        assert files_in(tmp_path) >= accepted


def test_work_is_not_pending_until_it_is_accepted(store):
    graph = GraphSubmission(name=None)
    with store.accepting(graph):
        assert store.pending() == []
    assert store.pending() == [graph.id]


def test_the_index_is_rebuilt_when_it_is_missing(store, tmp_path):
    add_job(store, add_graph(store))
    before = files_in(tmp_path)
    store.blobs.delete("index")
    with pytest.raises(NotFound):
        store.graph("site")
    Store(Blobs(tmp_path))
    assert files_in(tmp_path) == before


def test_a_long_listing_sees_what_another_process_adds(tmp_path):
    reader, writer = Blobs(tmp_path), Blobs(tmp_path)
    for number in range(600):
        writer.put(f"many/{number:03}", durable=False)
    time.sleep(0.05)
    for number in range(600, 650):
        assert reader.names("many")[-1] == str(number - 1)
        writer.put(f"many/{number}", durable=False)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "format.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(Conflict, match="format 2"):
        Store(Blobs(tmp_path))


def test_everything_about_a_graph_is_stored(store):
    imported = read_document(GraphDocument(edges=EDGES))
    plain, report = imported.graph, imported.report
    graph = Graph(
        *(plain.labels, plain.offsets, plain.targets, plain.weights),
        lost={"nofollow": np.array([1.0, 0, 0]), "outbound": np.array([0, 2.0, 0])},
        attributes=pl.DataFrame({"status_code": [200, None, 404]}),
        aliases=pl.DataFrame({"alias": ["old"], "node": ["a"]}),
    )
    loaded = Shelf(store, Settings()).graph(add_graph(store, Imported(graph, report)).id)
    assert loaded.labels.same_as(graph.labels)
    assert loaded.attributes.equals(graph.attributes)
    assert loaded.aliases.equals(graph.aliases)
    for part in ("offsets", "targets", "weights", "lost", "directed"):
        np.testing.assert_equal(getattr(loaded, part), getattr(graph, part))


def flip_last_byte(file):
    content = file.read_bytes()
    file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def test_a_damaged_graph_is_detected_and_a_damaged_matrix_is_rebuilt(store, tmp_path):
    def matrix_source():
        shelf = Shelf(store, Settings())
        return shelf.load_matrix(graph.id, shelf.graph(graph.id), reverse=False)

    graph = add_graph(store)
    flip_last_byte(next(tmp_path.glob("files/*/layout-*/*.npy")))
    assert [matrix_source(), matrix_source()] == ["built", "store"]
    flip_last_byte(next(tmp_path.glob("files/*/attempts/*/weights.npy")))
    with pytest.raises(Damaged, match=r"weights\.npy"):
        matrix_source()
