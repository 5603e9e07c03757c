"""The schedules, for a damped population: which mutation each generation uses."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from branchrank.arrays import Floats
from branchrank.engine.kernels.row_sums import divide, reflect
from branchrank.engine.model.checkpoint import State
from branchrank.engine.model.driver import Step, Steps, together
from branchrank.engine.model.generation import Population
from branchrank.engine.model.requests import MAX_ITERATIONS, Schedule
from branchrank.engine.model.rounding import GENERATION_ERROR, SLACK, START_ERROR
from branchrank.engine.solvers.gauss_seidel import Sweeper
from branchrank.jit import in_parallel


class Goal(NamedTuple):
    """The fixed point, within `tolerance` and `budget` iterations, or else so many `steps`."""

    schedule: Schedule
    tolerance: float
    budget: int
    steps: int | None


Evolve = Callable[[list[Population], Goal, State], Steps[float | None]]

_NewSweeper = Callable[[Any, Floats, Floats | float, Floats], Sweeper]


def _local_sweeper(
    population: Population, immigrants: Floats, influx: Floats | float, z: Floats
) -> Sweeper:
    return Sweeper(population.layout, population.damping, immigrants, influx, z)


def evolve(
    populations: Sequence[Population],
    goal: Goal,
    state: State,
    new_sweeper: _NewSweeper = _local_sweeper,
) -> Steps[float | None]:
    """Bring the mass of each population to the goal. Returns the last step's bound."""
    return together(
        [
            _converge(population, goal, state.part(number), new_sweeper)
            if goal.steps is None
            else take_steps(population, goal.steps, state.part(number))
            for number, population in enumerate(populations)
        ],
        # Where threads can share one population, they then have the cache to themselves.
        side_by_side=not populations[0].layout.mirror,
    )


def default_budget(damping: float, tolerance: float) -> int:
    """Twice what plain generations are sure to need, since every other one may be lazy."""
    needed = math.log(tolerance * (1 - damping) / 4) / math.log(max(damping, 0.1))
    return min(2 * math.ceil(needed) + 20, MAX_ITERATIONS)


def take_steps(population: Population, steps: int, state: State) -> Iterator[Step]:
    """Plain generations, each with a bound to the exact vector after that many."""
    state.keep("mass", population.mass)
    for step in range(state.done + 1, steps + 1):
        yield Step(population.advance().max(), drift(step, float(np.max(population.damping))))


def drift(steps: int, damping: float) -> float:
    """The most that rounding can have added up to after this many generations."""
    generations = steps if damping == 1 else min(steps, 1 / (1 - damping))
    return SLACK * (START_ERROR + generations * GENERATION_ERROR)


def _converge(
    population: Population, goal: Goal, state: State, new_sweeper: _NewSweeper
) -> Iterator[Step]:
    """Bring a damped population to its fixed point. The last generation is plain, and proven."""
    schedule, tolerance, budget, done = goal.schedule, goal.tolerance, goal.budget, state.done
    if schedule.type == "adaptive" and not state.has("mass"):
        for step in _sweep(population, tolerance, budget - 1 - done, state, new_sweeper):
            done += 1
            yield step
    state.keep("mass", population.mass)
    for generation in range(done, budget):
        rate = schedule.rate if generation % 2 == 0 else None
        before = population.mass.copy() if rate else population.mass
        change = population.advance()
        bound = population.error_bound(change)
        if bound <= tolerance or generation == budget - 1:
            yield Step(change.max(), bound)
            return
        if rate:
            blend(population.mass, rate, before)
            yield Step(rate * change.max())
        else:
            yield Step(change.max(), bound)


def blend(mass: Floats, rate: float, other: Floats) -> None:
    """mass = rate·mass + (1 − rate)·other."""
    mass *= rate
    mass += (1 - rate) * other


def _sweep(
    population: Population, tolerance: float, budget: int, state: State, new_sweeper: _NewSweeper
) -> Iterator[Step]:
    """Solve for the mass that descends from the restart, and from the dangling nodes if that goes
    elsewhere. The fixed point is a combination of the two, normalised."""
    layout, damping, z = population.layout, population.damping, population.z
    assert population.restart is not None
    population.spread()
    # If the mass is right already, this many immigrants keep it so.
    influx = damping * sum(population.stranded(z)) + (1 - damping)
    sweepers = [new_sweeper(population, population.restart, influx, z)]
    if population.dangling is not None:
        sweepers.append(new_sweeper(population, population.dangling, influx, np.zeros_like(z)))
    # A resumed job has lost its history for mixing, and sweeps the settled components once more.
    for number, sweeper in enumerate(sweepers):
        state.keep(f"z{number}", sweeper.z[: layout.rows])
        if state.done:
            reflect(sweeper.z, layout.mirrored, layout.mirror)
    allowed = tolerance * (1 - damping) - GENERATION_ERROR
    for sweeper in sweepers:
        # Most of the allowance goes by mass. The rest lets near-empty components stop early.
        for residual in sweeper.settle(0.9 * allowed, 0.1 * allowed * influx, budget):
            budget -= 1
            yield Step(residual)
    for number in range(len(sweepers)):
        state.drop(f"z{number}")
    for other in sweepers[1:]:
        _, lost = population.stranded(other.z)
        restarting = (1 - damping) * other.write_mass(population.mass) + damping * lost
        z += other.z * (damping * population.stranded(z)[0] / restarting)
    total = np.array([sweepers[0].write_mass(population.mass)])
    in_parallel(lambda rows: divide(population.mass, total, *rows), layout.even_blocks)
