"""A graph as the undamped solvers see it: the jumps between states, with staying put apart."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from branchrank.arrays import Floats, Ints, Nodes, frozen
from branchrank.graph import Graph
from branchrank.graph.links import Links
from branchrank.jit import inlined, kernel


class Walk:
    """State i jumps to j with probability `jumps[i, j] / total[i]`, and otherwise stays.

    With z = mass / total, the flow along a jump is z·weight. So no probability is ever rounded,
    and the chance of leaving is a sum of weights, never 1 less the chance of staying.
    """

    def __init__(self, graph: Graph) -> None:
        self.count = graph.node_count
        links, lost = graph.links.rescaled(graph.lost_weight)
        weights = frozen(np.ones(len(links.targets))) if links.weights is None else links.weights
        offsets, targets, weights, loops, self.leave, self.leave_error = _split_off_loops(
            links.offsets, links.targets, weights
        )
        self.jumps = Links(frozen(offsets), frozen(targets), frozen(weights))
        self.staying: Floats = loops + lost
        self.staying[links.degrees() == 0] = 1
        self.total: Floats = self.leave + self.staying

    @cached_property
    def arrivals(self) -> Links:
        """The jumps into each state."""
        return self.jumps.reversed()

    def inflow(self, z: Floats) -> Floats:
        """The flow into each state, by plain sums."""
        flow: Floats = z @ as_matrix(self.jumps)
        return flow


def as_matrix(links: Links) -> sp.csr_array:
    assert links.weights is not None
    shape = (links.node_count, links.node_count)
    offsets = links.offsets.astype(np.int32) if len(links.targets) < 2**31 else links.offsets
    return sp.csr_array((links.weights, links.targets.view(np.int32), offsets), shape=shape)


def among(links: Links, states: Ints) -> sp.csr_array:
    """The links between `states`, which are numbered by their place in that list."""
    return as_matrix(links)[states][:, states]


@inlined
def two_sum(a: float, b: float) -> tuple[float, float]:
    """a + b as rounded, and exactly what the rounding left out."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@kernel
def _split_off_loops(
    offsets: Ints, targets: Nodes, weights: Floats
) -> tuple[Ints, Nodes, Floats, Floats, Floats, Floats]:
    """The links between different states, the loops, and each row's sum in twice the precision."""
    count = len(offsets) - 1
    new_offsets = np.zeros(count + 1, dtype=np.int64)
    new_targets, new_weights = np.zeros(len(targets), dtype=np.uint32), np.zeros(len(targets))
    loops, leave, leave_error = np.zeros(count), np.zeros(count), np.zeros(count)
    kept = 0
    for state in range(count):
        high = low = 0.0
        for link in range(offsets[state], offsets[state + 1]):
            if targets[link] == state:
                loops[state] = weights[link]
                continue
            new_targets[kept], new_weights[kept] = targets[link], weights[link]
            kept += 1
            high, error = two_sum(high, weights[link])
            low += error
        new_offsets[state + 1] = kept
        leave[state], leave_error[state] = two_sum(high, low)
    return new_offsets, new_targets[:kept], new_weights[:kept], loops, leave, leave_error
