"""Stored graphs and their matrices, as one process holds them."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import polars as pl
from cachetools import LRUCache

from branchrank.engine.transitions import per_graph
from branchrank.errors import Conflict
from branchrank.formats import ImportReport
from branchrank.graph.graph import Graph
from branchrank.graph.labels import Labels
from branchrank.graph.layout import LAYOUT_VERSION, Layout
from branchrank.service.bundles import (
    Array,
    Bundle,
    Damaged,
    read_arrays,
    read_tables,
    write_bundle,
)
from branchrank.service.matrix_cache import MatrixCache
from branchrank.service.records import GraphFacts, GraphSubmission, MatrixSource, Outcome
from branchrank.service.settings import Settings
from branchrank.service.store import Store, files_folder, new_attempt

_Item = TypeVar("_Item")
_MOST_ITEMS = 64
_LOST = "lost-"


class Recent:
    """The things used last, within a byte budget. Keys are `(work id, detail)`."""

    def __init__(self, budget: int) -> None:
        self._budget = max(budget, _MOST_ITEMS)
        self._items: LRUCache[tuple[str, str], tuple[Any, int]] = LRUCache(
            self._budget, getsizeof=lambda entry: entry[1]
        )
        self._loading: set[tuple[str, str]] = set()
        self._changed = threading.Condition()

    def get(self, key: tuple[str, str], load: Callable[[], tuple[_Item, int]]) -> _Item:
        """`load` gives the item and its bytes, and runs once however many threads ask."""
        with self._changed:
            self._changed.wait_for(lambda: key not in self._loading)
            if key in self._items:
                kept: _Item = self._items[key][0]
                return kept
            self._loading.add(key)
        try:
            item, size = load()
            with self._changed:
                self._items[key] = item, min(max(size, self._budget // _MOST_ITEMS), self._budget)
            return item
        finally:
            with self._changed:
                self._loading.remove(key)
                self._changed.notify_all()

    def keep_only(self, wanted: Callable[[str], bool]) -> None:
        with self._changed:
            for key in [key for key in self._items if not wanted(key[0])]:
                del self._items[key]


class Shelf:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._blobs = store, store.blobs
        self.recent = Recent(settings.memory_cache_bytes)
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
            store.commit(graph_id, self.save(graph_id, new_attempt(graph_id), graph, report))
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
        self.recent.get((graph_id, "graph"), lambda: (graph, _weigh(graph)))
        facts = GraphFacts(
            nodes=graph.node_count,
            edges=graph.edge_count,
            directed=graph.directed,
            weighted=graph.weights is not None,
            report=report,
        )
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

    def forget_deleted(self) -> None:
        """Free the memory, and the mapped files, of whatever has been deleted."""
        self.recent.keep_only(self._store.exists)

    def uncache(self, graph_id: str) -> None:
        if self._cache:
            for reverse in (False, True):
                self._cache.drop(_cache_name(graph_id, reverse))

    def _read_graph(self, graph_id: str) -> tuple[Graph, int]:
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
        graph = Graph(
            Labels(tables["labels"].to_series().rechunk()),
            arrays["offsets"],
            arrays["targets"],
            arrays.get("weights"),
            outcome.graph.directed,
            {name.removeprefix(_LOST): arrays[name] for name in arrays if name.startswith(_LOST)},
            tables.get("attributes"),
            tables.get("aliases"),
        )
        return graph, _weigh(graph)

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


def _weigh(graph: Graph) -> int:
    """The graph's bytes, and as much again for its matrix."""
    return 2 * sum(
        int(content.estimated_size()) if isinstance(content, pl.DataFrame) else content.nbytes
        for content in _contents(graph).values()
    )


def _layout_name(reverse: bool) -> str:
    return f"layout-{LAYOUT_VERSION}-{'reverse' if reverse else 'forward'}"


def _layout_folder(graph_id: str, reverse: bool) -> str:
    return f"{files_folder(graph_id)}/{_layout_name(reverse)}"


def _cache_name(graph_id: str, reverse: bool) -> str:
    return f"{graph_id}:{_layout_name(reverse)}"
