"""A graph given as JSON edges or a JSON matrix."""

from typing import Annotated, Any

import numpy as np
import polars as pl
from pydantic import WithJsonSchema

from branchrank.engine.requests import Label, Model
from branchrank.errors import InvalidInput
from branchrank.formats.options import Limits, Orientation
from branchrank.formats.report import Imported, ImportReport
from branchrank.graph import Duplicates, build_graph, encode_labels

_CELL = {"anyOf": [{"type": "string"}, {"type": "number"}]}
_EDGE = {"type": "array", "items": _CELL, "minItems": 2, "maxItems": 3}


class GraphDocument(Model):
    """A graph as `edges` or as a `matrix`."""

    edges: list[Annotated[Any, WithJsonSchema(_EDGE)]] | None = None
    """Links as `[source, target]` or `[source, target, weight]`."""
    matrix: list[list[Annotated[Any, WithJsonSchema({"type": "number"})]]] | None = None
    """A square matrix of weights or transition probabilities."""
    nodes: list[Label] | None = None
    """With `edges`, nodes that may have no links. With `matrix`, its labels ("0", "1", …)."""
    directed: bool = True
    duplicates: Duplicates = "sum"
    """Whether repeats of a link add up or count once."""
    orientation: Orientation | None = None
    """Whether a node's out-links are a row of `matrix` (the default) or a column."""


def read_document(document: GraphDocument, limits: Limits = Limits()) -> Imported:
    edges, nodes = document.edges or [], document.nodes or []
    if document.matrix is not None:
        nodes = nodes or [str(i) for i in range(len(document.matrix))]
        edges = [
            (nodes[i], nodes[j], w)
            for i, row in enumerate(document.matrix)
            for j, w in enumerate(row)
        ]
    weights = np.array([edge[2] if len(edge) > 2 else 1 for edge in edges], dtype=float)
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0)):
        raise InvalidInput("invalid_weight", f"edges, row {row + 1} has the weight {weights[row]}.")
    ends = [pl.Series([str(edge[end]) for edge in edges], dtype=pl.String) for end in (0, 1)]
    labels, (sources, targets, _) = encode_labels(*ends, pl.Series(nodes, dtype=pl.String))
    graph = build_graph(
        labels,
        sources,
        targets,
        weights,
        directed=document.directed,
        duplicates=document.duplicates,
    )
    return Imported(graph, ImportReport(format="edges", rows=len(edges), used=len(edges)))
