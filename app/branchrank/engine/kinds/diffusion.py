"""Diffusion: the mass after some steps or some time, its stable state, or fixed values."""

import math
from functools import partial

import numpy as np

from branchrank.arrays import Floats
from branchrank.engine.kernels.packing import pack_shares, unpack
from branchrank.engine.kernels.row_sums import add_scaled
from branchrank.engine.kinds.stationary import long_run
from branchrank.engine.model.checkpoint import State
from branchrank.engine.model.driver import Step, Steps
from branchrank.engine.model.generation import Population
from branchrank.engine.model.requests import DiffusionRequest
from branchrank.engine.model.rounding import SLACK, UNIT
from branchrank.engine.model.schedules import drift, take_steps
from branchrank.engine.model.seeds import Seeds, Shares
from branchrank.engine.model.solution import Solution, Summary, shortfall
from branchrank.engine.solvers import propagation
from branchrank.graph import Graph

NAME = "diffusion"


def prepare(graph: Graph, request: DiffusionRequest, seeds: Seeds, state: State) -> Steps[Solution]:
    if request.fixed is not None:
        return propagation.settle(graph, request, seeds.values(request.fixed, "fixed"), NAME)
    start = seeds.shares(request.start, "start")
    if request.steps is not None:
        return _after_steps(graph, start, request.steps, state)
    if request.time is not None:
        return _after_time(graph, start, request.time, request, state)
    return long_run(graph, request, start, NAME, count_visits=False)


def _after_steps(graph: Graph, start: Shares, steps: int, state: State) -> Steps[Solution]:
    layout = graph.layout()
    population = Population(layout, pack_shares(layout, [start]))
    yield from take_steps(population, steps, state)
    summary = Summary(error_bound=drift(steps, 1))
    return Solution(unpack(layout, [population.mass], 1), [NAME], summary)


def _after_time(
    graph: Graph, start: Shares, time: float, request: DiffusionRequest, state: State
) -> Steps[Solution]:
    """x·exp(−t(I−P)) is the mean of x·Pᵏ over a Poisson number of steps k.

    Leaving out the later steps, and renormalising, is wrong by at most twice their weight.
    """
    layout, weights = graph.layout(), _poisson(time)
    counts = np.arange(len(weights))
    left_out = np.append(np.cumsum(weights[:0:-1])[::-1], 0)
    # A term has the drift of its own step, and the mean step is the time. Each step adds at most
    # four roundings to a weight, which is normalised, and two to the sum.
    rounding = drift(math.ceil(time), 1) + UNIT * (10 * np.minimum(counts, time) + counts + 8)
    bounds = SLACK * (2 * left_out + rounding)
    steps = int(np.argmax(bounds <= max(request.tolerance, bounds.min())))
    steps = min(steps, request.max_iterations or steps)
    population = Population(layout, pack_shares(layout, [start]))
    included = math.fsum(weights[: steps + 1])
    weights = weights[: steps + 1] / included if included else np.eye(1, steps + 1, steps)[0]
    mean = weights[0] * population.mass
    state.keep("mass", population.mass)
    state.keep("mean", mean)

    def include(weight: float, rows: slice) -> None:
        add_scaled(mean[rows], weight, population.mass[rows], mean[rows])

    for step in range(state.done + 1, steps + 1):
        change = population.advance(partial(include, weights[step]))
        yield Step(float(change), bounds[step])
    summary = Summary(error_bound=bounds[steps], reason=shortfall(bounds[steps], request.tolerance))
    return Solution(unpack(layout, [mean], 1), [NAME], summary)


def _poisson(mean: float) -> Floats:
    """Built outwards from the mode, since exp(−mean) may underflow. Less than 1e-40 is left out."""
    mode = int(mean)
    above = np.cumprod(mean / np.arange(mode + 1, mode + 15 * math.sqrt(mean) + 70))
    below = np.cumprod(np.arange(mode, 0, -1) / mean)
    weights: Floats = np.concatenate([below[::-1], [1], above])
    return weights / math.fsum(weights)
