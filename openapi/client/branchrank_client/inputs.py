"""What a caller has, as files that the server reads. Libraries are known by their look."""

import csv
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from branchrank_client.errors import InvalidInput

_OWN_CSV = {"separator": "comma", "decimal": "point", "comments": False, "encoding": "utf-8"}


class Part(NamedTuple):
    name: str
    file: IO[bytes]
    options: Mapping[str, Any] = {}
    """What the server should not have to guess about a file that was written here."""


def as_parts(data: Any, cleanup: ExitStack, format: str | None = None) -> list[Part]:
    if isinstance(data, str | os.PathLike):
        return [Part(Path(data).name, cleanup.enter_context(Path(data).open("rb")))]
    if callable(getattr(type(data), "read", None)):
        return [Part(Path(str(getattr(data, "name", "file"))).name, getattr(data, "buffer", data))]
    if isinstance(data, Iterable) and not hasattr(data, "shape") and not is_networkx(data):
        data = data if isinstance(data, Mapping | bytes) else list(data)
    if isinstance(data, list) and data and isinstance(data[0], str | os.PathLike):
        return [part for shard in data for part in as_parts(shard, cleanup)]
    part = _write(data, cleanup.enter_context(TemporaryFile()), format)  # noqa: SIM115
    part.file.seek(0)
    return [part]


def is_networkx(data: Any) -> bool:
    return hasattr(data, "adj") and hasattr(data, "is_directed")


def label_of(node: Any) -> str:
    return str(int(node) if isinstance(node, float) and node.is_integer() else node)


def plain(value: Any) -> Any:
    """`value` in JSON's own types: NumPy's numbers, a set of seeds, keys of any type."""
    if hasattr(value, "iloc"):
        detail = "A Series could hold weights or labels. Give series.to_dict() or series.to_list()."
        raise InvalidInput.new("invalid_request", detail)
    if isinstance(value, Mapping):
        return {label_of(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value


def _write(data: Any, file: IO[bytes], format: str | None) -> Part:
    if hasattr(data, "iloc"):
        return Part("frame.csv", file, _write_pandas(data, file))
    if hasattr(data, "write_parquet"):
        data.write_parquet(file)
        return Part("frame.parquet", file)
    if hasattr(data, "tocoo"):
        from scipy.sparse import save_npz

        save_npz(file, data.tocoo(), compressed=False)
        return Part("matrix.npz", file)
    document = _as_document(data, format)
    file.write(json.dumps(document, default=_as_json).encode())
    return Part("data.json", file)


def _write_pandas(frame: Any, file: IO[bytes]) -> dict[str, Any]:
    """As CSV, since pandas cannot write Parquet by itself."""
    columns = list(frame.columns)
    if frame.index.dtype.kind in "iu":
        is_matrix = len(frame) == len(columns) > 3 and set(frame.index) == set(columns)
    else:
        is_matrix = 2 * frame.columns.isin(frame.index).sum() >= len(columns)
    header = bool(is_matrix) or columns not in ([0, 1], [0, 1, 2])
    frame.to_csv(
        file, index=is_matrix, header=header, quoting=csv.QUOTE_NONNUMERIC, float_format="%.17g"
    )
    return _OWN_CSV | {"header": header}


def _as_document(data: Any, format: str | None) -> Any:
    if is_networkx(data):
        labels = {node: label_of(node) for node in data}
        if len(set(labels.values())) < len(labels):
            detail = "Two nodes are the same as text, like 1 and '1'. Rename one."
            raise InvalidInput.new("invalid_graph", detail)
        return {
            "directed": data.is_directed(),
            "nodes": [{"id": label} for label in labels.values()],
            "edges": [
                {**attributes, "source": labels[source], "target": labels[target]}
                for source, target, attributes in data.edges(data=True)
            ],
        }
    if getattr(data, "ndim", None) == 2:
        is_matrix = format == "matrix" or (format is None and data.shape[0] == data.shape[1])
        return {"matrix" if is_matrix else "edges": data.tolist()}
    if not isinstance(data, list):
        raise InvalidInput.new(
            "unknown_format",
            f"A {type(data).__name__} cannot be read as a graph. Give a path, a list of edges, a "
            "data frame, a matrix or a NetworkX graph.",
        )
    if data and isinstance(data[0], dict):
        return data
    return {"matrix" if format == "matrix" else "edges": data}


def _as_json(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
