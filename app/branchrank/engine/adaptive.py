"""The adaptive schedule: solves x = influx·immigrants + damping·x·P, one component after another.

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
from branchrank.engine.kernels import collect, reflect, sweep
from branchrank.engine.lanes import across, load, store
from branchrank.engine.mixing import IMBALANCE, MASS, RESIDUAL
from branchrank.engine.rounding import UNIT
from branchrank.engine.turns import end_phase, new_turns, take_turn, was_last
from branchrank.graph import Layout
from branchrank.graph.plan import ROW_WORK
from branchrank.jit import THREADS, in_parallel, inlined, tight

# The rows of `terms`: a component is done when its residual is below
# RELATIVE·(its mass) + ABSOLUTE·(its rows).
_DAMPING, _INFLUX, _RELATIVE, _ABSOLUTE = range(4)
# The entries of a task's `state`.
_GROUP, _END, _WORK, _MIXES, _UNMIXED, _ENVELOPE, _BEST, _SINCE_BEST, _CHANGE = range(9)

_LEEWAY = 30.0  # how far mixing may fall behind plain sweeps
_NOISE = 64 * UNIT  # below this share of the mass, a residual may be rounding alone
_PATIENCE = 10
# Where a component's history outgrows the cache and its rows are short, mixing costs as much as a
# sweep. Mixing after every second sweep, or third with eight lanes, takes only a few more of them.
_STRIDE, _LANE_STRIDE = 2, 3
_CACHED_ROWS, _LINKS_PER_MIX = 1000, 20
_ANYTHING = 1e100


class _Task(NamedTuple):
    """What is needed to stop in the middle of a component, and go on later."""

    state: Floats
    fit: Floats
    # These three have an entry for each block.
    latest: Floats
    history: Singles
    sums: Floats


class Sweeper:
    """Holds z = x / out for one vector or eight, and improves it on request."""

    def __init__(
        self,
        layout: Layout,
        damping: Floats | float,
        immigrants: Floats,
        influx: Floats | float,
        z: Floats,
    ) -> None:
        self._layout = layout
        self._lanes = immigrants.shape[1:]
        self._terms = np.zeros((4, *self._lanes))
        self._terms[_DAMPING] = np.maximum(damping, 1e-30)  # a relay divides by it
        self._terms[_INFLUX], self.z = influx, z
        self._system = (
            *(layout.offsets, layout.sources, layout.weights, layout.out, layout.loops),
            *(layout.groups, layout.watched, layout.stale, layout.watched_groups),
            *(
                layout.mirror,
                _LANE_STRIDE if self._lanes else _STRIDE,
                self._terms,
                frozen(immigrants),
                self.z,
            ),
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
            if split:
                tasks = [self._new_task(bounds[0], bounds[-1], blocks=len(bounds) - 1)]
            else:
                tasks = [self._new_task(first, last, blocks=1) for first, last in pairwise(bounds)]
            while tasks:
                work, residual = self._round(tasks, layout.work - unreported)
                tasks = [task for task in tasks if task.state[_GROUP] < task.state[_END]]
                unreported += work
                if unreported >= layout.work:
                    unreported = min(unreported - layout.work, layout.work - 1)
                    budget -= 1
                    if budget <= 0:
                        self._terms[_ABSOLUTE] = _ANYTHING
                    if budget >= 0:
                        yield residual

    def write_mass(self, mass: Floats) -> Floats:
        """Write x, with the negative entries that mixing can leave set to 0. Returns its sum."""

        def write(rows: tuple[int, int]) -> Floats:
            total = np.empty((1, *self._lanes))
            collect(self.z, self._layout.out, mass, total, *rows)
            return total

        total: Floats = np.sum(in_parallel(write, self._layout.even_blocks), axis=0)[0]
        return total

    def _new_task(self, first: int, last: int, blocks: int) -> _Task:
        watched = np.diff(self._layout.watched_groups[first : last + 1]).max()
        return _Task(
            np.array([first, last, 0, 0, 0, 0, 0, 0, 0], dtype=np.float64),
            np.zeros((mixing.FIT, *self._lanes)),
            np.empty((blocks, watched, *self._lanes)),
            np.empty((blocks, mixing.HISTORY, watched, *self._lanes), dtype=np.float32),
            np.zeros((blocks, mixing.SUMS, *self._lanes)),
        )

    def _round(self, tasks: list[_Task], allowance: int) -> tuple[int, float]:
        """Give each task at least one sweep. Returns the work done, and the residual."""
        calls = []
        for task in tasks:
            task.state[_WORK] = 0
            calls += [(*task, new_turns(), allowance // len(tasks))] * min(len(task.sums), THREADS)
        in_parallel(lambda call: _advance(*self._system, *call), calls)
        totals = sum(task.state for task in tasks[1:]) + tasks[0].state
        return int(totals[_WORK]), float(totals[_CHANGE])


@tight
def _advance(
    offsets: Ints,
    sources: Nodes,
    weights: Floats | None,
    out: Floats,
    loops: Floats,
    groups: Ints,
    watched: Nodes,
    stale: Singles,
    watched_groups: Ints,
    mirror: int,
    longest_stride: int,
    terms: Floats,
    immigrants: Floats,
    z: Floats,
    state: Floats,
    fit: Floats,
    latest: Floats,
    history: Singles,
    sums: Floats,
    turns: Ints,
    allowance: int,
) -> None:
    """Settle a task's components in turn, until `allowance` is used up.

    Even phases sweep each block of the component in hand, and odd ones mix it. Any number of
    threads may be in here for one task: the result is the same.
    """
    blocks, law = len(sums), (load(terms, _DAMPING), load(terms, _INFLUX), immigrants)
    while True:
        phase, block = take_turn(turns, blocks)
        if phase < 0:
            return
        group, mixes, unmixed = int(state[_GROUP]), int(state[_MIXES]), int(state[_UNMIXED])
        low, high = watched_groups[group + block], watched_groups[group + block + 1]
        memory = (watched[low:high], latest[block], history[block])
        first, last = groups[group], groups[group + blocks]
        links = offsets[last] - offsets[first]
        mixed = watched_groups[group + blocks] - watched_groups[group]
        stride = longest_stride if mixed > max(_CACHED_ROWS, links // _LINKS_PER_MIX) else 1
        sweeping, due = phase % 2 == 0, unmixed + 1 == stride
        if sweeping:
            if not mixes and not unmixed:
                mixing.begin(z, *memory)
            rows = (groups[group + block], groups[group + block + 1])
            store(sums[block], MASS, sweep(offsets, sources, weights, out, loops, *law, z, *rows))
            if due:
                mixing.measure(z, *memory, stale[low:high], mixes, sums[block])
        elif unmixed:
            reflect(z, watched[low:high], mirror * (blocks > 1))
        elif mixes:
            mixing.mix(z, *memory, mixes - 1, fit, mirror * (blocks > 1))
        if not was_last(turns, blocks):
            continue
        if sweeping:
            state[_WORK] += links + ROW_WORK * (last - first)
            state[_UNMIXED] = (unmixed + 1) % stride
            if due and _judge(terms, state, sums, fit, last - first, stride):
                state[_GROUP], state[_MIXES] = group + blocks, 0
            elif due:
                state[_MIXES] += 1
        end_phase(turns, state[_GROUP] < state[_END] and (sweeping or state[_WORK] < allowance))


@inlined
def _judge(
    terms: Floats, state: Floats, block_sums: Floats, fit: Floats, rows: int, stride: int
) -> bool:
    """Whether a component is done. If it is not, fit the weights for mixing."""
    sums = block_sums[0]
    for block in range(1, len(block_sums)):
        for row in range(mixing.SUMS):
            store(sums, row, load(sums, row) + load(block_sums[block], row))
    damping, mass = load(terms, _DAMPING), load(sums, MASS)
    # Normalising the vector later adds the residual's own sum to it. Over a stride of several
    # sweeps, the last one's share of the step is an estimate.
    residual = damping * (load(sums, RESIDUAL) + abs(load(sums, IMBALANCE))) / stride
    excess = residual - load(terms, _RELATIVE) * abs(mass) - load(terms, _ABSOLUTE) * rows
    size = state[_CHANGE] = across(load(sums, RESIDUAL))
    if not across(excess + abs(excess)) > 0:
        return True
    if not state[_MIXES]:
        state[_ENVELOPE] = state[_BEST] = np.inf
    state[_SINCE_BEST] = 0 if size < state[_BEST] else state[_SINCE_BEST] + 1
    state[_BEST] = min(state[_BEST], size)
    if state[_SINCE_BEST] > _PATIENCE and size < _NOISE * across(mass):
        return True
    # A plain sweep shrinks the residual by the damping at least. Mixing has no such guarantee, so
    # it is left out whenever it has fallen behind that rate.
    rate = across(damping * load(sums, RESIDUAL)) / size
    state[_ENVELOPE] = min(rate**stride * state[_ENVELOPE], _LEEWAY * size)
    mixing.fit_weights(fit, sums, int(state[_MIXES]), size <= state[_ENVELOPE])
    return False
