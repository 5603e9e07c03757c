"""PageRank on Dask workers against one machine: agreement, traffic, memory, and a killed worker.

    python -m benchmarks.cluster [GRAPH ...]

Every process runs on this machine, so the times show the cost of sharing a job, and not the gain.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.inputs import GRAPHS
from tests.dask_cluster import DaskCluster
from tests.servers import Server, wait_until

MIB = 1 << 20


def import_and_solve(server, name, folder):
    """The graph, and its job and vector on one machine."""
    sources, targets, weights = GRAPHS[name]()
    columns = {"source": sources, "target": targets} | (
        {} if weights is None else {"weight": weights}
    )
    pl.DataFrame(columns).write_parquet(file := folder / "links.parquet")
    graph = server.upload(file, name=name)
    job = server.job(graph, placement="memory")
    result = job["result"]
    print(
        f"{name}: {graph['nodes']:,} nodes, {graph['edges']:,} links. One machine takes "
        f"{result['iterations']} iterations and {result['seconds']['solve']:.2f} s"
    )
    return graph, result, server.vectors(job)


def memory(pid, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) << 10


def forget_peak(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def check(server, job, alone, vector):
    """The job's result, and how it agrees with one machine's."""
    result = server.finished(job)["result"]
    distance = np.abs(server.vectors(job) - vector).sum()
    allowed = result["error_bound"] + alone["error_bound"]
    assert result["placement"] == "cluster"
    assert distance <= allowed <= 2e-9, (distance, allowed)
    return result, f"distance {distance:.1e} <= {allowed:.1e}"


def last_shares(server):
    lines = [line for line in server.log().splitlines() if '"shares"' in line]
    return json.loads(lines[-1])["shares"]


def measure(server, dask, graph, alone, vector):
    pids = {worker.address: worker.popen.pid for worker in dask.workers}
    pids["coordinator"], pids["scheduler"] = server.children()[0], dask.scheduler.popen.pid
    before = {name: memory(pid, "VmRSS") for name, pid in pids.items()}
    for pid in pids.values():
        forget_peak(pid)
    job = server.job(graph, placement="cluster")
    result, agreement = check(server, job, alone, vector)
    seconds = [row["seconds"] for row in server.get(f"/v1/jobs/{job['id']}/trace")["items"]]
    shares = {share["worker"]: share for share in last_shares(server)}
    moved = sum(share["bytes_sent"] for share in shares.values()) / result["iterations"]
    print(
        f"\n{graph['name']}, {len(shares)} workers: {result['iterations']} iterations, "
        f"{result['seconds']['solve']:.2f} s, of which {seconds[0]:.2f} s until the first; "
        f"{agreement}\n  per generation: {1000 * np.median(np.diff(seconds)):.1f} ms, "
        f"{moved / MIB:.2f} MiB moved (a vector has {8 * graph['nodes'] / MIB:.1f} MiB)"
    )
    print(f"  {'':12}{'rows':>12}{'links':>12}{'ghosts':>12}{'MiB before':>12}{'peak MiB':>12}")
    for name, pid in pids.items():
        held = [shares.get(name, {}).get(part, 0) for part in ("rows", "links", "ghosts")]
        figures = [*held, before[name] // MIB, memory(pid, "VmHWM") // MIB]
        print(f"  {'worker' if name in shares else name:12}" + "".join(f"{x:12,}" for x in figures))
    return result["iterations"]


def kill_half_way(server, dask, iterations, graph, alone, vector):
    job = server.job(graph, wait=0, placement="cluster")
    path = f"/v1/jobs/{job['id']}"
    rows = wait_until(lambda: server.get(f"{path}/trace", after=iterations // 2)["items"])
    dask.workers.pop().kill()
    result, agreement = check(server, job, alone, vector)
    resumed = re.search(rf"{job['id']} goes on after iteration (\d+)", server.log())
    assert len(last_shares(server)) == len(dask.workers), "the job ended before the kill"
    print(
        f"\n{graph['name']}, one worker killed at iteration {rows[-1]['iteration']}: the other "
        f"{len(dask.workers)} went on after iteration {resumed[1] if resumed else 0}, and ended at "
        f"{result['iterations']}; {agreement}"
    )


def main(names):
    with tempfile.TemporaryDirectory() as scratch, DaskCluster() as dask:
        data, env = Path(scratch, "data"), {"BRANCHRANK_DASK_SCHEDULER": dask.address}
        with Server(data) as server:
            cases = [import_and_solve(server, name, Path(scratch)) for name in names]
        for count in (2, 4):
            while dask.workers:  # a fresh process shows its memory best
                dask.workers.pop().kill()
            dask.add_workers(*[1] * count)
            with Server(data, env=env) as server:
                # A first job loads the kernels.
                server.job(server.graph([[n, n * n % 99] for n in range(99)]), placement="cluster")
                iterations = [measure(server, dask, *case) for case in cases]
        with Server(data, env=env | {"BRANCHRANK_CHECKPOINT_SECONDS": "0.2"}) as server:
            kill_half_way(server, dask, iterations[-1], *cases[-1])


if __name__ == "__main__":
    main(sys.argv[1:] or ["cnr-2000", "web-32M"])
