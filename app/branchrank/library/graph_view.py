"""What can be read from a graph without solving anything."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from branchrank import graph as core
from branchrank.formats import ImportReport


@dataclass(frozen=True, eq=False, repr=False)
class GraphView:
    _core: core.Graph
    report: ImportReport | None
    """How the input was read. None for an edited graph."""
    _objects: Mapping[str, Hashable] = field(default_factory=dict)
    """By label, the nodes of the NetworkX graph that this came from."""

    def __repr__(self) -> str:
        return f"<Graph of {self.node_count:,} nodes and {self.edge_count:,} links>"

    @property
    def node_count(self) -> int:
        return self._core.node_count

    @property
    def edge_count(self) -> int:
        """Distinct links, an undirected one once."""
        return self._core.edge_count

    @property
    def directed(self) -> bool:
        return self._core.directed

    @property
    def weighted(self) -> bool:
        return self._core.weights is not None

    def nodes(self) -> list[str]:
        """The labels, in the order of the vectors."""
        return self._core.labels.text().to_list()
