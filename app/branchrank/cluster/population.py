"""The engine's Population and Sweeper on one shard: ghosts are kept fresh, and sums are of all."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints, Nodes, Singles, frozen
from branchrank.cluster.halo_exchange import Channel
from branchrank.cluster.shard import Shard
from branchrank.engine.kernels import row_sums
from branchrank.engine.kernels.lanes import aligned_zeros, load, store
from branchrank.engine.model.generation import Population
from branchrank.engine.solvers import anderson
from branchrank.engine.solvers.gauss_seidel import (
    ABSOLUTE,
    CHANGE,
    DAMPING,
    INFLUX,
    MIXES,
    RELATIVE,
    Sweeper,
    judge,
)
from branchrank.jit import in_parallel, tight


class Portion(NamedTuple):
    """A population on one actor's rows."""

    mass: Floats
    damping: Floats | float
    restart: Floats | None
    dangling: Floats | None

    @classmethod
    def of(cls, whole: Population, rows: slice) -> "Portion":
        laws = (None if law is None else law[rows] for law in (whole.restart, whole.dangling))
        return cls(whole.mass[rows], whole.damping, *laws)


class ShardPopulation(Population):
    def __init__(self, shard: Shard, channel: Channel, portion: Portion) -> None:
        # What has come over the network may be read-only or unaligned.
        mass, damping, *laws = portion
        restart, dangling = (None if law is None else law.copy() for law in laws)
        super().__init__(shard.layout, mass.copy(), damping, restart, dangling)
        self.shard, self.channel = shard, channel

    @cached_property
    def z(self) -> Floats:
        return aligned_zeros((self.shard.boundary.slots, *self.mass.shape[1:]))

    def spread(self) -> None:
        super().spread()
        layout, boundary = self.layout, self.shard.boundary
        boundary.refresh(self.z, self.channel)
        if self.shard.any_relays:  # a relay may read ghosts, and be one
            row_sums.relay(layout.offsets, layout.sources, layout.relays, self.z)
            boundary.refresh(self.z, self.channel)

    def advance(self, then: Callable[[slice], None] | None = None) -> Floats:
        return self.channel.total(super().advance(then))

    def stranded(self, z: Floats) -> tuple[Floats, Floats]:
        dangling, lost = self.channel.total(np.stack(super().stranded(z)))
        return dangling, lost


class _Block(NamedTuple):
    """The rows that one thread sweeps, and what it remembers for mixing."""

    first: int
    last: int
    watched: Nodes
    stale: Singles
    latest: Floats
    history: Singles
    sums: Floats


class ShardSweeper(Sweeper):
    """Takes the whole graph as one component, so that no actor has to wait for another's."""

    def __init__(
        self, population: ShardPopulation, immigrants: Floats, influx: Floats | float, z: Floats
    ) -> None:
        super().__init__(population.layout, population.damping, immigrants, influx, z)
        self._immigrants = frozen(immigrants)
        self._boundary, self._channel = population.shard.boundary, population.channel

    def settle(
        self, relative: Floats | float, absolute: Floats | float, budget: int
    ) -> Iterator[float]:
        layout, terms, z = self._layout, self._terms, self.z
        terms[RELATIVE], terms[ABSOLUTE] = relative, absolute
        matrix = (layout.offsets, layout.sources, layout.weights, layout.out, layout.loops)
        blocks = [self._new_block(number) for number in range(len(layout.groups) - 1)]
        state, fit = np.zeros(CHANGE + 1), np.zeros((anderson.FIT, *self._lanes))

        def sweep(block: _Block) -> None:
            _sweep(*matrix, terms, self._immigrants, z, block, int(state[MIXES]))

        for sweeps in count(1):
            self._boundary.refresh(z, self._channel)
            in_parallel(sweep, blocks)
            sums = np.concatenate(self._channel.gather(np.stack([each.sums for each in blocks])))
            is_done = _is_done(terms, state, sums, blocks[0].history, fit)
            if sweeps <= budget:
                yield state[CHANGE]
            if is_done or sweeps >= budget:
                return
            in_parallel(lambda block: _mix(z, block, int(state[MIXES]), fit), blocks)
            state[MIXES] += 1

    def write_mass(self, mass: Floats) -> Floats:
        return self._channel.total(super().write_mass(mass))

    def _new_block(self, number: int) -> _Block:
        layout = self._layout
        first, last = layout.groups[number : number + 2].tolist()
        span = slice(*layout.watched_groups[number : number + 2])
        shape = (span.stop - span.start, *self._lanes)
        return _Block(
            *(first, last, layout.watched[span], layout.stale[span]),
            latest=np.empty(shape),
            history=np.empty((self._history_rows, *shape), dtype=np.float32),
            sums=np.zeros((anderson.SUMS, *self._lanes)),
        )


# The engine's parts can be called only from compiled code.


@tight
def _sweep(
    offsets: Ints,
    sources: Nodes,
    weights: Floats | None,
    out: Floats,
    loops: Floats,
    terms: Floats,
    immigrants: Floats,
    z: Floats,
    block: _Block,
    mixes: int,
) -> None:
    if not mixes:
        anderson.begin(z, block.watched, block.latest)
    law = (load(terms, DAMPING), load(terms, INFLUX), immigrants)
    mass = row_sums.sweep(offsets, sources, weights, out, loops, *law, z, block.first, block.last)
    store(block.sums, anderson.MASS, mass)
    anderson.measure(z, block.watched, block.latest, block.history, block.stale, mixes, block.sums)


@tight
def _is_done(terms: Floats, state: Floats, sums: Floats, history: Singles, fit: Floats) -> bool:
    return judge(terms, state, sums, history, fit, 1, 1)


@tight
def _mix(z: Floats, block: _Block, mixes: int, fit: Floats) -> None:
    anderson.mix(z, block.watched, block.latest, block.history, mixes, fit)
