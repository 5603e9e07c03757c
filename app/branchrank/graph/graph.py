"""The graph as it is stored: labels and out-links with their raw weights."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from branchrank.arrays import Floats, Ints, Nodes, frozen
from branchrank.graph.labels import Labels
from branchrank.graph.layout import Layout, build_layout
from branchrank.graph.links import Links


@dataclass(frozen=True, eq=False)
class Graph:
    """Node i links to `targets[offsets[i]:offsets[i + 1]]`, which are distinct and ascending.

    An undirected link is held in both directions, and an undirected self-loop once.
    """

    labels: Labels
    offsets: Ints
    targets: Nodes
    weights: Floats | None = None
    """Positive and finite; None when every link weighs 1."""
    directed: bool = True
    lost: Mapping[str, Floats] = field(default_factory=dict)
    """By reason ("nofollow", "outbound"): each node's weight on links that lead to no node.

    That share of its mass goes to the restart. It is a weight, so that it stays right in an edit.
    """
    attributes: pl.DataFrame | None = None
    """A row per node, such as `status_code`."""
    aliases: pl.DataFrame | None = None
    """Text columns `alias` and `node`: labels folded into a node's, such as redirects."""
    layouts: dict[bool, Layout] = field(default_factory=dict, repr=False)
    """The layouts made or loaded so far, keyed by `reverse`."""
    derived: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False)
    """What else has been worked out from the graph, kept for as long as it lives."""

    @property
    def node_count(self) -> int:
        return len(self.labels)

    @cached_property
    def edge_count(self) -> int:
        """Distinct links, an undirected one once."""
        if self.directed:
            return len(self.targets)
        return int(np.count_nonzero(self.links.sources() <= self.targets))

    @cached_property
    def links(self) -> Links:
        return Links(frozen(self.offsets), frozen(self.targets), frozen(self.weights))

    @cached_property
    def lost_weight(self) -> Floats | None:
        """`lost`, over all reasons."""
        return np.sum([self.lost[key] for key in sorted(self.lost)], axis=0) if self.lost else None

    def find(self, labels: Sequence[str]) -> Ints:
        """The node that has each label or has had it folded in, or -1."""
        nodes = self.labels.find(labels)
        if self.aliases is not None and (missing := np.flatnonzero(nodes < 0)).size:
            wanted = pl.Series(labels, dtype=pl.String).gather(missing)
            folded = wanted.replace(self.aliases["alias"], self.aliases["node"])
            nodes[missing] = self.labels.find(folded)
        return nodes

    def layout(self, reverse: bool = False) -> Layout:
        """The transition matrix as the solver reads it. Reversed links lose nothing."""
        reverse = reverse and self.directed
        if reverse not in self.layouts:
            self.layouts[reverse] = (
                build_layout(self.links.reversed(), None)
                if reverse
                else build_layout(self.links, self.lost_weight)
            )
        return self.layouts[reverse]
