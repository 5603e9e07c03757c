"""Delimited text: finding the separator, and reading rows of a known shape."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

import numpy as np

from branchrank.arrays import Ints
from branchrank.errors import InvalidInput
from branchrank.formats.options import Separator
from branchrank.formats.reading import Reading, check_limit
from branchrank.formats.tables import fields
from branchrank.formats.tables.fields import Fields
from branchrank.formats.tables.names import SHEET_ERRORS, is_number, link_columns
from branchrank.formats.tables.table import HEAD_ROWS, Batch, Row, Selection, Table
from branchrank.formats.text import Text, ahead

# In order of trust: a label is more likely to hold a later one.
SEPARATORS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "comma": ",",
    "pipe": "|",
    "space": " ",
}
_NUMBERED_LINES = re.compile(rb"(?m)^\d+ .*\n\d+ ")
_SAMPLE_ROWS = 60
_HEAD_CELLS = 100_000


class Delimited(Table):
    def __init__(
        self,
        reading: Reading,
        name: str,
        base: int,
        blocks: Callable[[], Generator[bytes]],
        separator: Separator,
        *,
        is_sheet: bool = False,
    ) -> None:
        self.reading, self.name, self.base = reading, name, base
        self.has_gaps = separator != "space"
        self._blocks = blocks
        self._separator = separator
        self.is_sheet = is_sheet
        self.head, self.is_whole = self._read_head()

    @classmethod
    def of_text(
        cls, text: Text, separator: Separator | None, lists_nodes: bool = False
    ) -> "Delimited":
        reading = text.reading
        separator = separator or _find_separator(text)
        if lists_nodes and separator == "space" and not _NUMBERED_LINES.search(text.head):
            separator = "tab"  # one label a line, which may hold spaces
        reading.facts.setdefault("separator", separator)
        return cls(reading, text.name, text.base, text.blocks, separator)

    def batches(self, selection: Selection) -> Iterator[Batch]:
        for split, lines, is_cut in ahead(self._split(ahead(self._blocks()))):
            self.reading.meet(len(lines))
            places = lines + self.base
            rows = self._data_rows(split, places, selection, is_cut)
            if len(rows):
                chosen = selection.columns.items()
                columns = {role: split.cells(rows, span) for role, span in chosen}
                yield Batch(places if len(rows) == len(places) else places[rows], columns)

    def _split(self, blocks: Generator[bytes]) -> Generator[tuple[Fields, Ints, bool]]:
        """Each block's fields, their rows' lines, and whether the last lacks its line end."""
        rest, line = b"", 1
        with closing(blocks):
            while (block := next(blocks, b"")) or rest:
                data = rest + block
                is_cut = not data.endswith(b"\n")
                comments = self.reading.options.comments is not False
                separator = SEPARATORS[self._separator]
                split = fields.split(data, separator, comments, is_last=is_cut or not block)
                lines = np.arange(len(split.lines)) if self.is_sheet else split.lines
                yield split, np.add(lines[:-1], line, dtype=np.int64), is_cut
                rest, line = data[split.size :], line + int(lines[-1])
                opened = f"The quoted field that opens in {self.name}, line {line},"
                check_limit(self.reading.limits, "line_bytes", len(rest), opened)

    def _read_head(self) -> tuple[list[Row], bool]:
        with closing(self._split(self._blocks())) as blocks:
            head: list[Row] = []
            for count, (split, lines, _) in enumerate(blocks):
                if count == 2 or sum(bool(row.cells) for row in head) >= HEAD_ROWS:
                    return head, False
                rows = _rows(split, lines, SEPARATORS[self._separator], HEAD_ROWS)
                head += rows
                if len(rows) < len(lines):
                    return head, False
        return head, True

    def _data_rows(self, split: Fields, places: Ints, selection: Selection, is_cut: bool) -> Ints:
        rows = np.arange(np.searchsorted(places, self.base + selection.first_line), len(places))
        widths = np.diff(split.firsts)
        misfit = (widths < selection.fewest) | (split.filled > selection.most)
        if is_cut and len(widths) > 1:
            misfit[-1] |= widths[-1] < min(selection.most, widths[-2])
        if not misfit.any() and not split.kinds.any():
            return rows
        kinds, misfit = split.kinds[rows], misfit[rows]
        marked = {"comment": True, "data": False, "by_shape": misfit}[selection.marked]
        is_comment = (kinds == fields.COMMENT) | (kinds == fields.MARKED) & marked
        for index in np.flatnonzero(is_comment & ~misfit):  # a spreadsheet's #N/A is no comment
            is_comment[index] = split.text(rows[index])[0] not in SHEET_ERRORS
        is_data = ~is_comment & (kinds != fields.EMPTY)
        for row in rows[is_data & (misfit | (kinds == fields.MISQUOTED))][:1]:
            raise self._malformed(places[row], split.kinds[row], int(widths[row]), selection)
        self.reading.skip("comment", places[rows[is_comment]])
        self.reading.skip("empty", places[rows[kinds == fields.EMPTY]])
        data_rows: Ints = rows[is_data]
        return data_rows

    def _malformed(self, place: int, kind: int, width: int, selection: Selection) -> InvalidInput:
        expected = selection.most if width > selection.most else max(selection.fewest, width + 1)
        if kind == fields.MISQUOTED:
            problem = 'has a quote that does not close. Write a quote inside a field as "".'
        else:
            advice = "Quote a label that holds the separator" if width > expected else "Fill it in"
            problem = (
                f"has {width} field{'s' * (width != 1)} where the table needs {expected} "
                f"(separator: {self._separator}). {advice}, or remove the row."
            )
        return self.reading.fault(place, "malformed_row", problem)


def _rows(split: Fields, lines: Ints, separator: str, most: int) -> list[Row]:
    """The first rows, until `most` of them have cells."""
    rows: list[Row] = []
    for index, kind in enumerate(split.kinds[:_HEAD_CELLS].tolist()):
        cells = split.text(index)
        is_marked = kind in (fields.COMMENT, fields.MARKED) and cells[0] not in SHEET_ERRORS
        comment = separator.join(cells) if is_marked else None
        rows.append(Row(int(lines[index]), [] if kind == fields.COMMENT else cells, comment))
        most -= bool(rows[-1].cells)
        if not most or (split.firsts[index] > _HEAD_CELLS and index > 3):
            break
    return rows


def _find_separator(text: Text) -> Separator:
    sample = text.head
    declared = re.match(rb'"?sep=(.)"?\n', sample)  # Excel's hint
    comments = text.reading.options.comments is not False
    tables: dict[Separator, list[list[str]]] = {}
    for name, mark in SEPARATORS.items():
        if declared and declared[1] == mark.encode():
            return name
        split = fields.split(sample[: sample.find(b"\n", 1 << 16) + 1 or None], mark, comments)
        rows = _rows(split, split.lines.astype(np.int64), mark, _SAMPLE_ROWS)
        kinds = zip(rows, split.kinds, strict=False)
        tables[name] = _widest_group([row.cells for row, kind in kinds if kind != fields.MISQUOTED])
    best = max(map(len, tables.values()))
    likely = [name for name, rows in tables.items() if rows and 2 * len(rows) >= best]
    for name in likely:
        if link_columns(tables[name][0]) and len(tables[name]) == best:
            return name
    if not likely:
        return "comma"
    chosen = likely[0]
    if "space" in likely and _is_spaced(tables["space"], tables[chosen], chosen):
        return "space"
    # Commas that are neither decimal marks nor punctuation may be the separator themselves.
    has_commas = all(re.search(r"\D,\S|,[^\d\s]", ";".join(row)) for row in tables[chosen])
    if chosen == "semicolon" and has_commas and len(tables["comma"]) >= len(tables[chosen]):
        raise InvalidInput(
            "ambiguous_separator",
            f"The rows of {text.name} split evenly at commas and at semicolons. "
            "Send separator=comma or separator=semicolon.",
            file=text.name,
            options={"separator": "comma"},
        )
    return chosen


def _widest_group(rows: list[list[str]]) -> list[list[str]]:
    """The rows of the commonest width above 1."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1).most_common(1)
    return [row for row in rows if widths and len(row) == widths[0][0]]


def _is_spaced(spaced: list[list[str]], rival: list[list[str]], separator: Separator) -> bool:
    """Whether the rival only splits off a part, as in `1 2⇥0.5` and `a b 0,5`."""
    if len(spaced) < len(rival) or len(spaced[0]) <= len(rival[0]):
        return False
    body = spaced[1:] or spaced
    if separator == "comma":
        return all(is_number(row[-1]) and "," not in "".join(row[:-1]) for row in body)
    return separator == "tab" and all(is_number(cell) for row in body for cell in row)
