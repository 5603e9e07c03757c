"""From rows of links, in any order and with repeats, to a Graph."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from branchrank.arrays import Floats, Ints, Nodes, frozen
from branchrank.errors import InvalidInput
from branchrank.graph.graph import Graph
from branchrank.graph.labels import Labels
from branchrank.graph.links import sum_runs
from branchrank.jit import kernel

Duplicates = Literal["sum", "once"]
_Keys = NDArray[np.uint64]
_SHIFT = np.uint64(32)


def build_graph(
    labels: Labels,
    sources: Nodes,
    targets: Nodes,
    weights: Floats | None = None,
    *,
    directed: bool = True,
    duplicates: Duplicates = "sum",
) -> Graph:
    """The graph of these links, with the same bits whatever their order.

    Weights must be finite and not negative: readers check that, since they can name the row. A
    link of weight 0 is no link. Repeats add their weights, or with "once" keep the largest. The
    graph may keep `targets` and `weights`, which must not be changed afterwards.
    """
    if not len(labels):
        raise InvalidInput("empty_graph", "The graph has no nodes. Send at least one node or link.")
    sources, targets = (ends.astype(np.uint32, copy=False) for ends in (sources, targets))
    if weights is not None and not weights.all():
        sources, targets, weights = sources[weights > 0], targets[weights > 0], weights[weights > 0]
    if weights is not None and (weights == 1).all():
        weights = None
    if directed:
        offsets = _offsets_if_ordered(frozen(sources), frozen(targets), len(labels))
        if len(offsets):
            return Graph(labels, offsets, targets, weights)
    keys = _pack(sources, targets)
    if not directed:
        mirrored = sources != targets
        keys = np.concatenate([keys, _pack(targets[mirrored], sources[mirrored])])
        weights = None if weights is None else np.concatenate([weights, weights[mirrored]])
    if len(keys):
        keys, weights = _sort_and_merge(keys, weights, duplicates)
    if weights is not None and np.isinf(weights).any():
        source, target = labels.text(divmod(int(keys[np.isinf(weights).argmax()]), 1 << 32))
        raise InvalidInput(
            "invalid_weight",
            f"The repeats of {source!r} → {target!r} add up to more than a float can hold. "
            "Scale the weights down.",
        )
    if weights is not None and (weights == 1).all():
        weights = None
    offsets = np.searchsorted(keys, np.arange(len(labels) + 1, dtype=np.uint64) << _SHIFT)
    return Graph(labels, offsets, keys.astype(np.uint32), weights, directed)


@kernel
def _offsets_if_ordered(sources: Nodes, targets: Nodes, node_count: int) -> Ints:
    """The rows' offsets if the links ascend with no repeat, as in most published graphs."""
    offsets = np.zeros(node_count + 1, np.int64)
    previous = np.uint64(0)
    for link in range(len(sources)):
        key = np.uint64(sources[link]) << _SHIFT | np.uint64(targets[link])
        if link and key <= previous:
            return offsets[:0]
        offsets[sources[link] + np.uint32(1)] = link + 1
        previous = key
    for node in range(node_count):
        offsets[node + 1] = max(offsets[node], offsets[node + 1])
    return offsets


def _pack(sources: Nodes, targets: Nodes) -> _Keys:
    keys = sources.astype(np.uint64)
    keys <<= _SHIFT
    keys |= targets
    return keys


def _order(keys: _Keys) -> Ints:
    """`np.argsort`. Where a key leaves room for its index, a plain sort is several times faster."""
    index_bits = len(keys).bit_length()
    target_bits = int(keys.astype(np.uint32).max()).bit_length()
    if int(keys.max() >> _SHIFT).bit_length() + target_bits + index_bits > 64:
        return np.argsort(keys)
    tagged = keys >> _SHIFT << np.uint64(target_bits)
    tagged |= keys.astype(np.uint32)
    tagged <<= np.uint64(index_bits)
    tagged |= np.arange(len(keys), dtype=np.uint64)
    tagged.sort()
    tagged &= np.uint64((1 << index_bits) - 1)
    return tagged.view(np.int64)


def _sort_and_merge(
    keys: _Keys, weights: Floats | None, duplicates: Duplicates
) -> tuple[_Keys, Floats | None]:
    if weights is None:
        keys.sort()
    else:
        order = _order(keys)
        keys, weights = keys[order], weights[order]
    is_boundary = np.ones(len(keys) + 1, dtype=np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=is_boundary[1:-1])
    if is_boundary.all():
        return keys, weights
    distinct = keys[is_boundary[:-1]]
    if weights is None and duplicates == "once":
        return distinct, None
    runs = np.flatnonzero(is_boundary)
    if weights is None:
        return distinct, np.diff(runs).astype(np.float64)
    if duplicates == "once":
        return distinct, np.maximum.reduceat(weights, runs[:-1])
    # Smallest first, so that the rounding of a sum does not depend on the order of the rows.
    repeated = np.flatnonzero(~(is_boundary[:-1] & is_boundary[1:]))
    weights[repeated] = weights[repeated][np.lexsort((weights[repeated], keys[repeated]))]
    return distinct, sum_runs(frozen(weights), frozen(runs))
