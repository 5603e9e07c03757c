"""Stored graphs and their matrices, as one process holds them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import polars as pl

from branchrank.engine.transitions import per_graph
from branchrank.errors import Conflict
from branchrank.formats import ImportReport
from branchrank.graph.graph import Graph
from branchrank.graph.labels import Labels
from branchrank.graph.layout import LAYOUT_VERSION, Layout
from branchrank.service import places
from branchrank.service.bundles import (
    Array,
    Bundle,
    Damaged,
    read_arrays,
    read_tables,
    write_bundle,
)
from branchrank.service.matrix_cache import MatrixCache
from branchrank.service.recent import Recent, weigh
from branchrank.service.records import GraphFacts, GraphSubmission, MatrixSource, Outcome
from branchrank.service.settings import Settings
from branchrank.service.store import Store

_LOST = "lost-"


class Shelf:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._blobs = store, store.blobs
        share = settings.memory_bytes // (2 * max(settings.workers, 1))
        self.recent = Recent(min(settings.memory_cache_bytes, share))
        self._background = ThreadPoolExecutor(1, thread_name_prefix="branchrank-matrix")
        self._cache = (
            None  # the files are local, and nobody else could read the cache
            if settings.embedded
            else MatrixCache(settings.redis_url, store.namespace, settings.redis_cache_bytes)
        )

    def accept(
        self, submission: GraphSubmission, graph: Graph, report: ImportReport | None
    ) -> None:
        """Store a graph that is already read, so that it is ready at once."""
        store, graph_id = self._store, submission.id
        with store.accepting(submission):
            store.commit(graph_id, self.save(graph_id, places.new_attempt(graph_id), graph, report))
        store.tidy(graph_id)

    def save(
        self, graph_id: str, folder: str, graph: Graph, report: ImportReport | None
    ) -> Outcome:
        """Write a new graph and its forward matrix, and return the outcome that names them.

        An edit has no report. Someone is waiting for it, so its matrix is left to the background.
        """
        if report is None:
            self._background.submit(self._publish_later, graph_id, graph)
            files = write_bundle(self._blobs, folder, _contents(graph))
        else:
            with ThreadPoolExecutor(1) as beside:  # the disk works while the matrix is built
                writing = beside.submit(write_bundle, self._blobs, folder, _contents(graph))
                self._publish(graph_id, False, graph.layout())
            files = writing.result()
        self.recent.get((graph_id, "graph"), lambda: graph)
        facts = facts_of(graph).model_copy(update={"report": report})
        return Outcome(status="ready", files=files, graph=facts)

    def graph(self, graph_id: str) -> Graph:
        return self.recent.get((graph_id, "graph"), lambda: self._read_graph(graph_id))

    def matrix(self, graph_id: str, graph: Graph) -> Layout:
        """The forward layout, for any number of threads at once."""
        with _lock_of(graph):
            self.load_matrix(graph_id, graph, False)
        return graph.layout()

    def load_matrix(self, graph_id: str, graph: Graph, reverse: bool) -> MatrixSource:
        """Give `graph` its layout from the nearest place that has one, and say which that was."""
        reverse = reverse and graph.directed
        if reverse in graph.layouts:
            return "memory"
        if self._cache and (arrays := self._cache.get(_cache_name(graph_id, reverse))):
            graph.layouts[reverse] = Layout.from_arrays(arrays)
            return "redis"
        if arrays := self._read_layout(graph_id, reverse):
            graph.layouts[reverse] = Layout.from_arrays(arrays)
            if self._cache:
                self._cache.put(_cache_name(graph_id, reverse), arrays)
            return "store"
        self._publish(graph_id, reverse, graph.layout(reverse))
        return "built"

    def tidy(self) -> None:
        """Free the memory and the mapped files of what was deleted, or is over the budget."""
        self.recent.keep_only(self._store.exists)

    def uncache(self, graph_id: str) -> None:
        if self._cache:
            for reverse in (False, True):
                self._cache.drop(_cache_name(graph_id, reverse))

    def _read_graph(self, graph_id: str) -> Graph:
        outcome = self._store.outcome(graph_id)
        if outcome is None or outcome.files is None or outcome.graph is None:
            self._store.graph(graph_id)  # a deleted graph is "not found" instead
            state = "could not be imported" if outcome else "is still importing"
            advice = " says why" if outcome else "?wait=300 waits for it"
            raise Conflict(
                "graph_not_ready",
                f"The graph {graph_id} {state}. GET /v1/graphs/{graph_id}{advice}.",
            )
        arrays = read_arrays(self._blobs, outcome.files)
        tables = read_tables(self._blobs, outcome.files)
        return Graph(
            Labels(tables["labels"].to_series().rechunk()),
            arrays["offsets"],
            arrays["targets"],
            arrays.get("weights"),
            outcome.graph.directed,
            {name.removeprefix(_LOST): arrays[name] for name in arrays if name.startswith(_LOST)},
            tables.get("attributes"),
            tables.get("aliases"),
        )

    def _read_layout(self, graph_id: str, reverse: bool) -> dict[str, Array] | None:
        folder = _layout_folder(graph_id, reverse)
        with suppress(Damaged, ValueError):
            if manifest := self._blobs.get(f"{folder}/manifest.json"):
                return read_arrays(self._blobs, Bundle.model_validate_json(manifest))
        return None

    def _publish_later(self, graph_id: str, graph: Graph) -> None:
        """If this fails, whoever needs the matrix next builds it."""
        with _lock_of(graph):
            layout = graph.layout()
        self._publish(graph_id, False, layout)
        if not self._store.is_wanted(graph_id):  # deleted in the meantime
            self._store.tidy(graph_id)
            self.uncache(graph_id)

    def _publish(self, graph_id: str, reverse: bool, layout: Layout) -> None:
        # Checked when read and rebuilt when wrong, so these files need no sync.
        folder, arrays = _layout_folder(graph_id, reverse), layout.arrays()
        self._blobs.delete(folder)
        manifest = write_bundle(self._blobs, folder, arrays, durable=False).model_dump_json()
        self._blobs.put(f"{folder}/manifest.json", manifest.encode(), durable=False)
        if self._cache:
            self._cache.put(_cache_name(graph_id, reverse), arrays)


@per_graph
def facts_of(graph: Graph) -> GraphFacts:
    return GraphFacts(
        nodes=graph.node_count,
        edges=graph.edge_count,
        directed=graph.directed,
        weighted=graph.weights is not None,
        stored_bytes=weigh(_contents(graph), {}),
        report=None,
    )


@per_graph
def _lock_of(graph: Graph) -> threading.Lock:
    return threading.Lock()


def _contents(graph: Graph) -> dict[str, Array | pl.DataFrame]:
    contents = {
        "labels": graph.labels.values.to_frame("node"),
        "offsets": graph.offsets,
        "targets": graph.targets,
        "weights": graph.weights,
        "attributes": graph.attributes,
        "aliases": graph.aliases,
        **{_LOST + reason: weights for reason, weights in graph.lost.items()},
    }
    return {name: content for name, content in contents.items() if content is not None}


def _layout_name(reverse: bool) -> str:
    return f"layout-{LAYOUT_VERSION}-{'reverse' if reverse else 'forward'}"


def _layout_folder(graph_id: str, reverse: bool) -> str:
    return f"{places.files(graph_id)}/{_layout_name(reverse)}"


def _cache_name(graph_id: str, reverse: bool) -> str:
    return f"{graph_id}:{_layout_name(reverse)}"
