import errno
import os
import signal
import time

import numpy as np
import pytest

from branchrank.engine import Checkpoint, TraceRow
from branchrank.service.settings import Settings
from branchrank.service.storage.checkpoints import Checkpoints, fruitless_starts
from branchrank.service.storage.ids import new_id
from branchrank.service.storage.store import Store, open_blobs
from tests.graphs import graph_of
from tests.servers import Server, wait_until

JOB = new_id("j")


@pytest.fixture
def store(tmp_path):
    return Store(open_blobs(Settings(data_dir=tmp_path)))


def start(store, edges="ab bc", seconds=0):
    """An attempt's keeper, and the checkpoint that it goes on from."""
    keeper = Checkpoints(
        store.blobs, JOB, store.start_attempt(JOB), graph_of(edges).layout, seconds
    )
    return keeper, keeper.latest()


def after(iterations):
    trace = [TraceRow(row + 1, 0.5, 0.25 if row else None, 1.5) for row in range(iterations)]
    return lambda: Checkpoint(trace, {"mass": np.full(3, float(iterations))})


def test_only_the_newest_is_kept_and_starts_are_counted_from_it(store, tmp_path):
    start(store)[0].offer(after(1))
    start(store)[0].offer(after(2))
    assert len(list(tmp_path.rglob("manifest.json"))) == 1
    assert not fruitless_starts(store, JOB)
    _, (trace, vectors) = start(store)
    assert (trace, vectors["mass"].tolist()) == (after(2)().trace, [2, 2, 2])
    assert len(fruitless_starts(store, JOB)) == 1


def test_a_short_job_writes_nothing(store, tmp_path):
    start(store, seconds=60)[0].offer(pytest.fail)
    assert not list(tmp_path.rglob("checkpoints"))


def test_a_slow_save_puts_off_the_next(store, monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def slowly():
        clock[0] += 5
        return after(1)()

    keeper, _ = start(store, seconds=1)
    while clock[0] < 600:
        clock[0] += 1
        keeper.offer(slowly)
    assert keeper.saved == 11


@pytest.mark.parametrize("file", ["mass.npy", "trace.npy", "manifest.json"])
def test_a_damaged_one_is_ignored(store, tmp_path, file):
    start(store)[0].offer(after(1))
    (path,) = tmp_path.rglob(file)
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    assert start(store)[1] is None


def test_one_for_another_order_of_rows_is_ignored(store):
    start(store)[0].offer(after(1))
    assert start(store, "cb ba")[1] is None


def test_a_full_disk_keeps_the_one_before(store, monkeypatch):
    def put(*_, **__):
        raise OSError(errno.ENOSPC, "full")

    start(store)[0].offer(after(1))
    keeper, _ = start(store)
    with monkeypatch.context() as patched:
        patched.setattr(store.blobs, "put", put)
        keeper.offer(after(2))
    assert len(start(store)[1].trace) == 1


def test_a_job_goes_on_after_its_process_and_its_server_are_killed(tmp_path):
    """There are more kills than a job without progress is allowed."""
    env, steps = {"BRANCHRANK_CHECKPOINT_SECONDS": "0.05"}, 15_000
    ring = [[node, (node + 1) % 7001] for node in range(7001)]

    def saved():
        return {path.parent.name[:26] for path in tmp_path.glob("files/*/checkpoints/*/*.json")}

    with Server(tmp_path, env=env) as server:
        request = {"kind": "diffusion", "start": ["0"], "steps": steps}
        job, attempts = server.job(server.graph(ring), wait=0, **request), set()
        for kill in range(3):
            attempts |= wait_until(lambda: saved() - attempts)  # noqa: B023
            os.kill(server.popen.pid if kill == 2 else server.children()[0], signal.SIGKILL)
    with Server(tmp_path, env=env) as server:
        assert server.finished(job)["result"]["iterations"] == steps
        assert "goes on after iteration" in server.log()
        assert server.vectors(job)[0, steps % 7001] == 1
        wait_until(lambda: not saved())
