"""Sparse GTH elimination (Grassmann, Taksar and Heyman): Gaussian elimination with no subtraction.

Removing a state reroutes the jumps that went through it. Its pivot is the sum of the weights that
leave it, so nothing cancels, and the factors are accurate however weakly the chain is coupled.

States leave in *fronts*, which share their list of neighbours. A front of k states and f entries
holds two k × f panels: the weights from each state to the entries after it, and those to it.
"""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy  # loads a part at its first use, which spares PageRank the wait

from branchrank.arrays import Floats, Ints, Nodes, frozen
from branchrank.engine.model.driver import PAUSE, Steps
from branchrank.engine.model.rounding import UNIT
from branchrank.engine.solvers.markov.ordering import minimum_degree
from branchrank.engine.solvers.markov.walk import two_sum
from branchrank.graph.links import Links, offsets_of
from branchrank.jit import in_parallel, inlined, kernel, tight, vectorised

MOST_FLOPS = 1.5e11  # a dense block of 6,000 states
MOST_ENTRIES = 100_000_000  # 1.6 GB
SMALLEST_SAFE = 1e-100  # the product or quotient of three such numbers stays in range
_WIDEST_FRONT = 32
_SLICE = 5e8
# For each row that a pivot touches: its weights change by 6 roundings, which a sum over spanning
# forests feels twice, and the two substitutions add 4.
_ROUNDINGS = 16


class Fronts(NamedTuple):
    firsts: Ints
    """Boundaries, in states."""
    offsets: Ints
    """Boundaries, in `entries`."""
    entries: Nodes
    """Each front's own states and then its later neighbours, ascending."""
    panels: Ints
    """Boundaries, in the two arrays of weights."""
    of_state: Ints


class Factors:
    def __init__(self, order: Ints, fronts: Fronts, weights: Floats, pivots: Floats) -> None:
        self._order, self._fronts, self._weights, self._pivots = order, fronts, weights, pivots

    def solve(self, right: Floats, backward: bool) -> Floats:
        """x with x·A = right, or with A·x = right if `backward`."""
        values = right[self._order]
        sides = self._weights[::-1] if backward else self._weights
        _substitute(*self._fronts[:4], sides[0], sides[1], self._pivots, values)
        solved = np.empty(len(right))
        solved[self._order] = values
        return solved

    def are_safe(self) -> bool:
        """Whether nothing can have underflowed."""
        return are_safe(*self._weights, self._pivots)

    def roundings(self) -> Floats:
        """What each state adds to the relative error of a solve with no negative number in it."""
        touched = np.empty(len(self._order))
        touched[self._order] = np.diff(self._fronts.offsets)[self._fronts.of_state] + 2
        return _ROUNDINGS * UNIT * touched


def are_safe(*arrays: Floats) -> bool:
    """Whether every value is 0, or positive and far from the ends of a float's range."""
    return all(_is_safe(frozen(values)) for values in arrays)


@tight
def _is_safe(values: Floats) -> bool:
    safe = True
    for value in values:
        safe &= (value == 0) | ((value > SMALLEST_SAFE) & (value < 1 / SMALLEST_SAFE))
    return safe


def factor(jumps: Links, escapes: Floats, most_flops: float = np.inf) -> Steps[Factors | None]:
    """Factor A = diag(escapes + row sums) − jumps. None if that would cost too much."""
    assert jumps.weights is not None
    marks, shape = np.ones(len(jumps.targets), np.int8), (jumps.node_count, jumps.node_count)
    present = scipy.sparse.csr_array((marks, jumps.targets.astype(np.int64), jumps.offsets), shape)
    pattern = present + present.T
    front_of = yield from minimum_degree(pattern, min(most_flops, MOST_FLOPS))
    if front_of is None:
        return None
    order = np.argsort(front_of, kind="stable")
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    place_in_front = np.arange(len(order)) - offsets_of(np.bincount(front_of))[front_of[order]]
    opens_front = place_in_front % _WIDEST_FRONT == 0
    firsts, of_state = np.append(np.flatnonzero(opens_front), len(order)), opens_front.cumsum() - 1
    neighbours = (pattern.indptr.astype(np.int64), pattern.indices.astype(np.uint32))
    offsets, entries = _list_entries(*neighbours, order, position, firsts, of_state)
    widths, lengths = np.diff(firsts), np.diff(offsets)
    fronts = Fronts(firsts, offsets, entries, offsets_of(widths * lengths), of_state)
    flops = np.cumsum(2.0 * widths * lengths**2)
    if not len(entries) or fronts.panels[-1] > MOST_ENTRIES or flops[-1] > MOST_FLOPS:
        return None

    weights, pivots = np.zeros((2, fronts.panels[-1])), escapes[order]
    enter = partial(_enter_jumps, *fronts, jumps.offsets, jumps.targets, jumps.weights, position)
    in_parallel(lambda rows: enter(weights, *rows), jumps.halves())
    sums, places = np.empty(lengths.max()), np.empty(lengths.max(), dtype=np.uint32)
    cuts = np.searchsorted(flops, np.arange(0, flops[-1], _SLICE))
    for first, last in pairwise([*cuts.tolist(), len(widths)]):
        _eliminate(*fronts, weights, pivots, sums, places, np.empty(_WIDEST_FRONT), first, last)
        yield PAUSE
    return Factors(order, fronts, weights, pivots)


@kernel
def _list_entries(
    starts: Ints, neighbours: Nodes, order: Ints, position: Ints, firsts: Ints, of_state: Ints
) -> tuple[Ints, Nodes]:
    """A state is an entry of every front on the way from its earlier neighbours' to its own.

    One pass counts and the next fills. There are no entries if there would be too many.
    """
    count = len(firsts) - 1
    parents = np.full(count, -1, dtype=np.int64)
    offsets, entries = np.zeros(count + 2, dtype=np.int64), np.zeros(0, dtype=np.uint32)
    for filling in range(2):
        latest, total = np.full(count, -1, dtype=np.int64), 0
        for state, node in enumerate(order):
            own = of_state[state]
            for link in range(starts[node] - 1, starts[node + 1]):
                front = own if link < starts[node] else of_state[position[neighbours[link]]]
                while front <= own and latest[front] != state:
                    latest[front] = state
                    if filling:
                        entries[offsets[front + 1]] = state
                    offsets[front + 2 - filling] += 1
                    total += 1
                    if front < own and parents[front] < 0:
                        parents[front] = own
                    front = parents[front] if front < own else own
            if total > MOST_ENTRIES:
                return offsets[:-1], entries
        if not filling:
            for front in range(count):
                offsets[front + 2] += offsets[front + 1]
            entries = np.zeros(total, dtype=np.uint32)
    return offsets[:-1], entries


@inlined
def _place_of(entries: Nodes, low: int, high: int, state: int) -> int:
    """Where `state` is in `entries[low:high]`, which holds it."""
    # Entries are distinct and ascending, so among a run of neighbours there is no search.
    first = np.uint64(max(low, high - 1 - (entries[np.uint64(high - 1)] - state)))
    count = np.uint64(min(high - 1, low + (state - entries[np.uint64(low)])) + 1) - first
    while entries[first] != state:
        half = count >> np.uint64(1)
        is_later = np.uint64(entries[first + half] <= state)
        first, count = first + half * is_later, count - half if is_later else half
    return np.int64(first)  # type: ignore[return-value]


@tight
def _enter_jumps(
    firsts: Ints,
    offsets: Ints,
    entries: Nodes,
    panels: Ints,
    of_state: Ints,
    starts: Ints,
    targets: Nodes,
    jumps: Floats,
    position: Ints,
    weights: Floats,
    first: int,
    last: int,
) -> None:
    for node in range(first, last):
        source = position[node]
        for link in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            target = position[targets[link]]
            early = min(source, target)
            front = np.uint64(of_state[np.uint64(early)])
            low, high = offsets[front], offsets[front + np.uint64(1)]
            column = _place_of(entries, low, high, max(source, target)) - low
            slot = panels[front] + (early - firsts[front]) * (high - low) + column
            weights[int(target < source), np.uint64(slot)] = jumps[link]


@vectorised
def _combine(panel: Floats, length: int, factors: Floats, sums: Floats) -> None:
    """sums = Σ factors[row] · (the start of each row of the panel)."""
    for column in range(len(sums)):
        sums[column] = 0.0
    fours = len(factors) - len(factors) % 4
    for row in range(0, fours, 4):
        a, b = panel[row * length :], panel[(row + 1) * length :]
        c, d = panel[(row + 2) * length :], panel[(row + 3) * length :]
        fa, fb, fc, fd = factors[row], factors[row + 1], factors[row + 2], factors[row + 3]
        for column in range(len(sums)):
            sums[column] += fa * a[column] + fb * b[column] + fc * c[column] + fd * d[column]
    for row in range(fours, len(factors)):
        a, fa = panel[row * length :], factors[row]
        for column in range(len(sums)):
            sums[column] += fa * a[column]


@tight
def _eliminate(
    firsts: Ints,
    offsets: Ints,
    entries: Nodes,
    panels: Ints,
    of_state: Ints,
    weights: Floats,
    pivots: Floats,
    sums: Floats,
    places: Nodes,
    factors: Floats,
    first_front: int,
    last_front: int,
) -> None:
    """Reroute the jumps of each entry through the front's states before it.

    `pivots` holds a state's escape until its turn comes.
    """
    for front in range(first_front, last_front):
        first, width = firsts[front], firsts[front + 1] - firsts[front]
        mine, panel = entries[offsets[front] : offsets[front + 1]], panels[front]
        length, owner = len(mine), -1
        for column, state in enumerate(mine):
            low, high = offsets[of_state[state]], offsets[of_state[state] + 1]
            if of_state[state] != owner:
                owner, place = of_state[state], low
                for later in range(column + 1, length):
                    place = _place_of(entries, place + 1, high, mine[np.uint64(later)])
                    places[np.uint64(later)] = place - low
            start = panels[owner] + (state - firsts[owner]) * (high - low)
            earlier, after = min(column, width), length - column - 1
            for side in range(2):
                for row in range(earlier):
                    through = weights[1 - side, panel + row * length + column]
                    factors[row] = through / pivots[first + row]
                    if not side:
                        pivots[state] += factors[row] * weights[0, panel + row * length + row]
                _combine(
                    weights[side][panel + column + 1 :], length, factors[:earlier], sums[:after]
                )
                own, columns = weights[side][start:], places[column + 1 :]
                for index in range(after):
                    own[columns[index]] += sums[index]
            if column < width:
                # The panel's diagonal is free, and keeps the escape.
                total, carry = pivots[state], 0.0
                weights[0, start + column] = total
                for weight in weights[0][start + column + 1 : start + length]:
                    total, error = two_sum(total, weight)
                    carry += error
                pivots[state] = total + carry


@tight
def _substitute(
    firsts: Ints,
    offsets: Ints,
    entries: Nodes,
    panels: Ints,
    onward: Floats,
    back: Floats,
    pivots: Floats,
    values: Floats,
) -> None:
    for front in range(len(firsts) - 1):
        mine = entries[offsets[front] : offsets[front + 1]]
        for row, state in enumerate(range(firsts[front], firsts[front + 1])):
            share, start = values[state] / pivots[state], panels[front] + row * len(mine)
            for column in range(row + 1, len(mine)):
                values[mine[column]] += share * onward[start + column]
    for front in range(len(firsts) - 2, -1, -1):
        mine = entries[offsets[front] : offsets[front + 1]]
        for row in range(firsts[front + 1] - firsts[front] - 1, -1, -1):
            total, start = values[mine[row]], panels[front] + row * len(mine)
            for column in range(row + 1, len(mine)):
                total += values[mine[column]] * back[start + column]
            values[mine[row]] = total / pivots[mine[row]]
