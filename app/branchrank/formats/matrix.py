"""From the entries of a matrix, dense or sparse, to links."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from branchrank.arrays import Floats, Ints
from branchrank.errors import InvalidInput
from branchrank.formats.cells import Cells
from branchrank.formats.links import LinkRows
from branchrank.formats.reading import EXAMPLES, Part, Reading, check_limit
from branchrank.formats.weights import Weights

_ROUNDING = 0.0201  # probabilities are often printed with two decimals


class Entries:
    """The entries of a matrix that are not 0. Each counts as a row of the report."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        empty = np.empty(0, np.int64)
        self._pieces: list[tuple[Ints, Ints, Ints, Floats]] = [(empty, empty, empty, np.empty(0))]

    def add(self, places: Ints, rows: Ints, columns: Ints, values: Floats) -> None:
        if not values.all():
            zero = values == 0
            self._reading.skip("zero_weight", places[zero][:EXAMPLES], int(zero.sum()))
            places, rows, columns, values = (a[~zero] for a in (places, rows, columns, values))
        self._reading.hold(len(rows), "The matrix")
        self._pieces.append((places, rows, columns, values))

    def add_dense(self, places: Ints, first_row: int, values: Floats) -> None:
        """Whole rows, one for each of `places`."""
        grid = values.reshape(len(places), -1)
        rows, columns = np.nonzero(grid)
        with_zeros = places[~grid.all(axis=1)]
        self._reading.skip("zero_weight", with_zeros, grid.size - len(rows))
        self._pieces.append((places[rows], rows + first_row, columns, grid[rows, columns]))

    def link(
        self,
        links: LinkRows,
        name: str,
        sources: pl.Series,
        targets: pl.Series,
        mutual: bool = False,
    ) -> None:
        """`sources` and `targets` label the rows and the columns, which match by label."""
        options = self._reading.options
        places, rows, columns, values = map(np.concatenate, zip(*self._pieces, strict=True))
        self._pieces.clear()
        if options.orientation is None and not mutual and options.directed is not False:
            _check_orientation(name, rows, columns, values)
        if options.directed is False and not mutual:
            mirrored = _mirrored(sources.gather(rows), targets.gather(columns), values)
            self._reading.skip("repeat", places[mirrored])
            places, rows, columns, values = (a[~mirrored] for a in (places, rows, columns, values))
        ends = [Cells(sources, rows.astype(np.uint32)), Cells(targets, columns.astype(np.uint32))]
        if options.orientation == "columns":
            ends.reverse()
        for labels in (sources,) if sources is targets else (sources, targets):
            links.add_nodes(np.broadcast_to(places[:1].sum(), len(labels)), Cells(labels))
        weights = None if options.weight == "none" else values
        links.add(places, ends[0], ends[1], weights, mutual)


def numbered(reading: Reading, count: int, first: int = 0) -> pl.Series:
    check_limit(reading.limits, "nodes", count, "The graph")
    return pl.int_range(first, first + count, eager=True)


def check_square(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InvalidInput(
            "invalid_matrix",
            f"{name} is {' × '.join(map(str, shape)) or 'one number'}, but a matrix without labels "
            "must be square. Send a row and a column for each node.",
            file=name,
        )


def read_array(links: LinkRows, name: str, array: Any, labels: pl.Series | None = None) -> None:
    """A NumPy array or a SciPy sparse matrix."""
    reading = links.reading
    check_square(name, array.shape)
    if array.dtype.kind not in "biuf":
        raise InvalidInput("invalid_matrix", f"{name} holds {array.dtype}. Send real numbers.")
    labels = numbered(reading, array.shape[0]) if labels is None else labels
    if hasattr(array, "tocoo"):
        sparse = array.tocoo()
        rows, columns, values = (
            sparse.row.astype(np.int64),
            sparse.col.astype(np.int64),
            sparse.data,
        )
    else:
        check_limit(reading.limits, "matrix_cells", array.size, name)
        rows, columns = np.nonzero(array)
        values = np.asarray(array)[rows, columns]
    reading.meet(len(rows))
    places = reading.enter(Part(name, lambda _: "", "row")) + rows + 1
    weights = np.ones(len(rows))
    if reading.options.weight != "none":
        weights = Weights(reading).read(Cells(pl.Series(values.astype(np.float64))), places)
    entries = Entries(reading)
    entries.add(places, rows, columns, weights)
    entries.link(links, name, labels, labels)


def _check_orientation(name: str, rows: Ints, columns: Ints, values: Floats) -> None:
    if (values < 1).any() and _sum_to_one(columns, values) > max(0, _sum_to_one(rows, values)):
        raise InvalidInput(
            "ambiguous_orientation",
            f"{name} has columns that sum to 1 and rows that do not, so each column may hold a "
            "state's transitions. Send orientation=columns if so, or else orientation=rows.",
            file=name,
            options={"orientation": "columns"},
        )


def _sum_to_one(lines: Ints, values: Floats) -> int:
    """2 if each row or column that is not empty sums to 1, 1 if nearly, and 0 if not."""
    sums = np.bincount(lines, values)
    worst = np.abs(sums[sums > 0] - 1).max()
    return int(worst <= _ROUNDING) + int(worst <= 1e-9)


def _mirrored(sources: pl.Series, targets: pl.Series, values: Floats) -> NDArray[np.bool_]:
    """The lower half of the entries that a symmetric matrix holds twice."""
    entries = pl.DataFrame({"from": sources, "to": targets, "value": values}).with_row_index()
    twins = entries.join(
        entries, left_on=["from", "to", "value"], right_on=["to", "from", "value"], how="semi"
    )
    mirrored = np.zeros(len(values), dtype=np.bool_)
    mirrored[twins.filter(pl.col("from") > pl.col("to"))["index"].to_numpy()] = True
    return mirrored
