"""A graph as a reader made it, with what was guessed on the way."""

from dataclasses import dataclass, field

from branchrank.arrays import Nodes
from branchrank.formats.links import LinkRows
from branchrank.formats.row_buffer import RowBuffer
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.nodes import NodeList
from branchrank.graph import Graph


@dataclass(frozen=True)
class Collapse:
    """The pages of a crawl that canonicals fold into one other page, or off the site."""

    folded: int
    pages: int
    examples: list[tuple[str, str]]


@dataclass(frozen=True)
class Draft:
    graph: Graph
    heading: Heading | None = None
    """The first table, if its rows were taken for links."""
    columns: dict[str, int] = field(default_factory=dict)
    rows: RowBuffer | None = None
    """Not for a crawl."""
    node_list: NodeList | None = None
    listed: Nodes | None = None
    """The nodes of `node_list`, unless it gave them their names."""
    collapse: Collapse | None = None

    @classmethod
    def of(
        cls,
        links: LinkRows,
        node_list: NodeList | None = None,
        table: tuple[Heading, dict[str, int]] | None = None,
    ) -> "Draft":
        graph = links.graph()
        listed = links.listed[-node_list.rows :] if node_list and links.listed is not None else None
        heading, columns = table or (None, {})
        return cls(graph, heading, columns, links.rows, node_list, listed)
