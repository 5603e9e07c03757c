"""An import, from its stored upload to its stored graph."""

from collections.abc import Callable

from branchrank.formats import read_files
from branchrank.service.cache.loaded_graphs import GraphCache
from branchrank.service.settings import Settings
from branchrank.service.storage.records import Outcome, Progress, Upload
from branchrank.service.storage.store import Store
from branchrank.service.worker.inputs import input_files


def import_graph(
    graph_id: str,
    folder: str,
    upload: Upload,
    store: Store,
    cache: GraphCache,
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
                disk=cache.disk,
            )
        advance(Progress(phase="storing"))
        return cache.save(graph_id, folder, imported.graph, imported.report)
