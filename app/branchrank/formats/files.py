"""From files to a graph."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from branchrank.errors import InvalidInput
from branchrank.formats.options import ImportOptions, InputFile, Limits
from branchrank.formats.report import Imported, ImportReport
from branchrank.graph import build_graph, encode_labels


def read_files(
    files: Sequence[InputFile],
    options: ImportOptions = ImportOptions(),
    *,
    nodes: InputFile | None = None,
    limits: Limits = Limits(),
    progress: Callable[[float], None] | None = None,
    scratch: Path | None = None,
) -> Imported:
    data = files[0].path.read_bytes()
    try:
        frame = pl.read_csv(data, has_header=False, infer_schema=False, n_rows=1)
        separator = "," if frame.width > 1 else "\t"
        frame = pl.read_csv(data, has_header=False, infer_schema=False, separator=separator)
        frame = frame.slice(int(frame[0, 0] == "source"))
        weights = frame[:, 2].cast(pl.Float64).to_numpy() if frame.width > 2 else None
        labels, (sources, targets) = encode_labels(frame[:, 0], frame[:, 1])
    except (pl.exceptions.PolarsError, OSError, IndexError) as error:
        raise InvalidInput("unreadable_file", f"{files[0].name}: {error}") from error
    if progress:
        progress(1.0)
    graph = build_graph(labels, sources, targets, weights, directed=options.directed is not False)
    return Imported(graph, ImportReport(format="edges", rows=len(frame), used=len(frame)))
