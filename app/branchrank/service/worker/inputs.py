"""The files of an import, as a worker reads them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from branchrank.formats import InputFile
from branchrank.service.admission.import_folder import ImportFolder, require_unchanged
from branchrank.service.storage import keys
from branchrank.service.storage.blobs.base import Blobs
from branchrank.service.storage.records import Upload


@contextmanager
def input_files(
    graph_id: str, upload: Upload, blobs: Blobs, import_dir: Path | None
) -> Iterator[tuple[list[InputFile], list[InputFile]]]:
    """The files of links, and those of nodes. Read them within the block."""
    with (
        _uploaded(graph_id, upload, blobs)
        if upload.stamps is None
        else _in_place(upload.names, upload.stamps, import_dir)
    ) as files:
        yield files[: len(upload.files)], files[len(upload.files) :]


@contextmanager
def _uploaded(graph_id: str, upload: Upload, blobs: Blobs) -> Iterator[list[InputFile]]:
    with blobs.scratch() as folder:
        yield [
            InputFile(blobs.path(keys.input_file(graph_id, number), folder), name)
            for number, name in enumerate(upload.names)
        ]


@contextmanager
def _in_place(names: list[str], stamps: list[str], root: Path | None) -> Iterator[list[InputFile]]:
    with ImportFolder(root).opened(names) as files:
        require_unchanged(files, stamps)
        try:
            yield files
        finally:  # a change also explains whatever fault the reader met
            require_unchanged(files, stamps)
