"""Queries, batches, edits and look-ups through HTTP: `python -m benchmarks.queries [PART...]`.

Queries run at their default tolerance, beside igraph's in-process `personalized_pagerank`.
"""

import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from http.client import HTTPConnection
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import igraph
import numpy as np
import polars as pl

from benchmarks.inputs import GRAPHS
from benchmarks.service import show, timed
from benchmarks.timing import limited
from tests import servers
from tests.needs import shared_path

CRAWL = "cnr-2000"
BATCH, CLIENTS = 32, 16
PEER_SECONDS = 6


@cache
def links(name):
    return GRAPHS[name]()[:2]


@cache
def stored(server, name):
    file = io.BytesIO()
    pl.DataFrame(dict(zip(("source", "target"), links(name), strict=True))).write_parquet(file)
    return server.upload(file.getvalue())


def post(server, graph, route, body):
    """`body` is JSON already, since writing it is the client's work."""
    address, headers = f"/v1/graphs/{graph['id']}/{route}", {"Content-Type": "application/json"}
    return server.http.post(address, content=body, headers=headers).raise_for_status().json()


def ask(server, graph, seeds):
    return timed(partial(post, server, graph, "query", json.dumps({"seeds": seeds})))


def linking_nodes(name, count):
    """Seeds with out-links: the others take no work at all."""
    return np.random.default_rng(1).choice(np.unique(links(name)[0]), count, replace=False).tolist()


@cache
def peer_of(name):
    return igraph.Graph(np.column_stack(links(name)), directed=True)


def beside_igraph(server, name, what, seed_sets, peer_runs):
    graph, peer = stored(server, name), peer_of(name)
    ask(server, graph, seed_sets[0])
    times, answers = zip(*(ask(server, graph, seeds) for seeds in seed_sets), strict=True)
    peer_times = []
    for seeds, answer in zip(seed_sets[:peer_runs], answers, strict=False):
        reset = {"reset_vertices": seeds}
        if isinstance(seeds, dict):
            reset = {"reset": np.bincount([*seeds], [*seeds.values()], graph["nodes"]).tolist()}
        # For some seeds igraph does not end within minutes. Those do not count against it.
        seconds, exact = limited(PEER_SECONDS, partial(peer.personalized_pagerank, **reset))
        if seconds is None:
            print(
                f"  igraph gave no answer in {PEER_SECONDS} s for seeds such as {next(iter(seeds))}"
            )
            continue
        peer_times.append(1000 * seconds)
        error = sum(abs(row["score"] - exact[int(row["node"])]) for row in answer["items"])
        assert error <= answer["error_bound"] + 1e-9
    pushed = np.mean([answer["method"] == "push" for answer in answers])
    ratio = f"{median(peer_times) / median(times):.1f}× igraph ({median(peer_times):.0f} ms)"
    show(what, median(times), f"{ratio}, slowest {max(times):.1f} ms, {pushed:.0%} by push")


def crawl_queries(server):
    beside_igraph(server, CRAWL, "one seed", [[seed] for seed in linking_nodes(CRAWL, 300)], 7)
    rng, count = np.random.default_rng(0), stored(server, CRAWL)["nodes"]
    for size in (1000, 30_000):
        seed_sets = [
            dict(zip(rng.permutation(count)[:size].tolist(), rng.random(size), strict=True))
            for _ in range(7)
        ]
        beside_igraph(server, CRAWL, f"{size:,} weighted seeds", seed_sets, 2)


def many_clients(server):
    """On raw connections, since the clients share the two cores with the server."""
    graph, seeds = stored(server, CRAWL), linking_nodes(CRAWL, 2400)

    def ask_all(some):
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
            for seed in some:
                body, headers = json.dumps({"seeds": [seed]}), {"Content-Type": "application/json"}
                connection.request("POST", f"/v1/graphs/{graph['id']}/query", body, headers)
                assert b"items" in connection.getresponse().read()

    ask_all(seeds[:100])
    with ThreadPoolExecutor(CLIENTS) as clients:
        elapsed, _ = timed(
            lambda: [*clients.map(ask_all, (seeds[at::CLIENTS] for at in range(CLIENTS)))]
        )
    print(f"  {CLIENTS} clients: {1000 * len(seeds) / elapsed:.0f} queries a second", flush=True)


def small_world_queries(server):
    seed_sets = [[seed] for seed in linking_nodes("rmat-20", 11)]
    beside_igraph(server, "rmat-20", "rmat-20, one seed", seed_sets, 2)


def queries_during_a_job(server):
    graph = stored(server, CRAWL)
    job = server.job(graph, wait=0, steps=1_000_000)
    servers.wait_until(lambda: server.get(f"/v1/jobs/{job['id']}/trace")["total"])
    times = [ask(server, graph, [seed])[0] for seed in linking_nodes(CRAWL, 500)]
    server.http.post(f"/v1/jobs/{job['id']}/cancel").raise_for_status()
    show("one seed, during a long job", median(times), f"p99 {quantiles(times, n=100)[-1]:.1f} ms")


def batches(server):
    graph, seeds = stored(server, CRAWL), linking_nodes(CRAWL, 100 * BATCH)
    for size in (1, 100):
        seed_sets = [seeds[at * size : (at + 1) * size] for at in range(BATCH)]
        batch = [{"name": str(at), "personalization": each} for at, each in enumerate(seed_sets)]
        runs = [timed(partial(server.job, graph, batch=batch)) for _ in range(3)]
        together, job = sorted(runs, key=lambda run: run[0])[1]
        apart = sum(timed(partial(server.job, graph, personalization=s))[0] for s in seed_sets)
        parts = ", ".join(f"{k} {1000 * v:.0f}" for k, v in job["result"]["seconds"].items())
        note = f"{together / apart:.2f} of {BATCH} jobs ({apart:.0f} ms); {parts}"
        show(f"batch of {BATCH} × {size} seeds", together, note)


def edits(server):
    """Links to anywhere make most answers far from local."""
    path, rng = shared_path(f"graphs/{CRAWL}.tsv.gz"), np.random.default_rng(0)
    uploads, times = [], {"within 20 ids": [], "anywhere": []}
    for seed in linking_nodes(CRAWL, 21):
        elapsed, graph = timed(partial(server.upload, path))
        uploads.append(elapsed)
        ask(server, graph, [seed])
        sources, far = rng.integers(graph["nodes"], size=(2, graph["edges"] // 100))
        near = (sources + rng.integers(1, 21, len(sources))) % graph["nodes"]
        for runs, targets in zip(times.values(), (near, far), strict=True):
            body = json.dumps({"add": np.column_stack([sources, targets]).tolist()})
            elapsed, child = timed(partial(post, server, graph, "edits", body))
            runs.append((elapsed, ask(server, child, [seed])[0]))
            time.sleep(0.3)  # the matrix may be built in the background
    show("upload", median(uploads))
    for where, runs in times.items():
        both, edit = median(map(sum, runs)), median(edit for edit, _ in runs)
        shares = (f"{taken / median(uploads):.2f}" for taken in (both, max(map(sum, runs))))
        note = "{} of an upload, slowest {}; ".format(*shares) + f"the edit alone {edit:.0f} ms"
        show(f"1% more, {where}, + query", both, note)


def look_ups(server):
    graph = stored(server, "web-32M")
    job = server.job(graph)
    best = job["result"]["top"][0]
    print(f"  {graph['nodes']:,} nodes; the best has {best['in_links']:,} in-links")
    for route in (
        "scores",
        "scores?offset=2000000",
        "scores?node=1234567",
        "scores?min_in_links=5&order=asc",
        "explain?node=1234567",
        f"explain?node={best['node']}",
    ):
        read = partial(server.http.get, f"/v1/jobs/{job['id']}/{route}")
        times = [timed(lambda read=read: read().raise_for_status())[0] for _ in range(21)]
        show(route, median(times), f"first {times[0]:.1f} ms")


PARTS = [
    crawl_queries,
    many_clients,
    queries_during_a_job,
    batches,
    edits,
    small_world_queries,
    look_ups,
]


def main():
    with TemporaryDirectory() as folder, servers.Server(folder, workers=2) as server:
        for part in PARTS:
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                print(part.__name__, flush=True)
                part(server)


if __name__ == "__main__":
    main()
