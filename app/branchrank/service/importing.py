"""An import, from its stored upload to its stored graph."""

from collections.abc import Callable

from branchrank.formats import InputFile, Limits, read_files
from branchrank.service import places
from branchrank.service.records import Outcome, Progress, Upload
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store


def import_graph(
    graph_id: str,
    folder: str,
    upload: Upload,
    store: Store,
    shelf: Shelf,
    limits: Limits,
    advance: Callable[[Progress], None],
) -> Outcome:
    """The graph's files go in `folder`. `advance` may raise to stop the import."""

    def reading(fraction: float) -> None:
        advance(Progress(phase="reading", fraction=fraction))

    reading(0.0)
    files = [
        InputFile(store.blobs.path(key), name) for key, name in places.inputs(graph_id, upload)
    ]
    nodes = None if upload.nodes is None else files.pop()
    with store.blobs.scratch(folder) as scratch:
        imported = read_files(
            files, upload.options, nodes=nodes, limits=limits, progress=reading, scratch=scratch
        )
        advance(Progress(phase="storing"))
        return shelf.save(graph_id, folder, imported.graph, imported.report)
