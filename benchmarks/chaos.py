"""Jobs, under random faults: `python -m benchmarks.chaos [JOBS [SEED]]`.

Every accepted job has to end once, with the vector that a direct solve gives.
"""

import os
import random
import signal
import socket
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve

from tests.servers import (
    PATIENCE,
    Redis,
    Server,
    Worker,
    filled,
    free_port,
    half_read,
    small_disk,
    wait_until,
)

NODES = 20_011
JOBS_PER_GRAPH = 25
CLIENTS, MOST_ROUNDS = 6, 16


class Cluster:
    """A fault harms only its own processes and folder, and then ends."""

    def __init__(self, folder, stack, rng):
        self.folder, self._stack, self._rng, self._port = Path(folder), stack, rng, free_port()
        self.redis = stack.enter_context(Redis())
        self.workers = [stack.push(Worker(folder, self.redis.url)) for _ in range(2)]
        self.server = self._start_server()
        for worker in self.workers:
            worker.__enter__()
        self.url = self.server.url
        self.killed_at = {}
        """For each job that was running when a worker was killed."""

    def kill_worker(self):
        self.workers.pop(self._rng.randrange(2)).kill()
        self.killed_at = dict.fromkeys(self.starts(), time.time()) | self.killed_at
        self.workers.append(self._stack.enter_context(Worker(self.folder, self.redis.url)))

    def kill_job_process(self):
        os.kill(wait_until(self._rng.choice(self.workers).children)[0], signal.SIGKILL)

    def kill_server(self):
        self.server.kill()
        self.server = self._start_server()

    def kill_redis(self):
        self.redis.kill()
        time.sleep(self._rng.random())
        self.redis = self._stack.enter_context(Redis(self.redis.port))

    def empty_redis(self):
        self.redis.client.flushall()

    def fill_redis(self):
        self.redis.client.config_set("maxmemory", 1)
        time.sleep(2 * self._rng.random())
        self.redis.client.config_set("maxmemory", 0)

    def fill_disk(self):
        with filled(self.folder):
            time.sleep(2 * self._rng.random())

    def drop_clients(self):
        for job in self.server.get("/v1/jobs", limit=10)["items"]:
            for route in ("scores.csv", "scores.npy", "events"):
                half_read(self.server, f"/v1/jobs/{job['id']}/{route}").close()
        with socket.create_connection(("127.0.0.1", self._port)) as sender:
            sender.sendall(_HALF_AN_UPLOAD)

    def starts(self):
        """How often each unfinished import or job has been started, if it has."""
        counts = {}
        for pending in (self.folder / "index/pending").glob("*"):
            with suppress(FileNotFoundError):
                counts[pending.name] = len(self.attempts(pending.name))
        return {work_id: count for work_id, count in counts.items() if count}

    def attempts(self, work_id):
        return list((self.folder / "files" / work_id / "attempts").iterdir())

    def _start_server(self):
        server = Server(self.folder, self.redis.url, workers=0, port=self._port)
        return self._stack.enter_context(server)


FAULTS = (
    "kill_worker",
    "kill_job_process",
    "kill_server",
    "kill_redis",
    "empty_redis",
    "fill_redis",
    "drop_clients",
)
_HALF_AN_UPLOAD = (
    b"POST /v1/graphs/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n1,2\n'
)


def targets_of(graph):
    """One link from each node. Their long cycles keep a job busy for a tenth of a second."""
    return (np.arange(NODES) ** 2 + graph) % NODES


def exact(graph, request):
    links = sp.csc_array((np.ones(NODES), (targets_of(graph), np.arange(NODES))), (NODES, NODES))
    restart = np.bincount(request["personalization"], minlength=NODES).astype(float)
    scores = spsolve(sp.identity(NODES, format="csc") - request["damping"] * links, restart)
    return scores / scores.sum()


def finish(http, path, key, **sent):
    """Create something and wait for its end, through any outage."""

    def answer(method, address, **request):
        with suppress(httpx.TransportError):
            answered = http.request(method, address, **request)
            is_full = answered.status_code == 503 and answered.json()["code"] == "disk_full"
            return None if is_full else answered.raise_for_status()

    created = wait_until(lambda: answer("POST", path, headers={"Idempotency-Key": key}, **sent))
    address = created.headers["location"]

    def ended():
        state = answer("GET", address, params={"wait": 5})
        is_open = not state or state.json()["status"] in ("importing", "queued", "running")
        return None if is_open else state.json()

    return wait_until(ended)


def run(folder, jobs, seed):
    rng, faults = random.Random(seed), Counter()
    requests = [
        {"damping": rng.uniform(0.98, 0.99), "personalization": rng.sample(range(NODES), 50)}
        for _ in range(jobs)
    ]
    with ExitStack() as stack:
        can_fill = stack.enter_context(small_disk(folder, (64 << 20) + jobs * (400 << 10)))
        kinds = [*FAULTS, *["fill_disk"] * can_fill]
        cluster = Cluster(folder, stack, rng)
        http = httpx.Client(base_url=cluster.url, timeout=PATIENCE, trust_env=False)
        stack.enter_context(http)

        def client(number):
            graph = number // JOBS_PER_GRAPH  # its jobs race to import it, under one key
            links = "".join(f"{n}\t{target}\n" for n, target in enumerate(targets_of(graph)))
            stored = finish(http, "/v1/graphs/import", f"g{graph}", files={"file": links.encode()})
            body = {"graph_id": stored["id"], "schedule": {"type": "constant"}, **requests[number]}
            return finish(http, "/v1/jobs", f"j{number}", json=body)

        clients = ThreadPoolExecutor(CLIENTS)
        stack.callback(clients.shutdown, cancel_futures=True)
        running = [clients.submit(client, number) for number in range(jobs)]
        # The faults are spread over the jobs, in rounds of all kinds.
        count = min(-(-jobs // JOBS_PER_GRAPH), MOST_ROUNDS)
        rounds = [rng.sample(kinds, len(kinds)) for _ in range(count)]
        plan = [fault for faults_of_round in rounds for fault in faults_of_round]
        for step, fault in enumerate(plan, 1):
            due = step * (jobs - CLIENTS) // (len(plan) + 1)
            wait_until(lambda due=due: sum(one.done() for one in running) >= due)
            time.sleep(rng.random() / 4)
            getattr(cluster, fault)()
            faults[fault] += 1
        ended = [one.result() for one in running]
        return {"faults": dict(faults), **check(cluster, requests, ended)}


def check(cluster, requests, ended):
    server, errors, recoveries = cluster.server, [], [0]
    wait_until(lambda: not cluster.starts())
    kept = server.get("/v1/jobs", limit=10_000)["items"]
    assert kept == sorted(ended, key=lambda job: job["id"], reverse=True), (
        "a job changed or doubled"
    )
    assert server.get("/v1/graphs")["total"] == -(-len(ended) // JOBS_PER_GRAPH)
    for number, (request, job) in enumerate(zip(requests, ended, strict=True)):
        assert job["status"] == "succeeded", job
        assert len(cluster.attempts(job["id"])) == 1
        errors.append(
            np.abs(server.vectors(job)[0] - exact(number // JOBS_PER_GRAPH, request)).sum()
        )
        assert errors[-1] <= job["result"]["error_bound"] + 1e-12 <= 1.001e-9
        if killed_at := cluster.killed_at.get(job["id"]):
            recoveries.append(datetime.fromisoformat(job["finished_at"]).timestamp() - killed_at)
    return {
        "jobs": len(ended),
        "largest error": float(max(errors)),
        "longest from a worker's death to its job's end": max(recoveries),
    }


def main(jobs=200, seed=0):
    with TemporaryDirectory() as folder:
        for name, value in run(folder, jobs, seed).items():
            print(f"{name}: {value}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
