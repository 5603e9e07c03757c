"""The transition matrix as the solver reads it: in-links by row, in the order of the plan.

The solver works on z = mass / out, so an unweighted link needs no number of its own. A row lists
its sources in row order, so that nodes with the same in-links add them in the same order and tie
exactly. Unless it has one link, it is padded to a multiple of four with the slot after the last
row, where z is 0.

Blocks of a split component read each other from a *mirror*, a second copy of z that changes only
between sweeps. Such a link names its source's slot in the mirror.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from branchrank.arrays import Flags, Floats, Ints, Nodes, Singles, frozen
from branchrank.graph.links import Links, offsets_of
from branchrank.graph.plan import MAX_BLOCKS, ROW_WORK, SPLIT_WORK, Plan, even_cuts, make_plan
from branchrank.graph.relays import with_relays
from branchrank.jit import in_parallel, tight
from branchrank.space import Disk, zeros

LAYOUT_VERSION = 1
_SHARED_ROWS = 80_000


@dataclass(frozen=True, eq=False)
class Layout:
    row_of: Nodes
    """Each node's row."""
    relays: Nodes
    """The other rows. A relay has no mass, and its z is the plain sum of its sources'."""
    groups: Ints
    tasks: Ints
    stages: Ints
    split: Flags
    offsets: Ints
    sources: Nodes
    out: Floats
    """Each row's out-weight, lost weight included; 1 for a dangling row, and 0 for a relay."""
    loops: Floats
    """The weight of each row's link to itself. A relay's is −1, which cancels the damping."""
    watched: Nodes
    """The rows that a sweep reads before it updates them. The next sweep depends on these alone."""
    stale: Singles
    """For each watched row, the weight of the links that are read early."""
    watched_groups: Ints
    """The groups' boundaries in `watched`."""
    dangling: Nodes
    """The rows with no out-weight, padded like a row."""
    leaking: Nodes
    """The rows with lost weight, padded like a row."""
    leaks: Floats
    weights: Floats | None = None

    def __post_init__(self) -> None:
        for name, array in self.arrays().items():
            object.__setattr__(self, name, frozen(array))

    def arrays(self) -> dict[str, NDArray[Any]]:
        present = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: array for name, array in present if array is not None}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Layout":
        return cls(**arrays)

    @property
    def rows(self) -> int:
        return len(self.out)

    @property
    def nodes(self) -> int:
        return len(self.row_of)

    @cached_property
    def mirror(self) -> int:
        """How far a row's slot in the mirror lies from its own; 0 if there is no mirror."""
        return self.rows + 1 if self.split.any() else 0

    @cached_property
    def mirrored(self) -> tuple[int, int]:
        """A range that holds every row of the split components."""
        stage_rows, split = self.groups[self.tasks[self.stages]], np.flatnonzero(self.split)
        return (int(stage_rows[split[0]]), int(stage_rows[split[-1] + 1])) if len(split) else (0, 0)

    @property
    def slots(self) -> int:
        """The length of z."""
        return self.rows + 1 + self.mirror

    @property
    def work(self) -> int:
        """The work of one pass over all rows."""
        return len(self.sources) + ROW_WORK * self.rows

    @cached_property
    def blocks(self) -> list[tuple[int, int]]:
        """Ranges of rows with equal work, for passes that take the rows in any order."""
        parts = min(2 * (self.work // SPLIT_WORK), MAX_BLOCKS // 4) or 1
        cuts = even_cuts(self.offsets + ROW_WORK * np.arange(self.rows + 1), parts)
        return list(pairwise([*cuts.tolist(), self.rows]))

    @cached_property
    def even_blocks(self) -> list[tuple[int, int]]:
        """Ranges of equal length, for passes that read no links."""
        parts = min(2 * (self.rows // _SHARED_ROWS), MAX_BLOCKS // 4) or 1
        return list(pairwise(np.linspace(0, self.rows, parts + 1).astype(np.int64).tolist()))


def build_layout(links: Links, lost: Floats | None, disk: Disk | None = None) -> Layout:
    nodes = links.node_count
    links, lost = links.rescaled(lost)
    linked = links.out_weights()
    in_degrees = links.in_degrees()
    links, served = with_relays(links, in_degrees)
    lengths = padded_lengths(links.in_degrees() if len(served) else in_degrees)
    plan = make_plan(links, lengths, np.append(np.arange(nodes), served))
    order, count = plan.order.astype(np.int64), links.node_count

    out = np.append(linked + lost, np.zeros(len(served)))[order]
    offsets = offsets_of(lengths[order])
    places = np.empty((count, 2), dtype=np.int64)
    places[order, 0], places[order, 1] = np.arange(count), offsets[:-1]
    row_of, relays = places[:nodes, 0].astype(np.uint32), np.sort(places[nodes:, 0])
    dangling, leaking = np.sort(row_of[linked + lost == 0]), np.sort(row_of[lost > 0])
    sources, weights, loops, stale = _in_links(links, nodes, plan, lengths, places, disk)
    out[dangling], loops[relays] = 1, -1
    watched = np.flatnonzero(stale)
    return Layout(
        row_of=row_of,
        relays=relays.astype(np.uint32),
        groups=plan.groups,
        tasks=plan.tasks,
        stages=plan.stages,
        split=plan.split,
        offsets=offsets,
        sources=sources,
        weights=weights,
        out=out,
        loops=loops,
        watched=watched.astype(np.uint32),
        stale=stale[watched],
        watched_groups=np.searchsorted(watched, plan.groups),
        dangling=_padded(dangling, count),
        leaking=_padded(leaking, count),
        leaks=_padded(lost[order[leaking]], 0),
    )


def _in_links(
    links: Links, nodes: int, plan: Plan, lengths: Ints, places: Ints, disk: Disk | None
) -> tuple[Nodes, Floats | None, Floats, Singles]:
    """The rows' sources and weights, and each row's loop and stale weight."""
    count, slots = links.node_count, offsets_of(lengths)
    # A block's component ends with its stage.
    stage_groups = plan.tasks[plan.stages]
    stage_of = np.repeat(np.arange(len(plan.split)), np.diff(stage_groups))
    ends = np.where(plan.split[stage_of], plan.groups[stage_groups[1:]][stage_of], plan.groups[1:])
    sources = zeros(slots[-1], np.uint32, disk)
    sources[:] = count
    weights = None if links.weights is None else zeros(slots[-1], np.float64, disk)
    loops = np.zeros(count)
    fill_rows = partial(_fill_rows, *links, nodes, plan.order, plan.groups, ends)

    def fill(readers: tuple[int, int]) -> Singles:
        stale = np.empty(count, dtype=np.float32)
        fill_rows(*readers, places, sources, weights, loops, stale)
        return stale

    # Every part looks at all the links, so more than two gain little.
    cuts = even_cuts(slots, 2 if slots[-1] >= SPLIT_WORK else 1).tolist()
    stale = reduce(np.add, in_parallel(fill, list(pairwise([*cuts, count]))))
    return sources, weights, loops, stale


def padded_lengths(degrees: Ints) -> Ints:
    return np.where(degrees == 1, 1, (degrees + 3) & ~3)


def _padded(values: NDArray[Any], filler: int) -> NDArray[Any]:
    return np.append(values, np.full(-len(values) % 4, filler, dtype=values.dtype))


@tight
def _fill_rows(
    offsets: Ints,
    targets: Nodes,
    out_weights: Floats | None,
    nodes: int,
    order: Nodes,
    groups: Ints,
    component_ends: Ints,
    lowest: int,
    beyond: int,
    places: Ints,
    sources: Nodes,
    weights: Floats | None,
    loops: Floats,
    stale: Singles,
) -> None:
    """Enter the links to the nodes from `lowest` up to `beyond`.

    `places[node]` holds its row and the next free slot in that row.
    """
    mirror = len(order) + 1
    for group in range(len(groups) - 1):
        first, last, end = groups[group], groups[group + 1], component_ends[group]
        for row in range(first, last):
            early = 0.0
            for link in range(np.uint64(offsets[order[row]]), np.uint64(offsets[order[row] + 1])):
                target = targets[link]
                if target < lowest:
                    continue
                if target >= beyond:
                    break
                reader, slot = places[target, 0], np.uint64(places[target, 1])
                places[target, 1] += 1
                across = (reader < first) | ((reader >= last) & (reader < end))
                sources[slot] = row + mirror * across
                weight = 1.0
                if weights is not None and out_weights is not None:
                    weight = weights[slot] = out_weights[link]
                if reader == row:
                    loops[row] = weight
                if target >= nodes:  # a relay hands an early read on to each of its readers
                    weight = offsets[target + 1] - offsets[target]
                early += weight * (across | (reader < row))
            stale[row] = early
