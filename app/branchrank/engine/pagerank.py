"""PageRank: the fixed point of the damped generation, for one restart or a batch of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats
from branchrank.engine.bundles import bundle_up, check_size, pack_numbers, pack_shares, unpack
from branchrank.engine.driver import Steps, together
from branchrank.engine.generation import Population
from branchrank.engine.requests import Iterative, PageRankRequest
from branchrank.engine.schedules import converge, default_budget, drift, take_steps
from branchrank.engine.seeds import Seeds, Shares, dense, sparse
from branchrank.engine.solution import Solution, Summary, shortfall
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
    graph: Graph, request: PageRankRequest, seeds: Seeds, warm: WarmStart | None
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
    return _solve(graph, request, restarts, dangling, warm)


def _solve(
    graph: Graph,
    request: PageRankRequest,
    restarts: list[Restart],
    dangling: list[Shares],
    warm: WarmStart | None,
) -> Steps[Solution]:
    layout = graph.layout(request.reverse)
    if request.steps is None:
        starts = None if warm is None else _warm_starts(graph, request.reverse, restarts, warm)
        return (yield from rank(layout, restarts, request, dangling, starts))
    populations = _populate(layout, restarts, dangling, [None] * len(restarts))
    yield from together([take_steps(each, request.steps) for each in populations])
    bound = drift(request.steps, max(restart.damping for restart in restarts))
    return _solution(restarts, populations, Summary(error_bound=bound))


def rank(
    layout: Layout,
    restarts: Sequence[Restart],
    limits: Iterative,
    dangling: Sequence[Shares] = (),
    starts: Sequence[Shares] | None = None,
) -> Steps[Solution]:
    """`dangling` holds the dangling nodes' distribution, if it is not each restart's own."""
    populations = _populate(layout, restarts, dangling, starts)
    budget = limits.max_iterations or default_budget(
        max(restart.damping for restart in restarts), limits.tolerance
    )
    bound = yield from together(
        [converge(each, limits.schedule, limits.tolerance, budget) for each in populations]
    )
    summary = Summary(error_bound=bound, reason=shortfall(bound, limits.tolerance))
    return _solution(restarts, populations, summary)


def _populate(
    layout: Layout,
    restarts: Sequence[Restart],
    dangling: Sequence[Shares],
    starts: Sequence[Shares] | None,
) -> list[Population]:
    populations = []
    for bundle in bundle_up(len(restarts)):
        shares = [restart.shares for restart in restarts[bundle]]
        restart, elsewhere = pack_shares(layout, shares), None
        if dangling and len(layout.dangling) and any(each is not dangling[0] for each in shares):
            elsewhere = pack_shares(layout, [dangling[0]] * len(shares))
        # Starting from the restart leaves the nodes that it cannot reach at exactly 0.
        mass = restart.copy() if starts is None else pack_shares(layout, starts[bundle])
        damping = pack_numbers([each.damping for each in restarts[bundle]])
        populations.append(Population(layout, mass, damping, restart, elsewhere))
    return populations


def _solution(
    restarts: Sequence[Restart], populations: list[Population], summary: Summary
) -> Solution:
    vectors = unpack(populations[0].layout, [each.mass for each in populations], len(restarts))
    return Solution(vectors, [restart.name for restart in restarts], summary)


def _warm_starts(
    graph: Graph, reverse: bool, restarts: Sequence[Restart], warm: WarmStart
) -> list[Shares]:
    same = graph.labels.same_as(warm.labels)
    earlier = np.arange(graph.node_count) if same else warm.labels.find(graph.labels.values)
    links = graph.links.reversed() if reverse else graph.links
    starts: list[Shares] = []
    for restart in restarts:
        vector = warm.vectors[warm.names.index(restart.name) if restart.name in warm.names else 0]
        immigrants = (1 - restart.damping) * dense(restart.shares, graph.node_count)
        mass = np.maximum(np.where(earlier >= 0, vector[earlier], 0), immigrants)
        if restart.shares is not None:  # what the seeds cannot reach must stay at exactly 0
            mass[search(links, restart.shares.nodes).levels < 0] = 0
        starts.append(sparse(mass / mass.sum()))
    return starts
