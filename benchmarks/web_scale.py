"""A graph larger than the server's memory, beside one that fits: time, memory, disk and residual.

    python -m benchmarks.web_scale [--keep FOLDER] [--large NODES LINKS] [--memory 6GiB]

Both are generated in Common Crawl's layout, imported in place and ranked by a real server. The full
size needs 13 GB of disk. The shards that `--keep` holds are used again.
"""

import argparse
import os
import shutil
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import psutil

from benchmarks.web_graph import generate
from tests.servers import Server

DAMPING, TOLERANCE = 0.85, 1e-9
WARM_UP = 100_000, 2_000_000
MOST_MEMORY, MOST_SLOWDOWN = 6 << 30, 2
QUESTIONS = [("search", "scores", {"contains": "abc"}), ("groups", "groups", {"by": "host"})]
GIB, BALLAST = 1 << 30, 64 << 20


class Watch:
    """During its block: the time, and the peaks of the server's anonymous memory and disk."""

    def __init__(self, server):
        self._server, self._over = server, threading.Event()
        self._thread = threading.Thread(target=self._sample)
        self.memory = self.worker = self.disk = 0

    def __enter__(self):
        self._started = time.perf_counter()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.seconds = time.perf_counter() - self._started
        self._over.set()
        self._thread.join()

    def _sample(self):
        parent = psutil.Process(self._server.popen.pid)
        processes = [parent, *parent.children(recursive=True)]
        used = shutil.disk_usage(self._server.data_dir).used
        while not self._over.wait(0.02):
            try:
                sizes = [process.memory_info() for process in processes]
            except psutil.NoSuchProcess:  # it was replaced
                processes = [parent, *parent.children(recursive=True)]
                continue
            held = [size.rss - size.shared for size in sizes]
            self.memory, self.worker = max(self.memory, sum(held)), max([self.worker, *held[1:]])
            self.disk = max(self.disk, shutil.disk_usage(self._server.data_dir).used - used)


def shards(root, nodes, links, dangling):
    folder = root / f"web-{nodes}-{links}-{dangling:.2f}"
    if not (folder / "complete").exists():
        generate(folder, nodes, links, dangling)
        (folder / "complete").touch()
    return folder


def ended(server, kind, work):
    while work["status"] in ("importing", "queued", "running"):
        work = server.get(f"/v1/{kind}/{work['id']}", wait=60)
    if work["error"]:
        sys.exit(work["error"]["detail"])
    return work


def import_and_rank(server, folder, named):
    body = {"files": [f"{folder.name}/edges"], "nodes": [f"{folder.name}/vertices"] * named}
    with Watch(server) as importing:
        sent = server.http.post("/v1/graphs/import/folder", json=body).raise_for_status()
        graph = ended(server, "graphs", sent.json())
    with Watch(server) as ranking:
        job = ended(server, "jobs", server.job(graph, 0, damping=DAMPING, tolerance=TOLERANCE))
    with (
        Watch(server) as exporting,
        server.http.stream("GET", f"/v1/jobs/{job['id']}/scores.csv") as answer,
    ):
        assert sum(chunk.count(b"\n") for chunk in answer.iter_bytes()) == graph["nodes"] + 1
    watches = {"import": importing, "job": ranking, "export": exporting}
    for name, path, query in QUESTIONS * named:
        with Watch(server) as watches[name]:
            answer = server.http.get(f"/v1/jobs/{job['id']}/{path}", params=query, timeout=None)
            assert answer.raise_for_status().json()["total"]
    return graph, job, watches


def rank_with_little_cache(server, graph, files, room):
    """Ballast takes all memory but `room`, so the links have to be read again and again."""
    done, ballast = threading.Event(), []

    def hold(until):
        while not until():
            spare = psutil.virtual_memory().available - room
            if spare > BALLAST:
                ballast.append(np.ones(BALLAST, np.uint8))
            elif spare < -BALLAST and ballast:
                ballast.pop()
            else:
                time.sleep(0.005)

    hold(lambda: psutil.virtual_memory().available - room <= BALLAST)
    (holder := threading.Thread(target=hold, args=[done.is_set])).start()
    try:
        with Watch(server) as ranking:
            job = ended(server, "jobs", server.job(graph, 0, damping=DAMPING, tolerance=TOLERANCE))
        with Watch(server) as reading, max(files, key=os.path.getsize).open("rb") as links:
            os.posix_fadvise(links.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            size = sum(map(len, iter(lambda: links.read(1 << 22), b"")))
    finally:
        done.set()
        holder.join()
    print(
        f"With {room / GIB:.1f} GiB of page cache: a job of {job['result']['iterations']} "
        f"iterations takes {ranking.seconds:.1f} s, and reading {size / GIB:.1f} GiB of links "
        f"takes {reading.seconds:.1f} s"
    )


def scores_by_id(folder, vector, best):
    """The vector lists hosts by their bytes, spelled forwards."""
    columns = {"separator": "\t", "has_header": False, "new_columns": ["id", "name"]}
    forwards = pl.col("name").str.split(".").list.reverse().list.join(".")
    files = sorted((folder / "vertices").iterdir())
    hosts = pl.concat(pl.read_csv(file, **columns).with_columns(forwards) for file in files)
    hosts = hosts.sort("name")
    assert hosts["name"][int(vector.argmax())] == best
    scores = np.empty(len(hosts))
    scores[hosts["id"].to_numpy()] = vector
    return scores


def residual(folder, scores, ids):
    """‖x − Gx‖₁ by one pass over the shards, with none of Branchrank's code."""
    count, is_node = len(scores), np.full(ids, len(scores) == ids)
    for file in (
        (folder / "edges").iterdir() if count < ids else ()
    ):  # an id with no link is no node
        is_node[pl.read_csv(file, separator="\t", has_header=False).to_numpy()] = True
    number_of = np.cumsum(is_node, dtype=np.int32) - 1
    arrived, is_dangling = np.zeros(count), np.ones(count, bool)
    for file in sorted((folder / "edges").iterdir()):
        rows = pl.read_csv(file, separator="\t", has_header=False)
        sources, targets = (number_of[column.to_numpy()] for column in rows)
        assert is_dangling[sources].all(), "all links of a source are in one shard"
        is_dangling[sources] = False
        arrived += np.bincount(targets, scores[sources] / np.bincount(sources)[sources], count)
    restart = (1 - DAMPING + DAMPING * scores[is_dangling].sum()) / count
    return np.abs(scores - DAMPING * arrived - restart).sum()


def measure(root, nodes, links, options):
    """Prints its findings. Returns nanoseconds per link, the peak memory, and the proven error."""
    folder, small = (shards(root, *size, options.dangling) for size in ((nodes, links), WARM_UP))
    settings = {"BRANCHRANK_IMPORT_DIR": str(root), "BRANCHRANK_MEMORY_BYTES": options.memory}
    with TemporaryDirectory() as data, Server(data, workers=2, env=settings) as server:
        import_and_rank(server, small, not options.ids)
        graph, job, watches = import_and_rank(server, folder, not options.ids)
        files = [Path(data, name) for name in server.files() if graph["id"] in name]
        stored = sum(file.stat().st_size for file in files)
        if options.page_cache and 4 * links > options.page_cache * GIB:
            rank_with_little_cache(server, graph, files, options.page_cache * GIB)
        vector, result = server.vectors(job)[0], job["result"]
    assert graph["edges"] == links
    if not options.ids:
        vector = scores_by_id(folder, vector, result["top"][0]["node"])
    left, nodes = residual(folder, vector, nodes), len(vector)
    error = left / (1 - DAMPING)

    print(
        f"{links:,} links and {nodes:,} nodes, placement {result['placement']}, "
        f"{stored / GIB:.2f} GiB stored, {job['memory_bytes'] / GIB:.2f} GiB estimated"
    )
    for name, watch in watches.items():
        print(
            f"  {name:6} {watch.seconds:7.1f} s, peaks of {watch.memory / GIB:.2f} GiB of memory, "
            f"{watch.memory / nodes:.0f} bytes a node "
            f"({watch.worker / GIB:.2f} in one job process) and {watch.disk / GIB:.2f} GiB of disk"
        )
    print(
        f"  solve  {result['seconds']['solve']:7.1f} s, {result['iterations']} iterations, "
        f"bound {result['error_bound']:.2e}\n"
        f"  the independent residual is {left:.2e}, so the error is at most {error:.2e}"
    )
    importing, ranking = watches["import"], watches["job"]
    seconds = [importing.seconds, result["seconds"]["solve"], importing.seconds + ranking.seconds]
    return np.array(seconds) * 1e9 / links, max(importing.memory, ranking.memory), error


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--keep", type=Path, help="a folder for the generated shards")
    size = {"type": int, "nargs": 2, "metavar": ("NODES", "LINKS")}
    parser.add_argument("--large", default=(25_000_000, 500_000_000), **size)
    parser.add_argument("--small", default=(1_500_000, 30_000_000), **size)
    parser.add_argument("--memory", default="6GiB", help="the server's BRANCHRANK_MEMORY_BYTES")
    parser.add_argument("--dangling", type=float, default=1 / 7, help="the share without links")
    parser.add_argument("--ids", action="store_true", help="leave the nodes' names out")
    parser.add_argument("--page-cache", type=float, help="rank again with so many GiB of it")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        root = (options.keep or Path(folder)).absolute()
        small, _, small_error = measure(root, *options.small, options)
        large, memory, error = measure(root, *options.large, options)
    for name, before, after in zip(("import", "solve", "both"), small, large, strict=True):
        print(f"{name:6} {before:6.1f} and {after:6.1f} ns a link: {after / before:.2f}×")
    targets = {
        "memory": memory <= MOST_MEMORY,
        "time per link": large[-1] <= MOST_SLOWDOWN * small[-1],
        "error": max(error, small_error) <= TOLERANCE,
    }
    if missed := [name for name, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
