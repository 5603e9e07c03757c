"""Finding nodes, and what a graph knows about each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from branchrank.arrays import Flags, Ints, Nodes
from branchrank.engine.model.transitions import per_graph
from branchrank.errors import NotFound, name_some
from branchrank.graph import Graph
from branchrank.graph.labels import prefix_run


def find_all(graph: Graph, labels: Sequence[str]) -> Ints:
    found = graph.find(labels)
    if unknown := [labels[index] for index in np.flatnonzero(found < 0).tolist()]:
        raise NotFound(
            "node_not_found",
            f"The graph has no node {name_some(unknown)}. Check the spelling, or search the "
            "scores for a part of the label.",
        )
    return found


@per_graph
def in_degrees(graph: Graph) -> Nodes:
    known = graph.known_in_degrees
    return graph.links.in_degrees().astype(np.uint32) if known is None else known


def status_codes(graph: Graph) -> pl.Series | None:
    """Each page's HTTP status, if the graph is a crawl that has them."""
    attributes = graph.attributes
    return None if attributes is None else attributes.get_column("status_code", default=None)


def blocked_pages(graph: Graph) -> Flags:
    """Those that robots.txt kept the crawler from."""
    if graph.attributes is None or "blocked" not in graph.attributes:
        return np.zeros(graph.node_count, dtype=np.bool_)
    return graph.attributes["blocked"].fill_null(False).to_numpy()


def prefix_runs(graph: Graph, prefix: str) -> list[tuple[int, int]]:
    """The runs of nodes whose labels start with `prefix`, or on a site whose paths do."""
    values = graph.labels.values
    if graph.pages:
        return [prefix_run(values, start) for start in sorted(graph.pages.prefixes(prefix))]
    return [
        (bisect_left(values, low), bisect_right(values, high))
        for low, high in _integer_ranges(prefix, max(abs(values[0]), abs(values[-1])))
    ]


def _integer_ranges(prefix: str, largest: int) -> Iterator[tuple[int, int]]:
    """The integers whose text starts with `prefix`: 12, 120 to 129, 1200 to 1299 and so on."""
    if prefix == "-":
        yield -largest, -1
    elif prefix == "0":
        yield 0, 0
    elif re.fullmatch(r"-?[1-9][0-9]{0,40}", prefix):
        low = high = abs(int(prefix))
        while low <= largest:
            yield (-high, -low) if prefix.startswith("-") else (low, high)
            low, high = 10 * low, 10 * high + 9
