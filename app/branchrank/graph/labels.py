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
from branchrank.jit import in_parallel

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
        if self.values.dtype == pl.Int64 and self.values[-1] - self.values[0] == len(self) - 1:
            # Integers with no gaps need no search.
            inside = wanted.is_between(self.values[0], self.values[-1]).fill_null(False).to_numpy()
            return np.where(inside, wanted.fill_null(0).to_numpy() - self.values[0], -1)
        nearest = self.values.search_sorted(wanted).clip(upper_bound=len(self) - 1)
        found = self.values.gather(nearest).eq_missing(wanted).to_numpy()
        return np.where(found, nearest.cast(pl.Int64).to_numpy(), -1)

    def same_as(self, other: "Labels") -> bool:
        return self.values.equals(other.values, check_dtypes=True)


@dataclass
class _Piece:
    keys: Ints | Nodes
    """Integer labels themselves, or the categories of text labels."""
    is_text: bool


class LabelColumns:
    """Columns of labels that arrive in pieces. Each distinct text is held once."""

    def __init__(self, count: int) -> None:
        # Private categories: the default ones are shared by the process and never freed. These
        # live for as long as a series of their type does.
        self._anchor = pl.Series(dtype=pl.Categorical(pl.Categories.random()))
        self._columns: list[list[_Piece]] = [[] for _ in range(count)]

    def append(self, column: int, values: pl.Series, picks: Nodes | None = None) -> None:
        """Add `values[picks]`, or all of `values`: strings or integers, with no nulls.

        A value that is never picked may or may not become a label.
        """
        if len(values):
            is_text = values.dtype != pl.Int64
            keys = self._text_keys(values) if is_text else values.to_numpy()
            self._columns[column].append(_Piece(keys if picks is None else keys[picks], is_text))

    def encode(self) -> tuple[Labels, list[Nodes]]:
        """The distinct labels, and each column as node numbers. This empties the columns."""
        pieces = [piece for column in self._columns for piece in column]
        if any(piece.is_text for piece in pieces):
            values, number_of = self._number_text(pieces)
        else:
            values, number_of = _number_integers(pieces)
        numbered = in_parallel(lambda column: _renumber(column, number_of), self._columns)
        return Labels(values.alias("node").rechunk()), numbered

    def _text_keys(self, values: pl.Series) -> Nodes:
        return values.cast(pl.String).cast(self._anchor.dtype).to_physical().to_numpy()

    def _number_text(self, pieces: list[_Piece]) -> tuple[pl.Series, Nodes]:
        for piece in pieces:
            if not piece.is_text:
                piece.keys = self._text_keys(pl.Series(piece.keys))
        count = 1 + max(int(piece.keys.max(initial=0)) for piece in pieces)
        keys = pl.int_range(count, dtype=pl.UInt32, eager=True)
        values = _as_integers_if_plain(keys.cat.to(self._anchor.dtype).cast(pl.String))
        order = values.arg_sort()
        number_of = np.empty(len(values), dtype=np.uint32)
        number_of[order.to_numpy()] = np.arange(len(values), dtype=np.uint32)
        return values.gather(order), number_of


def encode_labels(*columns: pl.Series) -> tuple[Labels, list[Nodes]]:
    """The distinct labels in `columns`, and each column as node numbers.

    Columns hold strings or integers, with no nulls.
    """
    gathered = LabelColumns(len(columns))
    for index, column in enumerate(columns):
        gathered.append(index, column)
    return gathered.encode()


def _number_integers(pieces: list[_Piece]) -> tuple[pl.Series, Nodes]:
    """The distinct values, and the node number of each key. Scattered keys are replaced."""
    # Seen as unsigned, a negative label is too large for the table.
    highest = max([0, *in_parallel(lambda piece: int(piece.keys.view(np.uint64).max()), pieces)])
    if highest > _TABLE_STRETCH * sum(len(piece.keys) for piece in pieces):
        joined = pl.concat(pl.Series(piece.keys) for piece in pieces)
        values = joined.unique().sort()
        numbers = np.arange(len(values), dtype=np.uint32)
        keys = joined.replace_strict(values, numbers).to_numpy()
        for piece in pieces:
            piece.keys, keys = np.split(keys, [len(piece.keys)])
        return values, numbers
    present = np.zeros(highest + 1, dtype=np.bool_)
    in_parallel(lambda piece: present.__setitem__(piece.keys, True), pieces)
    return pl.Series(np.flatnonzero(present)), np.cumsum(present, dtype=np.uint32) - np.uint32(1)


def _renumber(column: list[_Piece], number_of: Nodes) -> Nodes:
    numbers = np.empty(sum(len(piece.keys) for piece in column), dtype=np.uint32)
    end = len(numbers)
    while column:
        keys = column.pop().keys
        number_of.take(keys, out=numbers[end - len(keys) : end], mode="clip")  # clip is unbuffered
        end -= len(keys)
    return numbers


def _as_integers_if_plain(text: pl.Series) -> pl.Series:
    for dtype in (pl.Int64(), pl.Int128()):
        if not any(_exactly(part, dtype).has_nulls() for part in (text.head(100), text)):
            return text.cast(dtype)
    return text


def _exactly(text: pl.Series, dtype: pl.DataType) -> pl.Series:
    """`text` as `dtype`, and null where that would not read back the same."""
    converted = text.cast(dtype, strict=False)
    return converted.set(converted.cast(pl.String).ne_missing(text), None)
