"""Finding nodes, and what a graph knows about each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from branchrank.arrays import Ints, Nodes
from branchrank.engine.transitions import per_graph
from branchrank.errors import NotFound, name_some
from branchrank.graph import Graph, Labels


def find_all(graph: Graph, labels: Sequence[str]) -> Ints:
    found = graph.find(labels)
    if unknown := [labels[index] for index in np.flatnonzero(found < 0).tolist()]:
        raise NotFound(
            "node_not_found",
            f"The graph has no node {name_some(unknown)}. Labels must match exactly; "
            "`prefix` searches the scores by their start.",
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


def prefix_runs(labels: Labels, prefix: str) -> list[tuple[int, int]]:
    """The runs of nodes whose labels start with `prefix`, by bisection."""
    values = labels.values
    if values.dtype == pl.String:

        def start_of(label: str) -> str:
            return label[: len(prefix)]

        return [
            (bisect_left(values, prefix, key=start_of), bisect_right(values, prefix, key=start_of))
        ]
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
