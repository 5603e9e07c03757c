"""An import, from its stored upload to its stored graph."""

from collections.abc import Callable

from branchrank.formats import read_files
from branchrank.service.inputs import input_files
from branchrank.service.records import Outcome, Progress, Upload
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store


def import_graph(
    graph_id: str,
    folder: str,
    upload: Upload,
    store: Store,
    shelf: Shelf,
    settings: Settings,
    advance: Callable[[Progress], None],
) -> Outcome:
    """The graph's files go in `folder`. `advance` may raise to stop the import."""

    def reading(fraction: float) -> None:
        advance(Progress(phase="reading", fraction=fraction))

    reading(0.0)
    with store.blobs.scratch(folder) as scratch:
        with input_files(graph_id, upload, store.blobs, settings.import_dir) as (files, nodes):
            imported = read_files(
                files,
                upload.options,
                nodes=nodes,
                limits=settings.limits,
                progress=reading,
                scratch=scratch,
                disk=shelf.disk,
            )
        advance(Progress(phase="storing"))
        return shelf.save(graph_id, folder, imported.graph, imported.report)
