"""Graphs that are already in memory. Their libraries are known by their look, never imported."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from branchrank.errors import InvalidInput
from branchrank.formats.cells import Cells, as_text
from branchrank.formats.document import add_edges, add_matrix, enter_list
from branchrank.formats.graphs.declared import Declared
from branchrank.formats.links import LinkRows
from branchrank.formats.matrix import read_array
from branchrank.formats.options import (
    CRAWL_OPTIONS,
    DEFAULT_LIMITS,
    DEFAULT_OPTIONS,
    ImportOptions,
    Limits,
)
from branchrank.formats.reading import Part, Reading
from branchrank.formats.report import Imported
from branchrank.formats.tables.frames import Frame, Records
from branchrank.formats.tables.graph import read_tables
from branchrank.formats.tables.table import Table

_ROLES = ("source", "target", "weight")


def read_object(
    data: Any, options: ImportOptions = DEFAULT_OPTIONS, limits: Limits = DEFAULT_LIMITS
) -> Imported:
    """Read edge tuples or records, a polars or pandas frame, a NumPy array, a SciPy sparse matrix
    or a NetworkX graph. A square array is a matrix, unless `options.format` is "edges"."""
    reading = Reading(options, limits)
    reading.facts["container"] = "memory"
    if isinstance(data, Iterable) and not hasattr(data, "shape") and not hasattr(data, "adj"):
        data = data if isinstance(data, str | bytes | Mapping) else list(data)
    if (table := _as_table(reading, data)) is not None:
        return reading.finish(read_tables(reading, [table]))
    reading.refuse_options("source", "target", "where", *CRAWL_OPTIONS, kind=type(data).__name__)
    links = LinkRows(reading)
    if hasattr(data, "adj") and hasattr(data, "is_directed"):
        _read_networkx(links, data)
    elif hasattr(data, "tocoo") or isinstance(data, np.ndarray):
        reading.facts["format"] = "matrix"
        read_array(links, "The matrix", data)
    elif isinstance(data, list) and (
        options.format == "matrix" or options.orientation or _is_square_of_fractions(data)
    ):
        add_matrix(links, "matrix", data, None)
    elif isinstance(data, list):
        add_edges(links, "edges", data)
    else:
        raise InvalidInput(
            "unknown_format",
            f"A {type(data).__name__} cannot be read as a graph. Give a list of edges, a data "
            "frame, a matrix or a NetworkX graph.",
        )
    return reading.finish(links.graph())


def _is_square_of_fractions(rows: list[Any]) -> bool:
    """A fraction cannot be a label, so such rows are no edges."""
    is_square = all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows)
    return is_square and any(isinstance(end, float) and end % 1 for row in rows for end in row[:2])


def _as_table(reading: Reading, data: Any) -> Table | None:
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return Frame(reading, "The frame", data.lazy())
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return Frame(reading, "The frame", _from_pandas(data).lazy())
    if isinstance(data, list) and data and isinstance(data[0], dict):
        base = enter_list(reading, "edges", data)
        return Records(reading, "edges", base, lambda: enumerate(data, 1))
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[1] in (2, 3):
        told = reading.options.format
        if told == "edges" or (told is None and data.shape[0] != data.shape[1]):
            columns = enumerate(np.asarray(data).T)
            frame = pl.LazyFrame({_ROLES[at]: _series(column) for at, column in columns})
            return Frame(reading, "The frame", frame)
    return None


def _series(values: Any) -> pl.Series:
    if values.dtype.kind in "iuf":
        return pl.Series(values)
    return Cells.of_objects(values.tolist()).values


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Through NumPy, since `polars.from_pandas` needs PyArrow."""
    names = [as_text(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise InvalidInput("invalid_graph", "The frame's columns must have different names.")
    columns = {}
    index = [as_text(label) for label in frame.index[: len(names) + 1]]
    is_square = len(index) == len(names) > 3
    is_labelled = frame.index.dtype.kind not in "iu" or is_square
    if len(names) > 1 and 2 * len(set(index) & set(names)) >= len(names) and is_labelled:
        columns[""] = _series(frame.index.to_numpy())  # a matrix, with its row labels
    for name, (_, column) in zip(names, frame.items(), strict=True):
        has_gaps = column.hasnans
        columns[name] = _series(
            column.to_numpy(object, na_value=None) if has_gaps else column.to_numpy()
        )
    return pl.DataFrame(columns)


def _read_networkx(links: LinkRows, graph: Any) -> None:
    reading = links.reading
    reading.facts["format"] = "node-link"
    label_of = {node: as_text(node) for node in graph}
    if len(set(label_of.values())) < len(label_of):
        raise InvalidInput(
            "invalid_graph", "Two nodes are the same as text, like 1 and '1'. Rename one."
        )
    declared, mutual = Declared(links, "the graph"), not graph.is_directed()
    nodes = reading.enter(Part("nodes", lambda row: repr(list(graph)[row - 1]), "row"))
    for place, label in enumerate(label_of.values(), nodes + 1):
        declared.node(place, label)
    edges = reading.enter(
        Part("edges", lambda row: repr(list(graph.edges(data=True))[row - 1]), "row")
    )
    for place, (source, target, attributes) in enumerate(graph.edges(data=True), edges + 1):
        declared.edge(place, label_of[source], label_of[target], attributes, mutual)
        if mutual and reading.options.directed and source != target:
            declared.edge(place, label_of[target], label_of[source], attributes, mutual)
    declared.finish()
