"""From the labels in a request to nodes, and from distributions to vectors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from branchrank.arrays import Floats, Ints
from branchrank.engine.requests import Distribution
from branchrank.errors import InvalidInput, name_some
from branchrank.graph import Graph


class Weighted(NamedTuple):
    """Distinct ascending nodes, and a number for each."""

    nodes: Ints
    values: Floats


Shares = Weighted | None
"""A distribution over the nodes. None is the uniform one."""


class Seeds:
    """Looks labels up in a graph, and remembers those that it was told to ignore."""

    def __init__(self, graph: Graph, ignore_unknown: bool) -> None:
        self._graph, self._ignore_unknown = graph, ignore_unknown
        self.ignored: dict[str, None] = {}

    def find(self, labels: Sequence[str], values: Floats, field: str) -> tuple[Ints, Floats]:
        nodes = self._graph.find(labels)
        unknown = [labels[index] for index in np.flatnonzero(nodes < 0).tolist()]
        if unknown and not (self._ignore_unknown and len(unknown) < len(labels)):
            advice = "Check the spelling against the graph's nodes"
            if len(unknown) < len(labels):
                advice += ', or send "unknown_seeds": "ignore"'
            raise InvalidInput(
                "unknown_node", f"{field}: the graph has no node {name_some(unknown)}. {advice}."
            )
        self.ignored.update(dict.fromkeys(unknown))
        return nodes[nodes >= 0], values[nodes >= 0]

    def shares(self, distribution: Distribution | None, field: str) -> Shares:
        if distribution is None:
            return None
        weights = (
            dict.fromkeys(distribution, 1.0) if isinstance(distribution, list) else distribution
        )
        nodes, values = self.find(list(weights), np.fromiter(weights.values(), np.float64), field)
        if not values.any():
            raise InvalidInput(
                "unknown_node", f"{field}: none of the nodes with a weight above 0 is in the graph."
            )
        # A power of two keeps the total finite without rounding anything.
        values = np.ldexp(values, -math.frexp(values.max())[1])
        distinct, position = np.unique(nodes, return_inverse=True)
        merged = np.bincount(position, values)  # a redirect and its target are one node
        return Weighted(distinct[merged > 0], merged[merged > 0] / math.fsum(merged))


def dense(shares: Shares, count: int) -> Floats:
    if shares is None:
        return np.full(count, 1 / count)
    vector = np.zeros(count)
    vector[shares.nodes] = shares.values
    return vector
