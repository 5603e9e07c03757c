"""Tables with a row for each link: plain edge lists, SNAP, KONECT, LDBC and Common Crawl."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from branchrank.arrays import Flags
from branchrank.errors import name_some
from branchrank.formats.cells import EXACT_FLOATS, Cells
from branchrank.formats.links import LinkRows
from branchrank.formats.reading import Reading
from branchrank.formats.shards import require_links_at_both_ends
from branchrank.formats.tables.columns import choose_columns, given_columns, selected_rows
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.names import NO_VALUE, SHEET_ERRORS, is_number
from branchrank.formats.tables.table import Batch
from branchrank.formats.weights import Weights
from branchrank.graph import Graph
from branchrank.space import places_of

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_SNAP = re.compile(r"#\s*(?:(un)?directed\b.*\b(?:graph|network)|nodes:\s*\d+)", re.IGNORECASE)
_FLOAT = r"^-?\d+\.0+$"
_POWER = r"^-?\d(\.\d+)?e\+\d\d$"
_ROUNDED = r"^\d([.,]\d{1,5})?E\+\d\d$"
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
        _refuse_tuples(heading, columns)
        is_numbered = all(heading.is_numeric(columns[role]) for role in ("source", "target"))
        gaps = [*SHEET_ERRORS, "{}", *(NO_VALUE if is_numbered else ())]
        floats = _spellings_of_integers(heading, columns)
        for batch in selected_rows(heading, columns, fewest):
            ends = {role: batch[role] for role in ("source", "target")}
            for role, labels in ends.items():
                self._refuse_gaps(batch, role, labels, gaps)
                if is_numbered and labels.is_text:
                    ends[role] = self._as_integers(batch, labels, floats)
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
        is_whole = reading.options.missing_shards == "refuse" and not reading.options.where
        if reading.facts.get("format") == "common-crawl" and is_whole:
            require_links_at_both_ends(graph)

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
        for one, other in ((first, heading), (heading, first)):
            if _names_nodes(one) and other.is_numeric(0) and other.is_numeric(1):
                raise one.refusal(
                    "mixed_files",
                    "seems to give names to the nodes that another file links by number. Send it "
                    "as `nodes`, or put `vertices` in its name. If it holds links, send source=1.",
                    source="1",
                )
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

    def _as_integers(self, batch: Batch, labels: Cells, pattern: str) -> Cells:
        """Numbered nodes that were saved as floats go back to their numbers."""
        text = labels.values
        for row in np.flatnonzero(labels.spread(text.str.contains(_ROUNDED)))[:1]:
            problem = (
                f"has {labels[row]!r}, an id that a spreadsheet has rounded, so that it may stand "
                "for many nodes. Format the column as text and save it again."
            )
            raise self._reading.fault(batch.places[row], "malformed_row", problem)
        is_float = text.str.contains(pattern)
        if not is_float.any():
            return labels
        numbers = text.cast(pl.Float64, strict=False)
        is_whole = is_float & (numbers == numbers.floor()) & (numbers.abs() < EXACT_FLOATS)
        if is_whole.any():
            self._reading.note("Ids saved as floats, such as 7.0 or 7e+00, were read as integers.")
        whole = numbers.cast(pl.Int64, strict=False).cast(pl.String)
        return Cells(whole.zip_with(is_whole, text), labels.picks)

    def _read_types(self, batch: Batch) -> Flags:
        """Gephi's Type column."""
        mutual = batch["type"].among(["undirected", "mutual"])
        for row in np.flatnonzero(~(mutual | batch["type"].among(["directed", ""])))[:1]:
            problem = "has a Type that is neither Directed nor Undirected."
            raise self._reading.fault(batch.places[row], "malformed_row", problem)
        return mutual


def _names_nodes(heading: Heading) -> bool:
    """Whether it reads like `0 com.example`, with each number and each name once."""
    if heading.names is not None or heading.table.reading.options.source is not None:
        return False
    ids, names = heading.values(0), heading.values(1)
    are_distinct = len(set(ids)) == len(set(names)) == len(heading.body) > 1
    return are_distinct and all(map(str.isdigit, ids)) and not any(map(is_number, names))


def _weight_cells(batch: Batch) -> Cells | None:
    if "attributes" not in batch:
        return batch.columns.get("weight")
    text, picks = batch["attributes"].values.cast(pl.String), batch["attributes"].picks
    weights = text.str.extract(_WEIGHT_ATTRIBUTE).fill_null("1")
    return Cells(weights.zip_with(text.str.contains(r"^\{.*\}$"), text), picks)


def _edited(cells: Cells, pattern: str, replacement: str) -> Cells:
    return Cells(cells.values.cast(pl.String).str.replace(pattern, replacement), cells.picks)


def _spellings_of_integers(heading: Heading, columns: dict[str, int]) -> str:
    """NumPy and R write 1e+05. 7.0 is 7 too, unless it stands among labels such as 7.1."""
    ids = [*heading.values(columns["source"]), *heading.values(columns["target"])]
    are_whole = all(re.fullmatch(r"-?\d+(\.0+)?", label) for label in ids)
    return f"{_POWER}|{_FLOAT}" if are_whole else _POWER


def _refuse_tuples(heading: Heading, columns: dict[str, int]) -> None:
    """Spark's saveAsTextFile prints rows as (1, 2), which would make the nodes `(1` and `2)`."""
    firsts = heading.values(columns["source"])
    if firsts and all(re.fullmatch(r"(Row)?[(\[][^)\]]*", label) for label in firsts):
        problem = "has its rows in brackets. Remove the brackets, or save it as CSV."
        raise heading.refusal("malformed_file", problem)


def _check_first_row(heading: Heading, columns: dict[str, int], graph: Graph) -> None:
    """Ask about a first link that may be a header or a line of counts."""
    if len(heading.body) < 2:
        return
    reading, first = heading.table.reading, heading.body[0]
    ends = [first.cells[columns[role]] for role in ("source", "target")]
    is_pandas = first.cells in (["0", "1"], ["0", "1", "2"])
    is_pandas = is_pandas and reading.facts.get("separator") != "space"
    if "weight" in columns:
        is_doubtful = is_pandas
    elif ends[1] == str(reading.used - 1) and ends[0].isdigit():
        is_doubtful = reading.used > graph.node_count + 1 and _has_one_link(graph, ends[1])
    else:
        is_wordy = all(re.fullmatch(r"[^\W\d]([^\W\d]|[ ()#'-])+", end) for end in ends)
        if all(len(end) == 1 and end.isalpha() for end in ends):  # such as A,B above names
            is_wordy = all(len(label) > 1 for label in heading.values(columns["source"])[1:])
        is_doubtful = (is_wordy or is_pandas) and all(_has_one_link(graph, end) for end in ends)
    if is_doubtful:
        raise reading.fault(
            heading.table.base + first.line,
            "ambiguous_header",
            "may be a header or a link. Send header=true or header=false.",
            options={"header": True},
        )


def _has_one_link(graph: Graph, label: str) -> bool:
    (node,) = graph.labels.find([label])
    if node < 0:
        return False
    leaving = graph.offsets[node + 1] - graph.offsets[node]
    arriving = len(places_of(node, graph.targets)) if graph.directed and leaving < 2 else 0
    return bool(leaving + arriving == 1)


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
