"""Node labels, in vector order: numeric if every label is a plain integer, else by UTF-8 bytes.

Labels are text, kept exactly. They are held as integers only when that loses nothing, so `007`
and `+7` are text, and so is an integer too long for 128 bits.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from branchrank.arrays import Ints, Nodes

# Integer labels are numbered through a table when it is at most this much longer than the input.
_TABLE_STRETCH = 4


@dataclass(frozen=True, eq=False)
class Labels:
    values: pl.Series
    """Distinct and ascending; Int64, Int128 or String."""

    def __len__(self) -> int:
        return len(self.values)

    def text(self, nodes: ArrayLike | None = None) -> pl.Series:
        """The labels of `nodes`, or of all nodes, as strings."""
        chosen = self.values if nodes is None else self.values.gather(np.asarray(nodes))
        return chosen.cast(pl.String).alias("node")

    def find(self, labels: Iterable[str] | pl.Series) -> Ints:
        """The node that has each label, or -1."""
        wanted = labels if isinstance(labels, pl.Series) else pl.Series(labels, dtype=pl.String)
        if wanted.dtype != self.values.dtype:
            wanted = _exactly(wanted.cast(pl.String), self.values.dtype)
        nearest = self.values.search_sorted(wanted).clip(upper_bound=len(self) - 1)
        found = self.values.gather(nearest).eq_missing(wanted).to_numpy()
        return np.where(found, nearest.cast(pl.Int64).to_numpy(), -1)

    def same_as(self, other: "Labels") -> bool:
        return self.values.equals(other.values, check_dtypes=True)


def encode_labels(*columns: pl.Series) -> tuple[Labels, list[Nodes]]:
    """The distinct labels in `columns`, and each column as node numbers.

    Columns hold strings or integers, with no nulls.
    """
    if all(column.dtype == pl.Int64 for column in columns):
        values, codes = _encode_integers(columns)
    else:
        values, codes = _encode_text(columns)
    return Labels(values.alias("node").rechunk()), codes


def _encode_integers(columns: tuple[pl.Series, ...]) -> tuple[pl.Series, list[Nodes]]:
    arrays = [column.to_numpy() for column in columns]
    lowest = min((int(array.min()) for array in arrays if array.size), default=0)
    highest = max((int(array.max()) for array in arrays if array.size), default=0)
    if lowest < 0 or highest > _TABLE_STRETCH * sum(map(len, arrays)):
        values = pl.concat(columns).unique().sort()
        numbers = np.arange(len(values), dtype=np.uint32)
        return values, [column.replace_strict(values, numbers).to_numpy() for column in columns]
    present = np.zeros(highest + 1, dtype=np.bool_)
    for array in arrays:
        present[array] = True
    number_of = np.cumsum(present, dtype=np.uint32) - np.uint32(1)
    return pl.Series(np.flatnonzero(present)), [number_of[array] for array in arrays]


def _encode_text(columns: tuple[pl.Series, ...]) -> tuple[pl.Series, list[Nodes]]:
    # Private categories: the default ones are shared by the process and never freed.
    categories = pl.Categories.random()
    encoded = [column.cast(pl.String).cast(pl.Categorical(categories)) for column in columns]
    values = _as_integers_if_plain(categories.to_series())
    order = values.arg_sort()
    number_of = np.empty(len(values), dtype=np.uint32)
    number_of[order.to_numpy()] = np.arange(len(values), dtype=np.uint32)
    return values.gather(order), [number_of[column.to_physical().to_numpy()] for column in encoded]


def _as_integers_if_plain(text: pl.Series) -> pl.Series:
    for dtype in (pl.Int64(), pl.Int128()):
        if not any(_exactly(part, dtype).has_nulls() for part in (text.head(100), text)):
            return text.cast(dtype)
    return text


def _exactly(text: pl.Series, dtype: pl.DataType) -> pl.Series:
    """`text` as `dtype`, and null where that would not read back the same."""
    converted = text.cast(dtype, strict=False)
    return converted.set(converted.cast(pl.String).ne_missing(text), None)
