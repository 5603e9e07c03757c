"""Links as compressed rows, in the form that kernels take."""

import math
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints, Nodes, frozen
from branchrank.jit import kernel


class Links(NamedTuple):
    """Row i is `targets[offsets[i]:offsets[i + 1]]`. The arrays are read-only."""

    offsets: Ints
    targets: Nodes
    weights: Floats | None

    @property
    def node_count(self) -> int:
        return len(self.offsets) - 1

    def degrees(self) -> Ints:
        return np.diff(self.offsets)

    def out_weights(self) -> Ints | Floats:
        """The weight of each node's links together."""
        return self.degrees() if self.weights is None else sum_runs(self.weights, self.offsets)

    def in_degrees(self) -> Ints:
        return _count_targets(self.targets, self.node_count)

    def sources(self) -> Nodes:
        """The node that each link leaves."""
        return np.repeat(np.arange(self.node_count, dtype=np.uint32), self.degrees())

    def reversed(self) -> "Links":
        offsets = offsets_of(self.in_degrees())
        targets = np.empty_like(self.targets)
        weights = None if self.weights is None else np.empty_like(self.weights)
        _transpose(*self, offsets[:-1].copy(), targets, weights)
        return Links(frozen(offsets), frozen(targets), frozen(weights))

    def rescaled(self, lost: Floats | None) -> tuple["Links", Floats]:
        """These links and each node's lost weight, with the node's largest weight brought near 1.

        A power of two does that with no rounding, and then no sum or quotient can overflow.
        """
        lost = np.zeros(self.node_count) if lost is None else np.array(lost, dtype=np.float64)
        if self.weights is None:
            return self, lost
        return self._replace(weights=frozen(_rescale(self.offsets, self.weights, lost))), lost


def offsets_of(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@kernel
def _count_targets(targets: Nodes, node_count: int) -> Ints:
    counts = np.zeros(node_count, dtype=np.int64)
    for target in targets:
        counts[target] += 1
    return counts


@kernel
def _transpose(
    offsets: Ints,
    targets: Nodes,
    weights: Floats | None,
    cursor: Ints,
    new_targets: Nodes,
    new_weights: Floats | None,
) -> None:
    for source in range(len(offsets) - 1):
        for link in range(offsets[source], offsets[source + 1]):
            slot = cursor[targets[link]]
            cursor[targets[link]] = slot + 1
            new_targets[slot] = source
            if weights is not None and new_weights is not None:
                new_weights[slot] = weights[link]


@kernel
def sum_runs(values: Floats, runs: Ints) -> Floats:
    """The compensated sum of each `values[runs[i]:runs[i + 1]]`; inf if it overflows."""
    sums = np.empty(len(runs) - 1)
    for run in range(len(sums)):
        total = carry = 0.0
        for index in range(runs[run], runs[run + 1]):
            term = values[index] - carry
            grown = total + term
            carry = (grown - total) - term if grown < np.inf else 0.0
            total = grown
        sums[run] = total
    return sums


@kernel
def _rescale(offsets: Ints, weights: Floats, lost: Floats) -> Floats:
    scaled = np.empty(len(weights))
    for node in range(len(lost)):
        largest = lost[node]
        for link in range(offsets[node], offsets[node + 1]):
            largest = max(largest, weights[link])
        half = -math.frexp(largest)[1] // 2  # the whole power may not fit a float
        scale = math.ldexp(1.0, half)
        lost[node] = lost[node] * scale * scale
        for link in range(offsets[node], offsets[node + 1]):
            scaled[link] = weights[link] * scale * scale
    return scaled
