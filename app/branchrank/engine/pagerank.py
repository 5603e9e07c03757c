"""PageRank: the fixed point of the damped generation, for one restart or a batch of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats
from branchrank.engine.bundles import bundle_up, pack_numbers, pack_shares, unpack
from branchrank.engine.driver import Steps, together
from branchrank.engine.generation import Population
from branchrank.engine.requests import PageRankRequest
from branchrank.engine.schedules import converge, default_budget, take_steps
from branchrank.engine.seeds import Seeds, Shares
from branchrank.engine.solution import Solution, Summary, shortfall
from branchrank.graph import Graph, Layout


class Restart(NamedTuple):
    name: str
    damping: float
    shares: Shares


def prepare(graph: Graph, request: PageRankRequest, seeds: Seeds) -> Steps[Solution]:
    restarts = [
        Restart(
            "pagerank", request.damping, seeds.shares(request.personalization, "personalization")
        )
    ]
    dangling: list[Shares] = []
    if not isinstance(request.dangling, str):
        dangling = [seeds.shares(request.dangling, "dangling")]
    elif request.dangling == "uniform":
        dangling = [None]
    return _solve(graph, request, restarts, dangling)


def _solve(
    graph: Graph, request: PageRankRequest, restarts: list[Restart], dangling: list[Shares]
) -> Steps[Solution]:
    layout = graph.layout(request.reverse)
    bundles = bundle_up(len(restarts))
    populations = [_populate(layout, restarts[bundle], dangling) for bundle in bundles]
    reason = None
    if request.steps is None:
        budget = request.max_iterations or default_budget(
            max(restart.damping for restart in restarts), request.tolerance
        )
        bound = yield from together(
            [converge(each, request.schedule, request.tolerance, budget) for each in populations]
        )
        reason = shortfall(bound, request.tolerance)
    else:
        populations[0].mass.fill(1 / layout.rows)
        bound = yield from take_steps(populations[0], request.steps)
    vectors: Floats = np.empty((len(restarts), layout.rows))
    for bundle, population in zip(bundles, populations, strict=True):
        unpack(layout, population.mass, vectors[bundle])
    names = [restart.name for restart in restarts]
    return Solution(vectors, names, Summary(error_bound=bound, reason=reason))


def _populate(layout: Layout, restarts: Sequence[Restart], dangling: list[Shares]) -> Population:
    restart = pack_shares(layout, [each.shares for each in restarts])
    elsewhere = None
    if (
        dangling
        and len(layout.dangling)
        and any(each.shares is not dangling[0] for each in restarts)
    ):
        elsewhere = pack_shares(layout, dangling * len(restarts))
    damping = pack_numbers([each.damping for each in restarts])
    # Starting from the restart leaves the nodes that it cannot reach at exactly 0.
    return Population(layout, restart.copy(), damping, restart, elsewhere)
