"""PageRank beside igraph, NetworKit and a SciPy loop, with every answer checked.

    python -m benchmarks.solver [GRAPH...]

Each contender runs alone in a fresh process. A peer is stopped once it has taken longer than the
fastest one before it, since only the fastest counts, or 15 times as long as Branchrank: igraph at
damping 0.99 sometimes runs for minutes.
"""

import multiprocessing
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import contenders
from benchmarks.inputs import GRAPHS, HELD_OUT
from benchmarks.timing import best_of, peak_megabytes

SEEDED = "cnr-2000-personalized"
HIGH_DAMPING = ("cnr-2000", "web-32M", "rmat-20", *HELD_OUT)
MOST_TIMES_OURS = 15
_WARM_UP = (3, *np.array([[0, 1, 1], [1, 0, 2]], dtype=np.uint32))


def compete(contender, path, dampings, report):
    """Reports the time to prepare and solve, then by damping: None once solved, and the results."""
    with np.load(path) as stored:
        graph = [stored.get(name) for name in ("count", "sources", "targets", "weights", "seeds")]
    graph[0] = int(graph[0])
    contender(*_WARM_UP, None if graph[3] is None else np.arange(1.0, 4), None)(0.85)
    before = peak_megabytes()
    if contender is contenders.branchrank:
        preparing = best_of(lambda: contender(*graph)(dampings[0]), repeats=5)[0]
        solve = contender(*graph)
    else:
        preparing, solve = None, contender(*graph)
    report.send((preparing, solve is not None))
    for damping in dampings:
        started = time.perf_counter()
        scores = solve(damping)
        seconds = time.perf_counter() - started
        report.send(None)
        if contender is contenders.branchrank or (contender in contenders.PEERS and seconds < 2):
            seconds = min(seconds, best_of(lambda damping=damping: solve(damping), 15, 1.5)[0])
        report.send((seconds, np.asarray(scores), peak_megabytes() - before))


def run(contender, path, limits):
    """The time to prepare and solve, and by damping (seconds, scores, megabytes) within limits."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    arguments = (contender, path, list(limits), sender)
    process = multiprocessing.get_context("spawn").Process(
        target=compete, args=arguments, daemon=True
    )
    process.start()
    sender.close()
    try:
        (preparing, able), results = receiver.recv(), {}
        for damping, limit in limits.items() if able else ():
            if not receiver.poll(limit):
                break
            receiver.recv()
            if limit and not receiver.poll(limit + 5):  # igraph may hang in a repeat, too
                break
            results[damping] = receiver.recv()
        return preparing, results
    finally:
        process.kill()
        process.join()


def run_each(contender, path, limits):
    """A peer that is stopped at one damping still gets the others."""
    results, left = {}, list(limits)
    while left:
        found = run(contender, path, {damping: limits[damping] for damping in left})[1]
        results, left = results | found, left[len(found) + 1 :]
    return results


def compare(name, folder):
    sources, targets, weights = GRAPHS[name.removesuffix("-personalized")]()
    count = max(sources.max(), targets.max()) + 1
    arrays = {"sources": sources.astype(np.uint32), "targets": targets.astype(np.uint32)}
    if weights is not None:
        arrays["weights"] = weights
    if name == SEEDED:
        arrays["seeds"] = np.random.default_rng(0).choice(count, 100, replace=False)
    np.savez(path := Path(folder, "graph.npz"), count=count, **arrays)
    dampings = (0.85, 0.99) if name in HIGH_DAMPING else (0.85,)
    _, exact = run(contenders.reference, path, dict.fromkeys(dampings))
    preparing, ours = run(contenders.branchrank, path, dict.fromkeys(dampings))
    fastest = {
        damping: (max(MOST_TIMES_OURS * ours[damping][0], 2), "or more: every peer was stopped")
        for damping in dampings
    }
    print(f"{name}: {count:,} nodes, {len(sources):,} links", "(held out)" * (name in HELD_OUT))
    for contender in (contenders.branchrank, *contenders.PEERS):
        limits = {damping: fastest[damping][0] + 0.3 for damping in dampings}
        results = ours if contender is contenders.branchrank else run_each(contender, path, limits)
        for damping in dampings:
            if damping not in results:
                print(f"    {contender.__name__:<11} {damping}  stopped as slower, or unable")
                continue
            seconds, scores, megabytes = results[damping]
            error = np.abs(scores - exact[damping][1]).sum()
            allowed = (1.1 if results is ours else 2) * contenders.ERROR
            assert error < allowed, f"{contender.__name__} is wrong by {error:.1e}"
            print(
                f"    {contender.__name__:<11} {damping} {1000 * seconds:10.1f} ms"
                f"  error {error:.1e}  peak {megabytes:5.0f} MB"
            )
            if results is not ours:
                fastest[damping] = min(fastest[damping], (seconds, contender.__name__))
    for damping, (seconds, peer) in fastest.items():
        print(f"  damping {damping}: {seconds / ours[damping][0]:.1f}× {peer}")
    ratio = fastest[dampings[0]][0] / preparing
    print(f"  preparing and solving once: {1000 * preparing:.0f} ms, {ratio:.1f}×", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for graph_name in sys.argv[1:] or [*GRAPHS, SEEDED]:
            compare(graph_name, scratch)
