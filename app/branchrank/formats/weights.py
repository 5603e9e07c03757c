"""Weights as people write them: 0.5, 0,5, 1,234.5, 1.234,5, 1 234, 50%, 1/3."""

import numpy as np
import polars as pl

from branchrank.advice import Advice, to
from branchrank.arrays import Floats, Ints
from branchrank.formats.cells import Cells
from branchrank.formats.options import DecimalMark
from branchrank.formats.reading import Reading, shorten

_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
# What rounding leaves of 1 - .8 - .2, as a share of the largest weight, up to 100%.
_RESIDUE = 4e-15


class Weights:
    """Reads one input's weights. The first that fits one decimal mark alone settles the mark."""

    def __init__(
        self, reading: Reading, mark: DecimalMark | None = None, *, signed: bool = False
    ) -> None:
        """With `signed`, negative weights are left for the caller to judge."""
        self._least = -np.finfo(np.float64).max if signed else 0.0
        self._reading = reading
        self._mark = reading.options.decimal or mark

    def read(self, cells: Cells, places: Ints) -> Floats:
        """Finite numbers that are not negative, or an error that names the row."""
        values = self._parse(cells, places) if cells.is_text else cells.values.cast(pl.Float64)
        weights: Floats = cells.spread(values)
        if len(weights) and weights.min() < 0:
            residue = _RESIDUE * min(weights.max(), 100)
            weights = np.where((weights < 0) & (weights >= -residue), 0, weights)
        if len(weights) and not self._least <= weights.min() <= weights.max() < np.inf:
            row = int(np.argmin((weights >= self._least) & (weights < np.inf)))
            found = f"the weight {shorten(cells[row])!r}" if cells[row] else "no weight"
            raise self._reading.fault(
                places[row],
                "invalid_weight",
                f"has {found}. A weight must be a finite number, 0 or more.",
                *self._ways_out(),
            )
        return weights

    def numbers(self, cells: Cells, places: Ints) -> Floats:
        """Of any sign, and NaN where a cell holds none."""
        values = self._parse(cells, places) if cells.is_text else cells.values.cast(pl.Float64)
        return cells.spread(values)

    def _ways_out(self) -> list[Advice]:
        is_column = "weight" in self._reading.facts.get("columns", ())
        return [to("take every row as a link, whatever its weight", weight="none")] * is_column

    def _parse(self, cells: Cells, places: Ints) -> pl.Series:
        self._reading.applies("decimal")
        text = cells.values
        # Where fields are parted by semicolons, 1.234 may well be a thousand and more.
        point_is_likely = self._reading.facts.get("separator") != "semicolon"
        if self._mark == "point" or (self._mark is None and point_is_likely):
            plain = text.cast(pl.Float64, strict=False)
            if not plain.has_nulls():
                if self._mark or text.str.contains(".", literal=True).any():
                    self._settle("point")
                return plain
        if self._mark is None:
            self._infer_mark(cells, places)
        return _numbers(text, self._mark or "point")

    def _infer_mark(self, cells: Cells, places: Ints) -> None:
        point, comma = (_numbers(cells.values, mark) for mark in _MARKS)
        fit_point, fit_comma = (len(numbers) - numbers.null_count() for numbers in (point, comma))
        if not point.is_null().equals(comma.is_null()):
            self._settle("point" if fit_point >= fit_comma else "comma")
        elif (differs := cells.spread(point.ne_missing(comma))).any():
            row = int(differs.argmax())
            raise self._reading.fault(
                places[row],
                "ambiguous_decimal",
                f"has the weight {cells[row]!r}, whose mark may set off decimals or thousands.",
                to("read a comma as the decimal mark", decimal="comma"),
                to("read a point as the decimal mark", decimal="point"),
            )

    def _settle(self, mark: DecimalMark) -> None:
        self._mark = self._reading.facts["decimal"] = mark


def _numbers(text: pl.Series, mark: DecimalMark) -> pl.Series:
    """`text` as numbers under this decimal mark, and null where it is none."""
    decimal, grouping = _MARKS[mark]
    groups = rf"[{grouping}'’\p{{Zs}}]"
    whole = rf"([0-9]*|[1-9][0-9]{{0,2}}({groups}[0-9]{{3}})+)"
    number = rf"^[+-]?{whole}([{decimal}][0-9]*)?([eE][+-]?[0-9]+)?(\p{{Zs}}?%|/[0-9]+)?$"
    cell = pl.first().str.strip_chars()
    digits = cell.str.replace_all(rf"{groups}|%|/.*", "").str.replace(",", ".", literal=True)
    divisor = cell.str.extract("/(.*)").cast(pl.Float64, strict=False).fill_null(1)
    scale = pl.when(cell.str.ends_with("%")).then(100).otherwise(divisor)
    parsed = pl.when(cell.str.contains(number)).then(digits.cast(pl.Float64, strict=False) / scale)
    return text.to_frame().select(parsed).to_series()
