"""A NetworkX graph as the backend holds it, which NetworkX keeps in its cache."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import chain, repeat
from operator import methodcaller
from typing import Any

import numpy as np
import polars as pl

from branchrank.arrays import Floats
from branchrank.graph import Graph, Labels, build_graph


class Converted:
    """Node i is the i-th of the `original`. Each choice of weights is read at its first use."""

    __networkx_backend__ = "branchrank"

    def __init__(self, original: Any) -> None:
        self.original, self.nodes = original, list(original)
        self._graphs: dict[Hashable, Graph | None] = {}

    def __len__(self) -> int:
        return len(self.nodes)

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    @cached_property
    def index(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes, range(len(self.nodes)), strict=True))

    def graph(self, weight: Hashable) -> Graph | None:
        """None if some weight is negative, infinite or no number."""
        if weight not in self._graphs:
            self._graphs[weight] = self._read(weight)
        return self._graphs[weight]

    def vector(self, weights: Mapping[Hashable, float]) -> Floats:
        """Keys that are no nodes are passed over."""
        vector, known = np.zeros(len(self)), [node for node in weights if node in self.index]
        vector[[*map(self.index.__getitem__, known)]] = [*map(weights.__getitem__, known)]
        return vector

    def by_node(self, values: Floats) -> dict[Hashable, float]:
        return dict(zip(self.nodes, values.tolist(), strict=True))

    def _read(self, weight: Hashable) -> Graph | None:
        rows = [*map(self.original._adj.__getitem__, self.nodes)]  # `adj` wraps each row in a view
        degrees = np.fromiter(map(len, rows), np.int64, len(rows))
        sources = np.arange(len(rows), dtype=np.uint32).repeat(degrees)
        numbers = map(self.index.__getitem__, chain.from_iterable(rows))
        targets = np.fromiter(numbers, np.uint32, len(sources))
        try:
            weights = self._weights(rows, weight)
        except (TypeError, ValueError, OverflowError):
            return None
        if (
            weights is not None
            and not 0 <= weights.min(initial=0) <= weights.max(initial=0) < np.inf
        ):
            return None
        # An undirected graph lists each link in both of its rows already.
        return build_graph(Labels(pl.int_range(len(rows), eager=True)), sources, targets, weights)

    def _weights(self, rows: list[Any], weight: Hashable) -> Floats | None:
        def attributes() -> Iterable[Any]:
            return chain.from_iterable(map(methodcaller("values"), rows))

        if self.is_multigraph():
            totals = (sum(one.get(weight, 1) for one in keyed.values()) for keyed in attributes())
            return np.fromiter(totals, np.float64)
        if weight is None or not any(attributes()):
            return None
        get = type(next(iter(attributes()))).get
        return np.fromiter(map(get, attributes(), repeat(weight), repeat(1)), np.float64)
