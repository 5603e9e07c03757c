"""From a request of any kind to its solution."""

import time

import numpy as np
import polars as pl

from branchrank.engine import pagerank
from branchrank.engine.driver import Observer, Steps, drive
from branchrank.engine.requests import PageRankRequest, Request
from branchrank.engine.seeds import Seeds
from branchrank.engine.solution import Solution
from branchrank.graph import Graph, Labels, build_graph


def check(graph: Graph, request: Request) -> None:
    """Raise what `solve` would refuse. Reads only the labels."""
    _prepare(graph, request)


def solve(graph: Graph, request: Request, observe: Observer | None = None) -> Solution:
    started = time.perf_counter()
    steps, seeds = _prepare(graph, request)
    solution, trace = drive(steps, observe)
    solution.trace, solution.seconds = trace, time.perf_counter() - started
    solution.summary.iterations = len(trace)
    solution.summary.ignored_seeds = list(seeds.ignored)
    return solution


def _prepare(graph: Graph, request: Request) -> tuple[Steps[Solution], Seeds]:
    """Each kind checks its request at once, and leaves the work to the steps that it returns."""
    seeds = Seeds(graph, request.unknown_seeds == "ignore")
    return pagerank.prepare(graph, request, seeds), seeds


def warm_up() -> None:
    """Load the kernels that most jobs need, compiling them if they are not cached."""
    labels = Labels(pl.Series([0, 1, 2]))
    sources, targets = np.array([[0, 1, 1], [1, 0, 2]], dtype=np.uint32)
    for weights in (None, np.array([1.0, 2.0, 3.0])):
        solve(build_graph(labels, sources, targets, weights), PageRankRequest())
