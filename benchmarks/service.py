"""The service through HTTP, embedded and on Redis: `python -m benchmarks.service`.

Times a tiny job's round trip, and cnr-2000 from upload to download, with igraph beside it.
"""

import time
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import igraph
import numpy as np

from tests import oracles, servers
from tests.needs import shared_path

TINY_JOBS = 200
REPEATS = 7


def timed(work):
    started = time.perf_counter()
    answer = work()
    return 1000 * (time.perf_counter() - started), answer


def show(what, milliseconds, note=""):
    print(f"  {what:<34}{milliseconds:9.1f} ms  {note}".rstrip())


def tiny_jobs(server):
    edges = [["a", "b"], ["b", "c"], ["c", "a"], ["a", "c"]]
    graph = server.graph(edges)
    for what, request in {
        "tiny job, with wait": lambda: server.job(graph)["result"]["top"],
        "tiny POST /v1/rank": lambda: server.http.post("/v1/rank", json={"edges": edges}).json(),
    }.items():
        times = [timed(request)[0] for _ in range(20 + TINY_JOBS)][20:]
        show(what, median(times), f"p99 {quantiles(times, n=100)[-1]:.1f} ms")


def crawl(server, path, peer):
    uploads = [timed(lambda: server.upload(path)) for _ in range(3)]
    show("cnr-2000: upload and import", median(elapsed for elapsed, _ in uploads))
    trips, solves, peer_solves = [], [], []
    for _ in range(REPEATS):  # in turn, so that both meet the same noise
        elapsed, job = timed(lambda: server.job(uploads[-1][1]))
        trips.append(elapsed)
        solves.append(1000 * job["result"]["seconds"]["solve"])
        elapsed, peer_scores = timed(peer.pagerank)
        peer_solves.append(elapsed)
    distance = np.abs(server.vectors(job)[0] - peer_scores).sum()
    show("job, with wait", median(trips), f"first {trips[0]:.1f} ms")
    show("seconds.solve", median(solves), f"{median(peer_solves) / median(solves):.1f}× igraph")
    show("igraph pagerank()", median(peer_solves), f"L1 distance {distance:.1e}")
    for route in ("scores", "scores?node=0", "scores.npy", "scores.parquet", "scores.csv"):
        address = f"/v1/jobs/{job['id']}/{route}"
        times = [timed(lambda: server.http.get(address).raise_for_status())[0] for _ in range(5)]  # noqa: B023
        show(route, median(times), f"first {times[0]:.1f} ms")


def main():
    path = shared_path("graphs/cnr-2000.tsv.gz")
    labels, adjacency = oracles.read_edge_file(path)
    peer = igraph.Graph(len(labels), np.column_stack(adjacency.nonzero()), directed=True)
    for title, start in {
        "Embedded": lambda folder: servers.Server(folder, workers=2),
        "Redis, an API-only server and two workers": servers.cluster,
    }.items():
        print(title)
        with TemporaryDirectory() as folder, start(folder) as server:
            tiny_jobs(server)
            crawl(server, path, peer)


if __name__ == "__main__":
    main()
