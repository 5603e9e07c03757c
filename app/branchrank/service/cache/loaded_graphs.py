"""Stored graphs and their matrices, as one process holds them."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from branchrank.analysis.nodes import in_degrees
from branchrank.engine.kinds.kind import Needs
from branchrank.engine.memory import GraphSize
from branchrank.engine.model.transitions import per_graph, transitions_of
from branchrank.engine.query import Matrix
from branchrank.errors import Conflict
from branchrank.formats import ImportReport
from branchrank.graph.graph import Graph
from branchrank.graph.layout.matrix import LAYOUT_VERSION, Layout
from branchrank.service.admission.budget import ThreadBudget
from branchrank.service.cache.lru import LruCache
from branchrank.service.cache.redis_matrices import RedisMatrices
from branchrank.service.settings import Settings
from branchrank.service.storage import keys
from branchrank.service.storage.array_files import (
    FILE_SET,
    Array,
    FileSet,
    check_mappings,
    read_arrays,
    write_files,
)
from branchrank.service.storage.checksums import Damaged, sealed, unsealed
from branchrank.service.storage.graph_files import (
    facts_of,
    read_graph,
    without_links,
    write_graph,
    write_imported,
)
from branchrank.service.storage.records import (
    GraphFacts,
    GraphSubmission,
    MatrixSource,
    Outcome,
    is_disk_full,
)
from branchrank.service.storage.store import Store
from branchrank.space import PROCESS, Disk


class GraphCache:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self.blobs = store, store.blobs
        self._memory_bytes = settings.memory_bytes
        self.disk = Disk.within(settings.memory_bytes, settings.data_dir)
        share = settings.memory_bytes // (2 * max(settings.workers, 1))
        self.lru = LruCache(min(settings.memory_cache_bytes, share))
        self.budget = ThreadBudget(settings.memory_bytes)
        self._background = ThreadPoolExecutor(1, thread_name_prefix="branchrank-matrix")
        self._redis = (
            None  # the files are local, and nobody else could read the cache
            if settings.embedded
            else RedisMatrices(settings.redis_url, store.namespace, settings.redis_cache_bytes)
        )

    def accept(
        self, submission: GraphSubmission, graph: Graph, report: ImportReport | None
    ) -> None:
        """Store a graph that is already read, so that it is ready at once."""
        store, graph_id = self._store, submission.id
        with store.accepting(submission):
            folder = keys.new_attempt(graph_id)
            if submission.parent_id is None:
                outcome = self.save(graph_id, folder, graph, report)
            else:
                outcome = self._save_edit(graph_id, folder, graph, submission.parent_id)
            store.commit(graph_id, outcome)
        store.tidy(graph_id)

    def save(
        self, graph_id: str, folder: str, graph: Graph, report: ImportReport | None
    ) -> Outcome:
        """Write a new graph and its forward matrix, and return the outcome that names them."""
        facts, is_mapped = facts_of(graph), graph.disk is not None
        if is_mapped:  # a stored copy of the links, and their matrix
            self.disk.require(facts.stored_bytes + facts.size.link_bytes)
        graph = replace(graph, disk=self._disk_for(facts))
        with ThreadPoolExecutor(1) as beside:  # the disk works while the matrix is built
            writing = beside.submit(write_imported, self.blobs, folder, graph)
            if not (graph.disk and facts.size.is_mostly_dangling):  # PageRank does without
                self._publish(graph_id, False, graph.layout(), shared=not graph.disk)
        files = writing.result()
        if not (is_mapped or graph.disk or graph.labels.arrays):  # those are temporary files
            self.lru.get((graph_id, "graph"), lambda: graph)
        facts = facts.model_copy(
            update={"report": report, "mapped_labels": graph.mapped_label_bytes}
        )
        return Outcome(status="ready", files=files, graph=facts)

    def size(self, graph_id: str) -> GraphSize:
        return self.lru.get((graph_id, "size"), lambda: self._ready(graph_id)[1].size)

    def check(self, graph_id: str, thorough: bool = False) -> None:
        """Raise if a file that is mapped for the graph has been damaged since, and let go of it."""
        try:
            check_mappings(keys.files(graph_id), thorough)
        except Damaged:
            self.lru.keep_only(lambda _: False)  # results hold on to their graphs
            raise

    def graph(self, graph_id: str) -> Graph:
        with suppress(Damaged):  # reading it again shows whether that can be repaired
            self.check(graph_id)
        return self.lru.get((graph_id, "graph"), lambda: self._read_graph(graph_id))

    def mapped_graph(self, graph_id: str) -> Graph:
        """With its links and its matrices on disk, even if they would fit in memory."""
        if self._disk_for(self._ready(graph_id)[1]):
            return self.graph(graph_id)
        with suppress(Damaged):
            self.check(graph_id)
        return self.lru.get((graph_id, "mapped"), lambda: self._read_graph(graph_id, mapped=True))

    def outline(self, graph_id: str) -> Graph:
        """The graph for whoever only names and lists its nodes: `targets` may be left empty."""
        with suppress(Damaged):
            self.check(graph_id)
        return self.lru.get((graph_id, "outline"), lambda: self._read_graph(graph_id, True))

    @contextmanager
    def matrix(self, graph_id: str, graph: Graph) -> Iterator[Matrix]:
        """The forward layout, for any number of queries at once. An edit has none at first, and
        gets it after the first query that could have used it."""
        was_missed = False

        def is_built() -> bool:
            nonlocal was_missed
            was_missed = not (graph.layouts.get(False) or self._layout_files(graph_id, False))
            return not was_missed

        yield Matrix(partial(self.layout, graph_id, graph), is_built)
        if was_missed:
            self._background.submit(self.layout, graph_id, graph)

    def load_matrix(self, graph_id: str, graph: Graph, reverse: bool) -> MatrixSource:
        """Give `graph` its layout from the nearest place that has one, and say which that was.

        For a graph whose links are on disk, it maps the store's files.
        """
        reverse = reverse and graph.directed
        if reverse in graph.layouts:
            return "memory"
        on_disk = graph.disk is not None
        redis = None if on_disk else self._redis
        if redis and (arrays := redis.get(_cache_name(graph_id, reverse))):
            graph.layouts[reverse] = Layout.from_arrays(arrays)
            return "redis"
        if arrays := self._read_layout(graph_id, reverse, on_disk):
            graph.layouts[reverse] = Layout.from_arrays(arrays)
            if redis:
                redis.put(_cache_name(graph_id, reverse), arrays)
            return "store"
        if on_disk:
            files = self._build_on_disk(graph_id, graph, reverse)
            graph.layouts[reverse] = Layout.from_arrays(read_arrays(self.blobs, files, mapped=True))
        else:
            try:
                self._publish(graph_id, reverse, graph.layout(reverse), shared=True)
            except OSError as error:  # a query can do without a stored copy
                if not is_disk_full(error):
                    raise
        return "built"

    def stored_matrix(self, graph_id: str, reverse: bool) -> tuple[FileSet, MatrixSource]:
        """The files of a layout, unread. One that has to be built is not kept in this process."""
        reverse = reverse and self._ready(graph_id)[1].directed
        if files := self._layout_files(graph_id, reverse):
            return files, "store"
        return self._build_on_disk(graph_id, self._read_graph(graph_id), reverse), "built"

    def tidy(self) -> None:
        """Free the memory and the mapped files of what was deleted, or is over the budget."""
        self.lru.keep_only(self._store.exists)

    def give_way(self) -> None:
        if self._redis:
            self._redis.give_way()

    def uncache(self, graph_id: str) -> None:
        if self._redis:
            for reverse in (False, True):
                self._redis.drop(_cache_name(graph_id, reverse))

    def _save_edit(self, graph_id: str, folder: str, graph: Graph, parent_id: str) -> Outcome:
        """Someone is waiting for it, so its matrix is left to whoever needs it."""
        # What any query needs is worked out while the disk writes.
        self._background.submit(lambda: (transitions_of(graph, False), in_degrees(graph)))
        has_same_nodes = graph.labels is self.graph(parent_id).labels
        parent = self._ready(parent_id)[0] if has_same_nodes else None
        files = write_graph(self.blobs, folder, graph, parent)
        self.lru.get((graph_id, "graph"), lambda: graph)
        return Outcome(status="ready", files=files, graph=facts_of(graph))

    def _disk_for(self, facts: GraphFacts) -> Disk | None:
        return self.disk if facts.size.needs_disk(self._memory_bytes) else None

    def _ready(self, graph_id: str) -> tuple[FileSet, GraphFacts]:
        outcome = self._store.outcome(graph_id)
        if outcome is None or outcome.files is None or outcome.graph is None:
            self._store.graph(graph_id)  # a deleted graph is "not found" instead
            state = "could not be imported" if outcome else "is still importing"
            advice = " says why" if outcome else "?wait=300 waits for it"
            raise Conflict(
                "graph_not_ready",
                f"The graph {graph_id} {state}. GET /v1/graphs/{graph_id}{advice}.",
            )
        return outcome.files, outcome.graph

    def _read_graph(self, graph_id: str, is_outline: bool = False, mapped: bool = False) -> Graph:
        files, facts = self._ready(graph_id)
        files = without_links(files) if is_outline else files
        disk = self.disk if mapped else self._disk_for(facts)
        try:
            with self.budget.reserved(
                PROCESS + (facts.size.held_bytes if disk else facts.stored_bytes)
            ):
                return read_graph(self.blobs, files, facts.directed, disk)
        except Damaged:
            self._store.graph(graph_id)  # a deleted graph is "not found" instead
            raise

    def _layout_files(self, graph_id: str, reverse: bool) -> FileSet | None:
        with suppress(Damaged):
            if manifest := self.blobs.get(
                key := f"{_layout_folder(graph_id, reverse)}/manifest.json"
            ):
                return unsealed(key, manifest, FILE_SET)
        return None

    def _read_layout(self, graph_id: str, reverse: bool, mapped: bool) -> dict[str, Array] | None:
        with suppress(Damaged, ValueError):
            if files := self._layout_files(graph_id, reverse):
                return read_arrays(self.blobs, files, mapped)
        return None

    def _build_on_disk(self, graph_id: str, graph: Graph, reverse: bool) -> FileSet:
        self.disk.require(2 * facts_of(graph).size.link_bytes)  # made, and then stored
        layout = replace(graph, disk=self.disk, layouts={}).layout(reverse)
        return self._publish(graph_id, reverse, layout, shared=False)

    def layout(self, graph_id: str, graph: Graph, reverse: bool = False) -> Layout:
        """For any number of threads at once."""
        if reverse in graph.layouts:
            return graph.layout(reverse)
        needed = GraphSize.of(graph).for_job(Needs(vectors=0), on_disk=graph.disk is not None)
        with self.budget.reserved(needed), _lock_of(graph):
            was_built = self.load_matrix(graph_id, graph, reverse) == "built"
        if was_built and not self._store.is_wanted(graph_id):  # deleted in the meantime
            self._store.tidy(graph_id)
            self.uncache(graph_id)
        return graph.layout(reverse)

    def _publish(self, graph_id: str, reverse: bool, layout: Layout, shared: bool) -> FileSet:
        """A `shared` layout goes to Redis too."""
        # Checked when read and rebuilt when wrong, so these files need no sync.
        folder, arrays = _layout_folder(graph_id, reverse), layout.arrays()
        self.blobs.delete(folder)
        files = write_files(self.blobs, folder, arrays, durable=False)
        self.blobs.put(f"{folder}/manifest.json", sealed(files), durable=False)
        if self._redis and shared:
            self._redis.put(_cache_name(graph_id, reverse), arrays)
        return files


@per_graph
def _lock_of(graph: Graph) -> threading.Lock:
    return threading.Lock()


def _layout_name(reverse: bool) -> str:
    return f"layout-{LAYOUT_VERSION}-{'reverse' if reverse else 'forward'}"


def _layout_folder(graph_id: str, reverse: bool) -> str:
    return f"{keys.files(graph_id)}/{_layout_name(reverse)}"


def _cache_name(graph_id: str, reverse: bool) -> str:
    return f"{graph_id}:{_layout_name(reverse)}"
