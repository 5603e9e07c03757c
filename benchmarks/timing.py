"""Timing for side-by-side comparisons."""

import multiprocessing
import re
import time
from pathlib import Path


def best_of(work, repeats=7, budget=4.0):
    """The shortest of a few runs, and the last result. Long work is run fewer times."""
    times = []
    while len(times) < repeats and (len(times) < 2 or sum(times) < budget):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def limited(seconds, work, *arguments):
    """`best_of` in a process of its own, for a peer that may never end: then (None, None)."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def run():
        started, result = time.perf_counter(), work(*arguments)
        first = time.perf_counter() - started
        sender.send(best_of(lambda: work(*arguments), budget=1) if first < 0.7 else (first, result))

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else (None, None)
    except EOFError:
        return None, None
    finally:
        process.kill()
        process.join()


def peak_megabytes():
    """The most memory that this process has held."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000
