"""From a request of any kind to its solution."""

import time
from collections.abc import Callable
from typing import assert_never

import numpy as np
import polars as pl

from branchrank.engine.kinds import pagerank
from branchrank.engine.kinds.pagerank import WarmStart
from branchrank.engine.model.checkpoint import Checkpoint, Keeper, State
from branchrank.engine.model.driver import Observer, Steps, TraceRow, drive
from branchrank.engine.model.requests import (
    DiffusionRequest,
    ForestRequest,
    PageRankRequest,
    Request,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.engine.model.schedules import Evolve
from branchrank.engine.model.seeds import Seeds
from branchrank.engine.model.solution import Solution
from branchrank.graph import Graph, Labels, build_graph


def check(
    graph: Graph,
    request: Request,
    *,
    mutation: Graph | None = None,
    warm_start: WarmStart | None = None,
) -> None:
    """Raise what `solve` would refuse. Reads only the labels."""
    _prepare(graph, request, Seeds(graph, request), mutation, warm_start, State(), None)


def solve(
    graph: Graph,
    request: Request,
    observe: Observer | None = None,
    *,
    mutation: Graph | None = None,
    warm_start: WarmStart | None = None,
    on_pause: Callable[[], None] | None = None,
    keeper: Keeper | None = None,
    cluster: Evolve | None = None,
) -> Solution:
    """`mutation` is a forest's T, if that is not the graph's own. `warm_start` is for PageRank,
    and so is a `cluster`, with which neither the graph nor its layout need hold the links.

    A job goes on from its `keeper`'s latest checkpoint, whose trace `observe` sees first.
    """
    started, seeds = time.perf_counter(), Seeds(graph, request)
    trace, state = _resume(keeper)
    if trace:
        started -= trace[-1].seconds

    def checkpoint() -> Checkpoint:
        state.refresh()
        return Checkpoint(trace, state.vectors)

    def after_iteration(row: TraceRow) -> None:
        if observe is not None:
            observe(row)
        if keeper is not None and state.done < row.iteration < state.last:
            keeper.offer(checkpoint)

    for row in trace:
        after_iteration(row)
    # On a hopeless chain a solver may overflow. The bound then says so, and a warning adds nothing.
    with np.errstate(all="ignore"):
        steps = _prepare(graph, request, seeds, mutation, warm_start, state, cluster)
        solution, _ = drive(steps, after_iteration, on_pause, trace)
    solution.trace, solution.seconds = trace, time.perf_counter() - started
    solution.summary.iterations = len(trace)
    solution.summary.ignored_seeds = list(seeds.ignored)
    return solution


def _resume(keeper: Keeper | None) -> tuple[list[TraceRow], State]:
    trace, vectors = (keeper and keeper.latest()) or Checkpoint([], {})
    return list(trace), State(len(trace), dict(vectors))


def _prepare(
    graph: Graph,
    request: Request,
    seeds: Seeds,
    mutation: Graph | None,
    warm_start: WarmStart | None,
    state: State,
    cluster: Evolve | None,
) -> Steps[Solution]:
    """Each kind checks its request at once, and leaves the work to the steps that it returns."""
    if isinstance(request, PageRankRequest):
        return pagerank.prepare(graph, request, seeds, warm_start, state, cluster)
    # These bring in SciPy, which PageRank should not have to wait for.
    from branchrank.engine.kinds import diffusion, forest, simulation, stationary

    match request:
        case DiffusionRequest():
            return diffusion.prepare(graph, request, seeds, state)
        case StationaryRequest():
            start = seeds.shares(request.start, "start")
            return stationary.long_run(graph, request, start, "stationary", count_visits=True)
        case ForestRequest():
            return forest.prepare(graph, request, seeds, mutation)
        case SimulationRequest():
            return simulation.prepare(graph, request, seeds)
        case _:
            assert_never(request)


def warm_up() -> None:
    """Load the kernels that most jobs need, compiling them if they are not cached."""
    labels = Labels(pl.Series([0, 1, 2]))
    sources, targets = np.array([[0, 1, 1], [1, 0, 2]], dtype=np.uint32)
    for weights in (None, np.array([1.0, 2.0, 3.0])):
        solve(build_graph(labels, sources, targets, weights), PageRankRequest())
