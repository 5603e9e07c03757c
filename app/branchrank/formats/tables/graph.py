"""From tables, whatever held them, to a graph: as a crawl, a matrix or a list of links."""

from collections.abc import Iterable, Iterator
from itertools import chain

from branchrank.errors import InvalidInput
from branchrank.formats.crawl.exports import find_tool, lists_backlinks, read_export, read_pages
from branchrank.formats.crawl.rows import CrawlRows
from branchrank.formats.crawl.rules import crawl_graph
from branchrank.formats.links import LinkRows
from branchrank.formats.options import CRAWL_OPTIONS
from branchrank.formats.reading import Reading
from branchrank.formats.tables.dense import find_grid, read_grid
from branchrank.formats.tables.edges import EdgeTables
from branchrank.formats.tables.heading import Heading, find_heading
from branchrank.formats.tables.nodes import read_nodes
from branchrank.formats.tables.table import Table
from branchrank.graph import Graph


def read_tables(
    reading: Reading,
    shards: Iterable[Table],
    node_lists: Iterable[Table] = (),
    *,
    is_sharded: bool = False,
    mutual: bool = False,
) -> Graph:
    """`mutual` says that links are undirected, where something outside the tables does."""
    headings = _headings(shards)
    first = next(headings, None)
    if first and (tool := find_tool(first)):
        return _read_crawl(reading, tool, first, headings, node_lists)
    reading.refuse_options(*CRAWL_OPTIONS, kind="a table that is not read as a crawl")
    links = LinkRows(reading)
    edges = EdgeTables(links, mutual)
    if first and not is_sharded and not edges.is_announced(first) and (grid := find_grid(first)):
        read_grid(links, grid)
    elif first:
        if reading.options.orientation == "columns" or reading.options.format == "matrix":
            raise first.refusal("invalid_matrix", "is no matrix, or not the only file.")
        for heading in chain([first], headings):
            edges.read(heading)
    read_nodes(links, node_lists)
    reading.facts.setdefault("format", "edges")
    graph = links.graph()
    edges.check(graph)
    return graph


def _headings(tables: Iterable[Table]) -> Iterator[Heading]:
    """Those of the tables that hold anything. A job that writes shards leaves some empty."""
    for table in tables:
        if any(row.cells for row in table.head):
            yield find_heading(table)
        elif not table.is_whole:
            detail = f"{table.name} starts with a great many rows that hold no data. Remove them."
            raise InvalidInput("malformed_file", detail, file=table.name)


def _read_crawl(
    reading: Reading, tool: str, first: Heading, others: Iterable[Heading], lists: Iterable[Table]
) -> Graph:
    reading.refuse_options("orientation", kind="a crawl")
    reading.facts["format"] = tool
    rows = CrawlRows(reading)
    for heading in chain([first], others):
        read_export(rows, heading, tool)
    for table in lists:
        read_pages(rows, table)
    return crawl_graph(reading, rows.crawl(), is_site_crawl=not lists_backlinks(first))
