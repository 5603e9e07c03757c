"""A table of scores as a file. Its text columns hold labels."""

import io
from collections.abc import Generator, Iterable
from typing import IO

import polars as pl

# What a spreadsheet would run. A negative number is only a number.
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
_NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"
# Spreadsheets also split at semicolons and tabs, where a formula could then start.
_NEEDS_QUOTES = r'[",;\t\r\n]|^$'


def csv_chunks(pieces: Iterable[pl.DataFrame]) -> Generator[bytes]:
    """UTF-8 CSV. A label that a spreadsheet would run as a formula gets an apostrophe in front."""
    for number, piece in enumerate(pieces):
        chunk = io.BytesIO()
        rows = piece.with_columns(_as_cell(pl.col(pl.String)))
        rows.write_csv(chunk, include_header=number == 0, quote_style="never")
        yield chunk.getvalue()


def write_parquet(table: pl.DataFrame, file: IO[bytes]) -> None:
    """With every label exactly as it is."""
    table.write_parquet(file, compression="snappy", row_group_size=1 << 16)


def _as_cell(label: pl.Expr) -> pl.Expr:
    runs = label.str.contains(_FORMULA) & ~label.str.contains(_NEGATIVE_NUMBER)
    text = pl.when(runs).then("'" + label).otherwise(label)
    quoted = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    return pl.when(label.str.contains(_NEEDS_QUOTES)).then(quoted).otherwise(text).name.keep()
