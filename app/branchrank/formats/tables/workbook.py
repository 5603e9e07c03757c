"""Excel workbooks. A sheet is rewritten as delimited text, so that it is read as any other."""

import csv
import io
from collections.abc import Generator
from functools import lru_cache, reduce
from itertools import chain, islice
from string import ascii_letters, digits
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook

from branchrank.advice import to
from branchrank.errors import NAMES_SHOWN, InvalidInput, name_some
from branchrank.formats.cells import as_text
from branchrank.formats.reading import Part, Reading, check_limit, decoding
from branchrank.formats.streams.sources import Source
from branchrank.formats.tables.delimited import Delimited
from branchrank.formats.tables.names import is_address, link_columns
from branchrank.formats.tables.table import Table

_BLOCK_ROWS = 5000
_ROUNDED_FROM = 1e15  # a spreadsheet keeps 15 digits
_REFERENCE = r"""(?-u:\b)r[ \t\r\n]*=[ \t\r\n]*["'][A-Za-z]*[0-9]+"""


def read_workbook(
    reading: Reading, source: Source, wanted: str | None, of_pages: bool = False
) -> Table:
    """The sheet that is `wanted`, or the only one that can hold the links, or the pages."""
    _check_extent(reading, source)
    with decoding(source.name, "a workbook"), source.on_disk().open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
        names = workbook.sheet_names
        chosen = names if wanted is None else [_sheet_name(source.name, names, wanted)]
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in chosen]
    tables = {sheet.name: _table(reading, source.name, sheet) for sheet in sheets if sheet.start}
    if not tables:
        raise InvalidInput("empty_graph", f"{source.name} holds no table.", file=source.name)
    is_sought = _holds_urls if of_pages else _names_links
    likely = [name for name, table in tables.items() if is_sought(table)] or [
        name for name, table in tables.items() if any(row.cells[1:] for row in table.head)
    ]
    if len(likely) > 1:
        raise InvalidInput(
            "ambiguous_sheet",
            f"{source.name} has tables on the sheets {name_some(likely)}.",
            *(to(f"read {name!r}", sheet=name) for name in likely[:NAMES_SHOWN]),
            file=source.name,
            sheets=likely,
        )
    name = next(chain(likely, tables))
    reading.facts.setdefault("sheet", name)
    if others := [other for other in tables if other != name]:
        reading.note(f"These sheets of {source.name} were not read: {name_some(others)}.")
    return tables[name]


def _holds_urls(table: Table) -> bool:
    return any(is_address(cell) for row in table.head[:20] for cell in row.cells)


def _sheet_name(file: str, names: list[str], wanted: str) -> str:
    choices = {str(position): name for position, name in enumerate(names, 1)}
    choices |= {name.casefold(): name for name in names}
    if wanted.casefold() not in choices:
        detail = f"{file} has no sheet {wanted!r}. Its sheets: {name_some(names)}."
        raise InvalidInput("unknown_sheet", detail, file=file, sheets=names)
    return choices[wanted.casefold()]


def _names_links(table: Table) -> bool:
    return any(link_columns(row.cells) for row in table.head[:20])


def _table(reading: Reading, file: str, sheet: CalamineSheet) -> Table:
    with decoding(file, "a workbook"):
        above: list[list[Any]] = [[]] * (sheet.start[0] if sheet.start else 0)
        rows = [*above, *sheet.to_python(preserve_errors=True)]

    def blocks() -> Generator[bytes]:
        remaining, number = iter(rows), lru_cache(1 << 16)(_text)  # ids recur
        while some := list(islice(remaining, _BLOCK_ROWS)):
            text = io.StringIO()
            csv.writer(text).writerows(
                [number(cell) if type(cell) is float else _text(cell) for cell in row]
                for row in some
            )
            yield text.getvalue().replace("\r\n", "\n").replace("\r", "\n").encode()

    base = reading.enter(Part(file, lambda line: ", ".join(map(_text, rows[line - 1])), "row"))
    return Delimited(reading, file, base, blocks, "comma", is_sheet=True)


def _text(cell: object) -> str:
    if isinstance(cell, float) and abs(cell) >= _ROUNDED_FROM:
        return np.format_float_scientific(cell, min_digits=1).upper()  # as a spreadsheet shows it
    return cell if isinstance(cell, str) else as_text(cell)


def _check_extent(reading: Reading, source: Source) -> None:
    """A sheet is loaded as a full rectangle, which one far cell can make enormous."""
    sheet, tail, height, width = None, b"", 0, 0
    for member, chunk in source.inflated_members():
        if member is not sheet:
            sheet, tail, height, width = member, b"", 0, 0
        text = pl.Series([(tail + chunk).decode(errors="ignore")])
        if len(references := text.str.extract_all(_REFERENCE).explode().drop_nulls()):
            cells = references.str.strip_chars_start("r= \t\r\n").str.slice(1)
            rows = cells.str.strip_chars_start(ascii_letters).str.head(12).cast(pl.Int64)
            height = max(height, int(rows.to_numpy().max()))
            width = max(width, *map(_column_number, cells.str.strip_chars_end(digits).unique()))
            check_limit(reading.limits, "matrix_cells", height * width, f"A sheet of {source.name}")
        tail = chunk[-32:]


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters[:8].upper().encode(), 0)
