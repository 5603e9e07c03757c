"""Graphs, as clients create and see them."""

from asyncio import Semaphore, to_thread
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np

from branchrank.analysis.related import Related, related
from branchrank.analysis.what_if import edited
from branchrank.engine.query import QueryRequest
from branchrank.errors import Conflict, InvalidInput
from branchrank.formats import ImportOptions, ImportReport, InputFile
from branchrank.service.documents import (
    LARGEST_READ_IN_PROCESS,
    NewEdits,
    store_document,
    store_document_apart,
)
from branchrank.service.ids import is_id, new_id
from branchrank.service.live import Live
from branchrank.service.queue import Queue
from branchrank.service.records import (
    GraphFacts,
    GraphSubmission,
    Problem,
    Progress,
    Record,
    Upload,
    now,
)
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store, input_keys
from branchrank.validation import parse_json, validated


class Graph(Record):
    """A stored graph. It never changes once it is ready."""

    id: str
    name: str | None
    status: Literal["importing", "ready", "failed"]
    created_at: datetime
    nodes: int | None
    edges: int | None
    """Distinct links, an undirected one once."""
    directed: bool | None
    weighted: bool | None
    report: ImportReport | None
    """How the input was read. Null for an edited graph."""
    parent_id: str | None
    """The graph that this one is an edit of. It may have been deleted since."""
    progress: Progress | None
    error: Problem | None


class QueryAnswer(Related):
    graph_id: str


@dataclass(frozen=True)
class Graphs:
    settings: Settings
    store: Store
    shelf: Shelf
    queue: Queue
    live: Live
    _readers: Semaphore = field(default_factory=lambda: Semaphore(2))

    async def create(self, body: bytes) -> str:
        """Store the `NewGraph` that `body` holds as JSON, ready for use."""
        if len(body) <= LARGEST_READ_IN_PROCESS:
            limits = self.settings.limits
            return await to_thread(store_document, body, self.shelf, limits)
        async with self._readers:
            return await store_document_apart(body, self.settings)

    async def submit(
        self,
        files: Sequence[InputFile],
        nodes: InputFile | None,
        options: ImportOptions,
        name: str | None,
    ) -> str:
        """Accept files from scratch space, for a worker to read."""
        upload = Upload(
            files=[file.name for file in files],
            nodes=None if nodes is None else nodes.name,
            options=options,
        )
        graph = GraphSubmission(id=new_id("g"), created_at=now(), name=name, upload=upload)

        def accept() -> None:
            received = files if nodes is None else [*files, nodes]
            with self.store.accepting(graph):
                for (key, _), file in zip(input_keys(graph.id, upload), received, strict=True):
                    self.store.blobs.put_file(key, file.path)

        await to_thread(accept)
        await self.queue.add(graph.id)
        return graph.id

    async def edit(self, reference: str, body: bytes) -> str:
        """Store the graph with the `NewEdits` that `body` holds as JSON, ready for use."""

        def store_edited() -> str:
            edits, parent_id = validated(NewEdits, parse_json(body)), self.store.graph(reference).id
            graph = edited(self.shelf.graph(parent_id), edits)
            submission = GraphSubmission(
                id=new_id("g"), created_at=now(), name=edits.name, upload=None, parent_id=parent_id
            )
            self.shelf.accept(submission, graph, None)
            return submission.id

        async with self._readers:
            return await to_thread(store_edited)

    def query(self, reference: str, request: QueryRequest) -> QueryAnswer:
        graph_id = self.store.graph(reference).id
        graph = self.shelf.graph(graph_id)
        answer = related(graph, request, lambda: self.shelf.matrix(graph_id, graph))
        return QueryAnswer(graph_id=graph_id, **dict(answer))

    async def get(self, reference: str, wait: float = 0) -> Graph:
        if is_id(reference, "g"):  # a name only ever means a ready graph
            await self.live.wait_while(self.store.is_open, reference, wait)
        graph = await to_thread(lambda: self._view(self.store.graph(reference)))
        return (await self._with_progress([graph]))[0]

    async def page(self, offset: int, limit: int) -> tuple[list[Graph], int]:
        def read() -> tuple[list[Graph], int]:
            ids, total = self.store.newest_graphs(offset, limit)
            found = map(self.store.submission, ids)
            return [self._view(one) for one in found if isinstance(one, GraphSubmission)], total

        graphs, total = await to_thread(read)
        return await self._with_progress(graphs), total

    def labels(self, reference: str, offset: int, limit: int) -> tuple[list[str], int]:
        labels = self.shelf.graph(self.store.graph(reference).id).labels
        start, stop = min(offset, len(labels)), min(offset + limit, len(labels))
        return labels.text(np.arange(start, stop)).to_list(), len(labels)

    async def delete(self, graph_id: str, cascade: bool) -> None:
        for stopped in await to_thread(self._delete, graph_id, cascade):
            await self.live.announce(stopped)

    def _delete(self, graph_id: str, cascade: bool) -> list[str]:
        """Returns the work that was still open."""
        graph = self.store.graph(graph_id)
        if graph.id != graph_id:
            raise InvalidInput(
                "id_required",
                f"Deleting takes an id, since graphs can share a name. The newest graph named "
                f"{graph_id!r} is {graph.id}.",
            )
        jobs = self.store.jobs_of(graph_id)
        if jobs and not cascade:
            raise Conflict(
                "graph_has_jobs",
                f"The graph {graph_id} has jobs ({len(jobs)}). Delete them first, or add "
                "?cascade=true to delete them with it.",
            )
        stopped = list(filter(self.store.is_open, [graph_id, *jobs]))
        self.store.delete(graph)
        self.shelf.uncache(graph_id)
        self.shelf.forget_deleted()
        return stopped

    def _view(self, submission: GraphSubmission) -> Graph:
        outcome = self.store.outcome(submission.id)
        facts = outcome and outcome.graph
        return Graph(
            id=submission.id,
            name=submission.name,
            status="importing" if outcome is None else "ready" if facts else "failed",
            created_at=submission.created_at,
            **(dict(facts) if facts else dict.fromkeys(GraphFacts.model_fields)),
            parent_id=submission.parent_id,
            progress=None,
            error=outcome.error if outcome else None,
        )

    async def _with_progress(self, graphs: list[Graph]) -> list[Graph]:
        progress = await self.live.progress([one.id for one in graphs if one.status == "importing"])
        for graph in graphs:
            graph.progress = progress.get(graph.id)
        return graphs
