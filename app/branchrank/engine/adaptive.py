"""The adaptive schedule: solves x = immigrants + damping·x·P, one component after another.

Types mutate in place (Gauss–Seidel), and each generation is mixed with the last few (Anderson).
Mass that follows no link just leaves, so the caller normalises. Nothing here proves anything:
the caller checks the answer with one plain generation.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints, Nodes, Singles, frozen
from branchrank.engine import mixing
from branchrank.engine.kernels import collect, spread, sweep
from branchrank.engine.lanes import across, load, store
from branchrank.engine.mixing import IMBALANCE, MASS, RESIDUAL, STEPS
from branchrank.engine.rounding import UNIT
from branchrank.graph import Layout
from branchrank.graph.plan import ROW_WORK
from branchrank.jit import in_parallel, tight

# The rows of `terms`: a component is done when its residual is below
# RELATIVE·(its mass) + ABSOLUTE·(its rows).
_DAMPING, _RELATIVE, _ABSOLUTE = 0, 1, 2
# The entries of a task's `state`.
_GROUP, _SWEEPS, _ENVELOPE, _BEST, _SINCE_BEST, _CHANGE = range(6)

_LEEWAY = 30.0  # how far mixing may fall behind plain sweeps
_NOISE = 64 * UNIT  # below this share of the mass, a residual may be rounding alone
_PATIENCE = 10
_ANYTHING = 1e100


class _Task(NamedTuple):
    """What a thread needs to stop in the middle of a component, and go on later."""

    state: Floats
    history: Singles
    sums: Floats
    fit: Floats


class Sweeper:
    """Holds z = x / out for one vector or eight, and improves it on request."""

    def __init__(self, layout: Layout, damping: Floats | float, immigrants: Floats) -> None:
        self._layout = layout
        self._lanes = immigrants.shape[1:]
        self._terms = np.zeros((3, *self._lanes))
        self._terms[_DAMPING] = damping
        self.z = np.zeros((layout.slots, *self._lanes))
        self._system = (
            *(layout.offsets, layout.sources, layout.weights, layout.out, layout.loops),
            *(layout.stale, self._terms, frozen(immigrants), self.z),
        )

    def settle(
        self, relative: Floats | float, absolute: Floats | float, budget: int
    ) -> Iterator[float]:
        """Sweep until the residual is below `relative`·mass + `absolute`.

        Yields the residual of the components in hand after each pass's worth of work, at most
        `budget` times. Past that, each component still gets one sweep, so that the vector is whole.
        """
        layout = self._layout
        self._terms[_RELATIVE] = relative
        self._terms[_ABSOLUTE] = absolute / layout.rows if budget > 0 else _ANYTHING
        unreported = 0
        for stage, split in enumerate(layout.split):
            bounds = layout.tasks[layout.stages[stage] : layout.stages[stage + 1] + 1].tolist()
            for work, residual in (self._blocks if split else self._tasks)(bounds):
                unreported += work
                if unreported >= layout.work and budget > 0:
                    unreported -= layout.work
                    budget -= 1
                    if not budget:
                        self._terms[_ABSOLUTE] = _ANYTHING
                    yield residual

    def start_from(self, mass: Floats) -> None:
        layout = self._layout
        in_parallel(lambda rows: spread(mass, layout.out, self.z, *rows), layout.even_blocks)

    def write_mass(self, mass: Floats) -> Floats:
        """Write x, with the negative entries that mixing can leave set to 0. Returns its sum."""

        def write(rows: tuple[int, int]) -> Floats:
            total = np.empty((1, *self._lanes))
            collect(self.z, self._layout.out, mass, total, *rows)
            return total

        total: Floats = np.sum(in_parallel(write, self._layout.even_blocks), axis=0)[0]
        return total

    def _new_task(self, first: int, last: int) -> _Task:
        rows = np.diff(self._layout.groups[first : last + 1]).max()
        return _Task(
            np.array([first, 0, 0, 0, 0, 0], dtype=np.float64),
            np.empty((mixing.HISTORY, rows, *self._lanes), dtype=np.float32),
            np.zeros((mixing.SUMS, *self._lanes)),
            np.zeros((mixing.FIT, *self._lanes)),
        )

    def _tasks(self, bounds: list[int]) -> Iterator[tuple[int, float]]:
        """Independent tasks, in rounds of about one pass over the links."""
        tasks = {last: self._new_task(first, last) for first, last in pairwise(bounds)}
        waiting = list(tasks)

        def advance(last: int) -> int:
            allowance = self._layout.work // len(waiting)
            return _advance(*self._system, *tasks[last], self._layout.groups, last, allowance)

        while waiting:
            work = sum(in_parallel(advance, waiting))
            yield work, sum(tasks[last].state[_CHANGE] for last in waiting)
            waiting = [last for last in waiting if tasks[last].state[_GROUP] < last]

    def _blocks(self, bounds: list[int]) -> Iterator[tuple[int, float]]:
        """One component, its blocks side by side: the steps of `_advance`, with barriers."""
        layout, z = self._layout, self.z
        rows = layout.groups[bounds].tolist()
        blocks = [
            (self._new_task(group, group + 1), first, last)
            for group, (first, last) in enumerate(pairwise(rows), start=bounds[0])
        ]
        work = int(layout.offsets[rows[-1]] - layout.offsets[rows[0]])
        state, _, _, fit = blocks[0][0]

        def sweep_block(block: tuple[_Task, int, int]) -> Floats:
            task, first, last = block
            _sweep_block(*self._system, task.history, task.sums, int(state[_SWEEPS]), first, last)
            return task.sums

        def mix_block(block: tuple[_Task, int, int]) -> None:
            task, first, last = block
            _mix_block(z, task.history, int(state[_SWEEPS]), fit, first, last, layout.mirror)

        done = False
        while not done:
            sums = np.sum(in_parallel(sweep_block, blocks), axis=0)
            done = _judge(self._terms, state, sums, fit, rows[-1] - rows[0])
            if not done:
                in_parallel(mix_block, blocks)
                state[_SWEEPS] += 1
            yield work + ROW_WORK * (rows[-1] - rows[0]), state[_CHANGE]


@tight
def _sweep_block(
    offsets: Ints,
    sources: Nodes,
    weights: Floats | None,
    out: Floats,
    loops: Floats,
    stale: Singles,
    terms: Floats,
    immigrants: Floats,
    z: Floats,
    history: Singles,
    sums: Floats,
    sweeps: int,
    first: int,
    last: int,
) -> None:
    if not sweeps:
        mixing.forget(history, last - first)
    damping, steps = load(terms, _DAMPING), history[STEPS]
    sweep(offsets, sources, weights, out, loops, damping, immigrants, z, steps, first, last)
    mixing.measure(z[first:last], out[first:last], stale[first:last], history, sweeps, sums)


@tight
def _judge(terms: Floats, state: Floats, sums: Floats, fit: Floats, rows: int) -> bool:
    """Whether a component is done. If it is not, fit the weights for mixing."""
    damping, mass = load(terms, _DAMPING), load(sums, MASS)
    # Normalising the vector later adds the residual's own sum to it.
    residual = damping * (load(sums, RESIDUAL) + abs(load(sums, IMBALANCE)))
    excess = residual - load(terms, _RELATIVE) * abs(mass) - load(terms, _ABSOLUTE) * rows
    size = state[_CHANGE] = across(load(sums, RESIDUAL))
    if not across(excess + abs(excess)) > 0:
        return True
    if not state[_SWEEPS]:
        state[_ENVELOPE] = state[_BEST] = np.inf
    state[_SINCE_BEST] = 0 if size < state[_BEST] else state[_SINCE_BEST] + 1
    state[_BEST] = min(state[_BEST], size)
    if state[_SINCE_BEST] > _PATIENCE and size < _NOISE * across(mass):
        return True
    # A plain sweep shrinks the residual by the damping at least. Mixing has no such guarantee, so
    # it is left out whenever it has fallen behind that rate.
    rate = across(damping * load(sums, RESIDUAL)) / size
    state[_ENVELOPE] = min(rate * state[_ENVELOPE], _LEEWAY * size)
    mixing.fit_weights(fit, sums, int(state[_SWEEPS]), size <= state[_ENVELOPE])
    return False


@tight
def _mix_block(
    z: Floats, history: Singles, sweeps: int, fit: Floats, first: int, last: int, mirror: int
) -> None:
    mixing.mix(z[first:last], history, sweeps, fit)
    if mirror:
        for row in range(first, last):
            store(z, row + mirror, load(z, row))


@tight
def _advance(
    offsets: Ints,
    sources: Nodes,
    weights: Floats | None,
    out: Floats,
    loops: Floats,
    stale: Singles,
    terms: Floats,
    immigrants: Floats,
    z: Floats,
    state: Floats,
    history: Singles,
    sums: Floats,
    fit: Floats,
    groups: Ints,
    last_group: int,
    allowance: int,
) -> int:
    """Settle a task's groups in turn until `allowance` is used up. Returns the work done."""
    system = (offsets, sources, weights, out, loops, stale, terms, immigrants, z)
    work = 0
    while state[_GROUP] < last_group and work < allowance:
        group, sweeps = int(state[_GROUP]), int(state[_SWEEPS])
        first, last = groups[group], groups[group + 1]
        _sweep_block(*system, history, sums, sweeps, first, last)
        work += offsets[last] - offsets[first] + ROW_WORK * (last - first)
        if _judge(terms, state, sums, fit, last - first):
            state[_GROUP], state[_SWEEPS] = group + 1, 0
        else:
            _mix_block(z, history, sweeps, fit, first, last, np.int64(0))  # type: ignore[arg-type]
            state[_SWEEPS] += 1
    return work
