"""Personalized PageRank by local push, which touches only the nodes near the seeds.

PageRank is x / ‖x‖ for x = v + α·x·P, where mass that follows no link just leaves. Push keeps a
settled part p and a residual r, neither negative, with x = p + r·(I − αP)⁻¹. Pushing a node
settles its residual, and hands α of that on along its links. So x exceeds q = p + r by a vector of
at most E = α·‖r‖ / (1−α), and

    ‖q/‖q‖ − π‖ ≤ 2E / (‖q‖ + E).

Rounding that moves x or q by D adds at most 2D / (‖q‖ − D) to that.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints, Nodes, Weighted
from branchrank.engine.model.rounding import GENERATION_ERROR, SLACK, START_ERROR, UNIT
from branchrank.engine.model.transitions import Transitions
from branchrank.jit import inlined, tight

NODE_WORK = 6
"""Work is counted in links followed. Pushing a node costs this much besides its links."""

# A round pushes the nodes whose residual per unit of work is above this share of the average.
_KEENNESS = 0.8
_SLICE = 200_000  # work between two returns to Python, each of which waits for its lock
_SPARE_TABLES = 4


class _Table(NamedTuple):
    """The nodes that were touched, in rows from 1. Only `row_of` has to be clean for reuse."""

    row_of: Nodes
    nodes: Nodes
    costs: Floats
    settled: Floats
    residuals: Floats


_spare: list[_Table] = []


class Push:
    def __init__(self, transitions: Transitions, damping: float, table: _Table) -> None:
        self._links, self._totals = transitions.links, transitions.totals
        self._damping, self._table = damping, table
        self._end = 1
        self._residual, self._settled = 1.0, 0.0
        self._roundings = 0.0
        self.shortfall = 2.0
        """The part of the error bound that more pushing removes."""
        self.work = 0.0
        self.reach = 0.0
        """The work of pushing every touched node once."""

    def seed(self, seeds: Weighted) -> None:
        self._end = _seed(self._links.offsets, *self._table, seeds.nodes, seeds.values)
        self.reach = float(self._table.costs[1 : self._end].sum())

    def advance(self, tolerance: float) -> None:
        """Rounds over the touched nodes, until the `shortfall` is within `tolerance` or a slice of
        work is done. A round does at most one pass's worth."""
        system = (*self._links, self._totals, *self._table)
        self._end, work, roundings, self._settled, self._residual, self.reach, self.shortfall = (
            _rounds(
                *system,
                self._end,
                self._damping,
                tolerance,
                self._settled,
                self._residual,
                self.reach,
            )
        )
        self.work += work
        self._roundings += roundings

    @property
    def _mass(self) -> float:
        return self._settled + self._residual

    @property
    def rounding(self) -> float:
        """The part that only grows. Mass misplaced in a residual has descendants."""
        misplaced = START_ERROR + GENERATION_ERROR * self._mass + UNIT * self._roundings
        moved = SLACK * misplaced / (1 - self._damping)
        return SLACK * 2 * moved / (self._mass - moved) if moved < self._mass else math.inf

    def scores(self) -> Weighted:
        table, rows = self._table, slice(1, self._end)
        mass = table.settled[rows] + table.residuals[rows]
        reached = np.flatnonzero(mass > 0)
        keys = table.nodes[rows].take(reached).astype(np.uint64) << np.uint64(32) | reached.view(
            np.uint64
        )
        keys.sort()  # several times as fast as argsort
        # A pairwise sum is off by under 40 roundings, which GENERATION_ERROR covers above.
        return Weighted(
            (keys >> np.uint64(32)).view(np.int64), mass.take(keys.astype(np.uint32)) / mass.sum()
        )

    def clean(self) -> None:
        self._table.row_of[self._table.nodes[1 : self._end]] = 0


@contextmanager
def pushing(transitions: Transitions, seeds: Weighted, damping: float) -> Iterator[Push]:
    """A push with a table of its own. Tables are reused, so no query pays for the graph's size."""
    table = _take_table(transitions.links.node_count + 1)
    push = Push(transitions, damping, table)
    push.seed(seeds)
    yield push  # after an error the table may not be clean, and is dropped
    push.clean()
    if len(_spare) < _SPARE_TABLES:
        _spare.append(table)


def _take_table(rows: int) -> _Table:
    try:
        while len((table := _spare.pop()).nodes) < rows:
            pass
    except IndexError:  # the system maps these pages only as they are written
        numbers, masses = np.zeros((2, rows), dtype=np.uint32), np.empty((3, rows))
        table = _Table(numbers[0], numbers[1], masses[0], masses[1], masses[2])
    return table


@inlined
def _enter(
    offsets: Ints, row_of: Nodes, nodes: Nodes, costs: Floats, settled: Floats, node: int, row: int
) -> None:
    row_of[node], nodes[row] = row, node
    costs[row], settled[row] = offsets[node + 1] - offsets[node] + NODE_WORK, 0.0


@tight
def _seed(
    offsets: Ints,
    row_of: Nodes,
    nodes: Nodes,
    costs: Floats,
    settled: Floats,
    residuals: Floats,
    seeds: Ints,
    shares: Floats,
) -> int:
    for index in range(len(seeds)):
        _enter(offsets, row_of, nodes, costs, settled, seeds[index], index + 1)
        residuals[index + 1] = shares[index]
    return len(seeds) + 1


@inlined
def _sum(values: Floats, end: int) -> float:
    """Of the rows before `end`, four ways."""
    a = b = c = d = 0.0
    for row in range(np.uint64(1), np.uint64(max(end - 3, 1)), np.uint64(4)):
        a, b = a + values[row], b + values[row + np.uint64(1)]
        c, d = c + values[row + np.uint64(2)], d + values[row + np.uint64(3)]
    for row in range(end - (end - 1) % 4, end):
        a += values[row]
    return (a + b) + (c + d)


@tight
def _rounds(
    offsets: Ints,
    targets: Nodes,
    weights: Floats | None,
    totals: Floats,
    row_of: Nodes,
    nodes: Nodes,
    costs: Floats,
    settled: Floats,
    residuals: Floats,
    end: int,
    damping: float,
    tolerance: float,
    all_settled: float,
    residual: float,
    reach: float,
) -> tuple[int, float, float, float, float, float, float]:
    """Returns the table's new end, the work, the sum of the sums that were rounded, ‖p‖, ‖r‖, the
    reach and the shortfall. A push adds to distinct residuals, which together are at most ‖r‖, and
    ‖r‖ falls."""
    work = roundings = 0.0
    while True:
        threshold, gained = _KEENNESS * residual / reach, 0.0
        for row in range(np.uint64(1), np.uint64(end)):
            mass = residuals[row]
            if mass <= threshold * costs[row]:
                continue
            node = nodes[row]
            residuals[row] = 0.0
            settled[row] += mass
            work, gained = work + costs[row], gained + mass
            roundings += settled[row] + residual
            share = damping * mass / totals[node]
            for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
                part = share
                if weights is not None:
                    part *= weights[link]
                target = targets[link]
                reached = row_of[target]
                if reached:
                    residuals[reached] += part
                else:
                    _enter(offsets, row_of, nodes, costs, settled, target, end)
                    residuals[end] = part
                    reach += costs[end]
                    end += 1
        work, all_settled, residual = work + end, all_settled + gained, _sum(residuals, end)
        missing = damping * residual / (1 - damping)
        shortfall = SLACK * 2 * missing / (all_settled + residual + missing)
        if work > _SLICE or shortfall <= tolerance:
            return end, work, roundings, all_settled, residual, reach, shortfall
