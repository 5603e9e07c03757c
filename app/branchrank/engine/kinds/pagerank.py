"""PageRank: the fixed point of the damped generation, for one restart or a batch of them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints
from branchrank.engine.kernels.packing import (
    bundle_up,
    check_size,
    pack_numbers,
    pack_shares,
    unpack,
)
from branchrank.engine.model.checkpoint import State
from branchrank.engine.model.driver import Steps
from branchrank.engine.model.generation import Population
from branchrank.engine.model.requests import Iterative, PageRankRequest
from branchrank.engine.model.schedules import Evolve, Goal, default_budget, drift, evolve
from branchrank.engine.model.seeds import Seeds, Shares, dense, sparse
from branchrank.engine.model.solution import Solution, Summary, shortfall
from branchrank.errors import InvalidInput
from branchrank.graph import Graph, Labels, Layout
from branchrank.graph.search import search


class Restart(NamedTuple):
    name: str
    damping: float
    shares: Shares


class WarmStart(NamedTuple):
    """An earlier result. Each restart starts from the vector of its name, or from the first."""

    labels: Labels
    vectors: Floats
    names: Sequence[str]


def prepare(
    graph: Graph,
    request: PageRankRequest,
    seeds: Seeds,
    warm: WarmStart | None,
    state: State,
    cluster: Evolve | None,
) -> Steps[Solution]:
    shares = seeds.shares(request.personalization, "personalization")
    restarts = [
        Restart(
            item.name,
            request.damping_of(item),
            seeds.shares(item.personalization, f"batch[{index}].personalization") or shares,
        )
        for index, item in enumerate(request.batch or [])
    ] or [Restart("pagerank", request.damping, shares)]
    check_size(len(restarts), graph.node_count)
    dangling: list[Shares] = []
    if not isinstance(request.dangling, str):
        dangling = [seeds.shares(request.dangling, "dangling")]
    elif request.dangling == "uniform":
        dangling = [None]
    if warm is not None and request.steps is not None:
        raise InvalidInput(
            "invalid_request", "steps always starts from the uniform vector. Leave warm_start out."
        )
    return _solve(graph, request, restarts, dangling, warm, state, cluster)


def _solve(
    graph: Graph,
    request: PageRankRequest,
    restarts: list[Restart],
    dangling: list[Shares],
    warm: WarmStart | None,
    state: State,
    cluster: Evolve | None,
) -> Steps[Solution]:
    starts = None
    if warm is not None:
        starts = _warm_starts(graph, request.reverse, restarts, warm, has_links=cluster is None)
    layout = graph.layout(request.reverse)
    if request.steps is not None:
        starts = [None] * len(restarts)
    order = _alike_together(layout, restarts)
    starts = starts and [starts[index] for index in order]
    populations = _populate(layout, [restarts[index] for index in order], dangling, starts)
    goal = _goal(restarts, request, request.steps)
    state.last = goal.steps or goal.budget
    bound = yield from (cluster or evolve)(populations, goal, state)
    return _solution(restarts, order, populations, goal, bound)


def rank(layout: Layout, restarts: Sequence[Restart], limits: Iterative) -> Steps[Solution]:
    """For a PageRank that is part of other work."""
    populations, goal = _populate(layout, restarts, (), None), _goal(restarts, limits, None)
    bound = yield from evolve(populations, goal, State())
    return _solution(restarts, np.arange(len(restarts)), populations, goal, bound)


def _alike_together(layout: Layout, restarts: Sequence[Restart]) -> Ints:
    """A bundle takes as long as its slowest lane, in each component that any of them reaches.
    Mass never moves to an earlier component, so the first row says much about its reach."""
    firsts = [
        0 if each.shares is None else layout.row_of[each.shares.nodes].min() for each in restarts
    ]
    return np.lexsort((firsts, [each.damping for each in restarts]))


def _goal(restarts: Sequence[Restart], limits: Iterative, steps: int | None) -> Goal:
    damping = max(restart.damping for restart in restarts)
    budget = limits.max_iterations or default_budget(damping, limits.tolerance)
    return Goal(limits.schedule, limits.tolerance, budget, steps)


def _populate(
    layout: Layout,
    restarts: Sequence[Restart],
    dangling: Sequence[Shares],
    starts: Sequence[Shares] | None,
) -> list[Population]:
    """`dangling` holds the dangling nodes' distribution, if it is not each restart's own."""
    populations = []
    for bundle in bundle_up(len(restarts)):
        shares = [restart.shares for restart in restarts[bundle]]
        restart, elsewhere = pack_shares(layout, shares), None
        if dangling and len(layout.dangling) and any(each is not dangling[0] for each in shares):
            elsewhere = pack_shares(layout, [dangling[0]] * len(shares))
        # Starting from the restart leaves the nodes that it cannot reach at exactly 0.
        mass = pack_shares(layout, shares if starts is None else starts[bundle])
        damping = pack_numbers([each.damping for each in restarts[bundle]])
        populations.append(Population(layout, mass, damping, restart, elsewhere))
    return populations


def _solution(
    restarts: Sequence[Restart],
    order: Ints,
    populations: list[Population],
    goal: Goal,
    bound: float | None,
) -> Solution:
    if goal.steps is None:
        summary = Summary(error_bound=bound, reason=shortfall(bound, goal.tolerance))
    else:
        summary = Summary(error_bound=drift(goal.steps, max(each.damping for each in restarts)))
    layout, masses = populations[0].layout, [each.mass for each in populations]
    populations.clear()  # their scratch makes room for the answer
    vectors = unpack(layout, masses, len(order), order)
    return Solution(vectors, [restart.name for restart in restarts], summary)


def _warm_starts(
    graph: Graph, reverse: bool, restarts: Sequence[Restart], warm: WarmStart, has_links: bool
) -> list[Shares]:
    same = graph.labels.same_as(warm.labels)
    earlier = np.arange(graph.node_count) if same else warm.labels.find(graph.labels.values)
    links = cache(lambda: graph.links.reversed(graph.disk) if reverse else graph.links)
    starts: list[Shares] = []
    for restart in restarts:
        if restart.shares is not None and not has_links:  # what the seeds reach is unknown here
            starts.append(restart.shares)
            continue
        vector = warm.vectors[warm.names.index(restart.name) if restart.name in warm.names else 0]
        immigrants = (1 - restart.damping) * dense(restart.shares, graph.node_count)
        mass = np.maximum(np.where(earlier >= 0, vector[earlier], 0), immigrants)
        if restart.shares is not None:  # what the seeds cannot reach must stay at exactly 0
            mass[search(links(), restart.shares.nodes).levels < 0] = 0
        starts.append(sparse(mass / mass.sum()))
    return starts
