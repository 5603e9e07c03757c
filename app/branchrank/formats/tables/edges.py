"""Tables with a row for each link: plain edge lists, SNAP, KONECT, LDBC and Common Crawl."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from branchrank.arrays import Flags
from branchrank.errors import name_some
from branchrank.formats.cells import Cells
from branchrank.formats.links import LinkRows
from branchrank.formats.reading import Reading
from branchrank.formats.tables.columns import choose_columns, given_columns, selected_rows
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.names import NO_VALUE, SHEET_ERRORS, is_number
from branchrank.formats.tables.table import Batch
from branchrank.formats.weights import Weights
from branchrank.graph import Graph

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_SNAP = re.compile(r"#\s*(?:(un)?directed\b.*\b(?:graph|network)|nodes:\s*\d+)", re.IGNORECASE)
_WEIGHT_ATTRIBUTE = r"""['"]weight['"]:\s*(?:np\.\w+\()?([^,})]*)"""


class EdgeTables:
    """Reads one table, or the shards of one."""

    def __init__(self, links: LinkRows, mutual: bool = False) -> None:
        self._links = links
        self._reading = links.reading
        self._weights = Weights(links.reading)
        self._mutual = mutual
        self._konect: str | None = None
        self._first: tuple[Heading, dict[str, int]] | None = None

    def is_announced(self, heading: Heading) -> bool:
        """Whether the table's comments or its file's name say that it lists links."""
        self._read_comments(heading)
        return self._reading.facts.get("format") in ("snap", "konect", "ldbc")

    def read(self, heading: Heading) -> None:
        self._read_comments(heading)
        columns, fewest = self._columns(heading), None
        if self._konect:  # a row may go without its time
            heading = replace(heading, names=["from", "to", "weight", "time"])
            fewest = max(columns.values()) + 1
        strip = _column_saved_as_floats(heading, columns)
        is_numbered = all(heading.is_numeric(columns[role]) for role in ("source", "target"))
        gaps = [*SHEET_ERRORS, *(NO_VALUE if is_numbered else ())]
        for batch in selected_rows(heading, columns, fewest):
            ends = {role: batch[role] for role in ("source", "target")}
            for role, labels in ends.items():
                self._refuse_gaps(batch, role, labels, gaps)
            if strip:
                ends[strip] = _edited(ends[strip], r"^(-?\d+)\.0$", "$1")
            if self._konect == "bip":  # each column numbers its own nodes
                ends["source"] = _edited(ends["source"], "^(.)", "left:$1")
                ends["target"] = _edited(ends["target"], "^(.)", "right:$1")
            cells = _weight_cells(batch)
            weights = None if cells is None else self._weights.read(cells, batch.places)
            mutual = self._read_types(batch) if "type" in batch else self._mutual
            self._links.add(batch.places, ends["source"], ends["target"], weights, mutual)

    def check(self, graph: Graph) -> None:
        """Doubts that only the whole graph can settle."""
        reading = self._reading
        if self._first and reading.options.header is None and self._first[0].names is None:
            _check_first_row(*self._first, graph)
        if graph.labels.values.dtype == pl.String:
            _note_odd_labels(reading, graph.labels.values)

    def _read_comments(self, heading: Heading) -> None:
        facts, head = self._reading.facts, heading.table.head
        comments = [row.comment for row in head if row.comment and row.line < heading.first_line]
        if comments and (konect := _KONECT.match(comments[0])):
            facts.setdefault("format", "konect")
            self._konect, self._mutual = konect[1], konect[1] != "asym"
        elif facts.get("format") == "konect":
            self._konect = self._konect or "asym"
        elif snap := next(filter(None, map(_SNAP.match, comments)), None):
            facts.setdefault("format", "snap")
            self._mutual = bool(snap[1])

    def _columns(self, heading: Heading) -> dict[str, int]:
        first, first_columns = self._first or (heading, None)
        if first_columns and heading.names is None and heading.width == first.width:
            return first_columns
        if self._konect:
            is_weighted = heading.width > 2 and self._reading.options.weight is None
            columns = {"source": 0, "target": 1} | ({"weight": 2} if is_weighted else {})
            columns |= given_columns(heading)
        else:
            columns = choose_columns(heading)
        if first_columns and ("weight" in columns) != ("weight" in first_columns):
            raise heading.refusal(
                "mixed_files",
                f"and {first.table.name} are not parts of one table: only one has weights. "
                "Send a list of nodes as `nodes`.",
            )
        self._first = self._first or (heading, columns)
        return columns

    def _refuse_gaps(self, batch: Batch, role: str, labels: Cells, gaps: list[str]) -> None:
        """A mark for a missing value would become one node, with the links of many."""
        if labels.has_any(gaps):
            row = int(labels.spread(labels.values.is_in(gaps)).argmax())
            problem = f"has {labels[row]!r} in place of a {role}. Fill it in or remove the row."
            raise self._reading.fault(batch.places[row], "malformed_row", problem)

    def _read_types(self, batch: Batch) -> Flags:
        """Gephi's Type column."""
        mutual = batch["type"].among(["undirected", "mutual"])
        for row in np.flatnonzero(~(mutual | batch["type"].among(["directed", ""])))[:1]:
            problem = "has a Type that is neither Directed nor Undirected."
            raise self._reading.fault(batch.places[row], "malformed_row", problem)
        return mutual


def _weight_cells(batch: Batch) -> Cells | None:
    if "attributes" not in batch:
        return batch.columns.get("weight")
    text, picks = batch["attributes"].values.cast(pl.String), batch["attributes"].picks
    weights = text.str.extract(_WEIGHT_ATTRIBUTE).fill_null("1")
    return Cells(weights.zip_with(text.str.contains(r"^\{.*\}$"), text), picks)


def _edited(cells: Cells, pattern: str, replacement: str) -> Cells:
    return Cells(cells.values.cast(pl.String).str.replace(pattern, replacement), cells.picks)


def _column_saved_as_floats(heading: Heading, columns: dict[str, int]) -> str | None:
    """The role whose ids were saved as 7.0 while the other's were saved as 7."""
    for role, other in (("source", "target"), ("target", "source")):
        floats, whole = heading.values(columns[role]), heading.values(columns[other])
        are_floats = all(re.fullmatch(r"-?\d+\.0", value) for value in floats)
        if floats and are_floats and all(re.fullmatch(r"-?\d+", value) for value in whole):
            heading.table.reading.note(f"Each {role} such as 7.0 was read as the node 7.")
            return role
    return None


def _check_first_row(heading: Heading, columns: dict[str, int], graph: Graph) -> None:
    """Ask about a first link that stands apart, since it may be a header or a line of counts."""
    if len(heading.body) < 3:
        return
    reading, first = heading.table.reading, heading.body[0]
    ends = [first.cells[columns[role]] for role in ("source", "target")]
    is_count = ends[1] == str(reading.used - 1) and ends[0].isdigit()
    is_wordy = all(re.fullmatch(r"[^\W\d][^\d/.:]{2,}", end) for end in ends)
    if all(len(end) == 1 and end.isalpha() for end in ends):  # such as A,B above names
        is_wordy = all(len(label) > 1 for label in heading.values(columns["source"])[1:])
    if not (is_count or is_wordy) or "weight" in columns:
        return
    nodes = graph.labels.find(ends)
    degrees = graph.links.degrees()
    if degrees[nodes[1]] > 1:
        return
    if graph.directed:
        degrees = degrees + graph.links.in_degrees()
    if is_count:
        is_apart = degrees[nodes[1]] == 1 and reading.used > graph.node_count + 1
    else:
        lone = (degrees[graph.links.sources()] == 1) & (degrees[graph.targets] == 1)
        is_rare = np.count_nonzero(lone) <= max(2 - graph.directed, len(lone) / 50)
        is_apart = (degrees[nodes] == 1).all() and is_rare
    if is_apart and nodes.min() >= 0:
        raise reading.fault(
            heading.table.base + first.line,
            "ambiguous_header",
            "may be a header or a link, for it has little to do with the other rows. "
            "Send header=true or header=false.",
            options={"header": True},
        )


def _note_odd_labels(reading: Reading, labels: pl.Series) -> None:
    marked = labels.filter(labels.str.starts_with("#"))
    if len(marked) and reading.options.comments is None:
        reading.note(
            f"Labels such as {marked[0][:60]!r} were read as nodes. "
            "If rows that start with # are comments, send comments=true."
        )
    if is_number(labels[len(labels) // 2]):
        words = labels.filter(labels.cast(pl.Float64, strict=False).fill_nan(None).is_null())
        if 0 < 10 * len(words) <= len(labels):
            shown = name_some([word[:60] for word in words])
            reading.note(f"Most labels are numbers, but these are not: {shown}.")
