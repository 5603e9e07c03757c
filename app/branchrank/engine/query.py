"""Personalized PageRank at once: by local push, or by the whole-graph solver when that is less."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from branchrank.arrays import Weighted
from branchrank.engine.kinds import pagerank
from branchrank.engine.kinds.pagerank import PageRankRequest
from branchrank.engine.model.driver import drive
from branchrank.engine.model.requests import Damping, Distribution, Seeded, Tolerance, check_floor
from branchrank.engine.model.seeds import Seeds, sparse
from branchrank.engine.model.transitions import Transitions, transitions_of
from branchrank.engine.solvers.push import NODE_WORK, pushing
from branchrank.errors import TooLarge
from branchrank.graph import Graph, Layout
from branchrank.jit import on_compile

# Push gives up when it has touched this share of the graph's links, or less while it is still far
# from the tolerance, and also once it has done the work of this many passes over them.
_LOCAL_SHARE = 0.1
_MOST_PASSES = 3
_ALWAYS_AFFORDABLE = 200_000
_PATIENCE = 4  # times as much, where the solver's matrix would have to be built first

Method = Literal["push", "solver"]


class QueryRequest(Seeded):
    seeds: Distribution
    """Where restarts land: `{label: weight}` or a list of labels."""
    top: Annotated[int, Field(ge=1)] = 20
    """How many rows to answer with, at most."""
    damping: Damping = 0.85
    """The chance of following a link rather than restarting."""
    tolerance: Tolerance = 1e-4
    """The largest L1 distance of all scores from the exact ones that will do."""
    prefix: str = ""
    """Only nodes whose labels start with this."""
    exclude_seeds: bool = False
    """Leave the seeds out of the rows."""
    time_limit: Annotated[float, Field(gt=0, le=300)] = 10
    """Seconds of solving, after which the query is refused as `too_slow`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_floor(self.tolerance, 1 / (1 - self.damping), f" at damping {self.damping}")
        return self


class Proximity(NamedTuple):
    scores: Weighted
    """The nodes that were reached. All others score 0."""
    error_bound: float
    method: Method
    seeds: Weighted
    ignored_seeds: list[str]


class Matrix(NamedTuple):
    """How to get the solver's matrix, if there is a quicker way than building it."""

    fetch: Callable[[], Layout]
    is_built: Callable[[], bool] = lambda: True
    """Asked once at most, and only if the answer turns out not to be local."""


def query(
    graph: Graph,
    request: QueryRequest,
    matrix: Matrix | None = None,
    check: Callable[[], None] = lambda: None,
) -> Proximity:
    """`check` is called between steps, and may raise to stop."""
    matrix = matrix or Matrix(graph.layout)
    finder = Seeds(graph, request)
    seeds = finder.shares(request.seeds, "seeds")
    assert seeds is not None
    transitions, clock = transitions_of(graph, False), _Clock(request.time_limit, check)
    with on_compile(clock.waive):
        if found := _push(transitions, seeds, request, clock, matrix):
            return Proximity(*found, "push", seeds, list(finder.ignored))
        with clock.paused():
            layout = matrix.fetch()
        found = _solve(layout, seeds, request, clock)
    return Proximity(*found, "solver", seeds, list(finder.ignored))


class _Clock:
    """The time limit is on solving, and not on what is done once, such as compiling."""

    def __init__(self, limit: float, check: Callable[[], None]) -> None:
        self._check = check
        self._limit, self._deadline = limit, time.perf_counter() + limit

    def check(self) -> None:
        self._check()
        if time.perf_counter() > self._deadline:
            raise _too_slow(f"more than its time_limit of {self._limit:g} s")

    def waive(self) -> None:
        self._deadline = math.inf

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._deadline += time.perf_counter() - started


def _push(
    transitions: Transitions, seeds: Weighted, request: QueryRequest, clock: _Clock, matrix: Matrix
) -> tuple[Weighted, float] | None:
    """None if the answer is not local. That depends on counted work, and never on a clock."""
    tolerance, links = request.tolerance, transitions.links
    whole = len(links.targets) + NODE_WORK * links.node_count
    patience = cache(lambda: 1 if matrix.is_built() else _PATIENCE)
    with pushing(transitions, seeds, request.damping) as push:
        while (bound := push.shortfall + push.rounding) > tolerance:
            # Either method's work grows with the links that it covers and the digits that it gains.
            ahead = push.reach * math.log(min(bound, 2) / tolerance) / math.log(2 / tolerance)
            effort = max(
                ahead / (_LOCAL_SHARE * max(whole, _ALWAYS_AFFORDABLE)),
                push.work / (_MOST_PASSES * whole + _ALWAYS_AFFORDABLE),
            )
            if (effort > 1 and effort > patience()) or push.rounding > tolerance / 2:
                return None
            clock.check()
            push.advance()
        return push.scores(), bound


def _solve(
    layout: Layout, seeds: Weighted, request: QueryRequest, clock: _Clock
) -> tuple[Weighted, float]:
    limits = PageRankRequest(damping=request.damping, tolerance=request.tolerance)
    steps = pagerank.rank(layout, [pagerank.Restart("query", request.damping, seeds)], limits)
    with np.errstate(all="ignore"):
        solution, _ = drive(steps, lambda _: clock.check())
    bound = solution.summary.error_bound
    if bound is None or not solution.converged:
        raise _too_slow("more iterations than a query may take")
    return sparse(solution.vectors[0]), bound


def _too_slow(need: str) -> TooLarge:
    return TooLarge(
        "too_slow",
        f"This query needs {need}. Raise the tolerance, lower the damping, or run a pagerank job "
        "with these seeds as its personalization.",
    )
