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
from branchrank.engine.kernels.barrier import claim_part, end_phase, new_barrier, was_last
from branchrank.engine.kernels.lanes import across, load, store
from branchrank.engine.kernels.row_sums import collect, reflect, sweep
from branchrank.engine.model.rounding import UNIT
from branchrank.engine.solvers import anderson
from branchrank.engine.solvers.anderson import IMBALANCE, MASS, RESIDUAL
from branchrank.graph import Layout
from branchrank.graph.links import ROW_WORK
from branchrank.jit import THREADS, in_parallel, inlined, tight

# The rows of `terms`: a component is done when its residual is below
# RELATIVE·(its mass) + ABSOLUTE·(its rows).
DAMPING, INFLUX, RELATIVE, ABSOLUTE = range(4)
# The entries of a task's `state`.
_GROUP, _END, _WORK, _MARKED, MIXES, _UNMIXED, _ENVELOPE, _BEST, _SINCE_BEST, CHANGE = range(10)

_LEEWAY = 30.0  # how far mixing may fall behind plain sweeps
_NOISE = 64 * UNIT  # below this share of the mass, a residual may be rounding alone
_PATIENCE = 10
# Where a component's history outgrows the cache and its rows are short, mixing costs as much as a
# sweep. Mixing after every second sweep takes only a few more of them.
_STRIDE = 2
_ROUND_WORK = 100_000_000  # some hundredths of a second, between two returns to Python
_MOST_MARKS = 256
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
        self._history_rows = anderson.history_rows(float(np.max(damping)), bool(self._lanes))
        self._terms = np.zeros((4, *self._lanes))
        self._terms[DAMPING] = np.maximum(damping, 1e-30)  # a relay divides by it
        self._terms[INFLUX], self.z = influx, z
        self._system = (
            *(layout.offsets, layout.sources, layout.weights, layout.out, layout.loops),
            *(layout.groups, layout.watched, layout.stale, layout.watched_groups),
            *(layout.mirrored, layout.mirrored_groups, layout.mirror),
            *(self._terms, frozen(immigrants), self.z),
        )

    def settle(
        self, relative: Floats | float, absolute: Floats | float, budget: int
    ) -> Iterator[float]:
        """Sweep until the residual is below `relative`·mass + `absolute`.

        Yields the residual of the components in hand after each pass's worth of work, at most
        `budget` times. Past that, each component still gets one sweep, so that the vector is whole.
        """
        layout = self._layout
        self._terms[RELATIVE] = relative
        self._terms[ABSOLUTE] = absolute / layout.rows if budget > 0 else _ANYTHING
        unreported, latest = 0, 0.0
        for stage, split in enumerate(layout.split):
            bounds = layout.tasks[layout.stages[stage] : layout.stages[stage + 1] + 1].tolist()
            if split:
                tasks = [self._new_task(bounds[0], bounds[-1], blocks=len(bounds) - 1)]
            else:
                tasks = [self._new_task(first, last, blocks=1) for first, last in pairwise(bounds)]
            while tasks:
                passes = min(max(1, min(budget, _ROUND_WORK // layout.work)), _MOST_MARKS)
                work, residuals = self._round(tasks, passes, unreported)
                tasks = [task for task in tasks if task.state[_GROUP] < task.state[_END]]
                made, unreported = divmod(unreported + work, layout.work)
                for residual in residuals[: min(made, budget)].tolist():
                    budget -= 1
                    yield (latest := residual or latest)  # acyclic rows leave none
                if not budget:
                    self._terms[ABSOLUTE] = _ANYTHING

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
            np.array([first, last, 0, 0, 0, 0, 0, 0, 0, 0], dtype=np.float64),
            np.zeros((anderson.FIT, *self._lanes)),
            np.empty((blocks, watched, *self._lanes)),
            np.empty((blocks, self._history_rows, watched, *self._lanes), dtype=np.float32),
            np.zeros((blocks, anderson.SUMS, *self._lanes)),
        )

    def _round(self, tasks: list[_Task], passes: int, head_start: int) -> tuple[int, Floats]:
        """Work until `passes` are full, and give each task at least one sweep. Returns the work
        done, and the residual after each pass."""
        share = max(1, self._layout.work // len(tasks))
        allowance = passes * share - head_start // len(tasks)
        marks, calls = np.empty((len(tasks), passes + _STRIDE)), []
        for task, own_marks in zip(tasks, marks, strict=True):
            task.state[_WORK] = task.state[_MARKED] = 0
            blocks = len(task.sums)
            shared = (*task, new_barrier(blocks), own_marks, share, allowance)
            threads = min(blocks, THREADS)
            calls += [(*shared, thread * blocks // threads) for thread in range(threads)]
        in_parallel(lambda call: _advance(*self._system, *call), calls)
        return sum(int(task.state[_WORK]) for task in tasks), marks.sum(axis=0)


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
    mirrored: Nodes,
    mirrored_groups: Ints,
    mirror: int,
    terms: Floats,
    immigrants: Floats,
    z: Floats,
    state: Floats,
    fit: Floats,
    latest: Floats,
    history: Singles,
    sums: Floats,
    barrier: Ints,
    marks: Floats,
    work_per_mark: int,
    allowance: int,
    home: int,
) -> None:
    """Settle a task's components in turn, until `allowance` is used up. `marks` gets the
    residual after each `work_per_mark`, and then the last one.

    Even phases sweep each block of the component in hand, and odd ones mix it. Any number of
    threads may be in here for one task: the result is the same.
    """
    blocks, law = len(sums), (load(terms, DAMPING), load(terms, INFLUX), immigrants)
    while True:
        phase, block = claim_part(barrier, blocks, home)
        if phase < 0:
            return
        group, mixes, unmixed = int(state[_GROUP]), int(state[MIXES]), int(state[_UNMIXED])
        low, high = watched_groups[group + block], watched_groups[group + block + 1]
        memory = (watched[low:high], latest[block], history[block])
        first, last = groups[group], groups[group + blocks]
        links = offsets[last] - offsets[first]
        mixed = watched_groups[group + blocks] - watched_groups[group]
        stride = _STRIDE if mixed > max(_CACHED_ROWS, links // _LINKS_PER_MIX) else 1
        sweeping, due = phase % 2 == 0, unmixed + 1 == stride
        if sweeping:
            if not mixes and not unmixed:
                anderson.begin(z, watched[low:high], latest[block])
            rows = (groups[group + block], groups[group + block + 1])
            store(sums[block], MASS, sweep(offsets, sources, weights, out, loops, *law, z, *rows))
            if due:
                anderson.measure(z, *memory, stale[low:high], mixes, sums[block])
        else:
            if mixes and not unmixed:
                anderson.mix(z, *memory, mixes - 1, fit)
            shown = mirrored_groups[group + block], mirrored_groups[group + block + 1]
            reflect(z, mirrored[shown[0] : shown[1]], mirror)
        if not was_last(barrier, blocks):
            continue
        if sweeping:
            state[_WORK] += links + ROW_WORK * (last - first)
            state[_UNMIXED] = (unmixed + 1) % stride
            if due and judge(terms, state, sums, history[0], fit, last - first, stride):
                state[_GROUP], state[MIXES] = group + blocks, 0
            elif due:
                state[MIXES] += 1
        judged = not state[_UNMIXED]
        go_on = state[_GROUP] < state[_END] and (sweeping or not judged or state[_WORK] < allowance)
        reached = min(state[_WORK] // work_per_mark, len(marks)) if go_on else len(marks)
        while judged and state[_MARKED] < reached:
            marks[int(state[_MARKED])] = state[CHANGE]
            state[_MARKED] += 1
        end_phase(barrier, go_on)


@inlined
def judge(
    terms: Floats,
    state: Floats,
    block_sums: Floats,
    history: Singles,
    fit: Floats,
    rows: int,
    stride: int,
) -> bool:
    """Whether a component is done. If it is not, fit the weights for mixing."""
    sums = block_sums[0]
    for block in range(1, len(block_sums)):
        for row in range(anderson.SUMS):
            store(sums, row, load(sums, row) + load(block_sums[block], row))
    damping, mass = load(terms, DAMPING), load(sums, MASS)
    # Normalising the vector later adds the residual's own sum to it. Over a stride of several
    # sweeps, the last one's share of the step is an estimate.
    residual = damping * (load(sums, RESIDUAL) + abs(load(sums, IMBALANCE))) / stride
    excess = residual - load(terms, RELATIVE) * abs(mass) - load(terms, ABSOLUTE) * rows
    size = state[CHANGE] = across(load(sums, RESIDUAL))
    if not across(excess + abs(excess)) > 0:
        return True
    if not state[MIXES]:
        state[_ENVELOPE] = state[_BEST] = np.inf
    state[_SINCE_BEST] = 0 if size < state[_BEST] else state[_SINCE_BEST] + 1
    state[_BEST] = min(state[_BEST], size)
    if state[_SINCE_BEST] > _PATIENCE and size < _NOISE * across(mass):
        return True
    # A plain sweep shrinks the residual by the damping at least. Mixing has no such guarantee, so
    # it is left out whenever it has fallen behind that rate.
    rate = across(damping * load(sums, RESIDUAL)) / size
    state[_ENVELOPE] = min(rate**stride * state[_ENVELOPE], _LEEWAY * size)
    anderson.fit_weights(fit, sums, history, int(state[MIXES]), size <= state[_ENVELOPE])
    return False
