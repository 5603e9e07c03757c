"""A table of scores as a file. Its text columns hold labels."""

import io
from collections.abc import Iterator

import polars as pl

_ROWS_PER_CHUNK = 100_000
_BYTES_PER_CHUNK = 4 << 20
# What a spreadsheet would run. A negative number is only a number.
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
_NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"
# Spreadsheets also split at semicolons and tabs, where a formula could then start.
_NEEDS_QUOTES = r'[",;\t\r\n]|^$'


def csv_chunks(table: pl.DataFrame) -> Iterator[bytes]:
    """UTF-8 CSV. A label that a spreadsheet would run as a formula gets an apostrophe in front."""
    for start in range(0, max(len(table), 1), _ROWS_PER_CHUNK):
        chunk = io.BytesIO()
        rows = table.slice(start, _ROWS_PER_CHUNK).with_columns(_as_cell(pl.col(pl.String)))
        rows.write_csv(chunk, include_header=start == 0, quote_style="never")
        yield chunk.getvalue()


def parquet_chunks(table: pl.DataFrame) -> Iterator[bytes]:
    """Parquet, with every label exactly as it is."""
    file = io.BytesIO()
    table.write_parquet(file, compression="snappy")
    file.seek(0)
    while chunk := file.read(_BYTES_PER_CHUNK):
        yield chunk


def _as_cell(label: pl.Expr) -> pl.Expr:
    runs = label.str.contains(_FORMULA) & ~label.str.contains(_NEGATIVE_NUMBER)
    text = pl.when(runs).then("'" + label).otherwise(label)
    quoted = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    return pl.when(label.str.contains(_NEEDS_QUOTES)).then(quoted).otherwise(text).name.keep()
