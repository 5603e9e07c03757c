"""From a JSON body to accepted work. It is read and checked first, so a fault stores nothing.

Parsing holds the GIL, so a large body is read by this module, run as a process of its own.
"""

import asyncio
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import polars as pl
from pydantic import BaseModel, RootModel, TypeAdapter

from branchrank import engine
from branchrank.analysis.what_if import edited
from branchrank.errors import TooLarge
from branchrank.formats import read_document
from branchrank.formats.reading import check_limit
from branchrank.service import memory, placement, places
from branchrank.service.bundles import checksum
from branchrank.service.documents import NewEdits, NewGraph
from branchrank.service.gates import Busy
from branchrank.service.graph_files import facts_of
from branchrank.service.kinds import JobRequest
from branchrank.service.logs import configure_logging
from branchrank.service.records import GraphSubmission, Idempotency, JobSubmission, Problem
from branchrank.service.results import Results
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import KeyTaken, Store, open_blobs
from branchrank.validation import parse_json, validated

_ANSWER: TypeAdapter[str | Problem] = TypeAdapter(str | Problem)
_NewJob = RootModel[JobRequest]


class Order(BaseModel):
    """What a body is for."""

    makes: Literal["graph", "edit", "job"]
    key: str | None
    """The client's idempotency key."""
    parent: str = ""
    """The graph to edit."""


@dataclass(frozen=True)
class Orders:
    settings: Settings
    store: Store
    shelf: Shelf

    def accept(self, order: Order, body: bytes) -> str:
        """Returns the id of the job, or of the graph, which is ready."""

        def make(idempotency: Idempotency | None) -> str:
            memory.require(memory.for_json(body), self.settings.memory_bytes, "Reading this body")
            if order.makes == "graph":
                return self._graph(validated(NewGraph, parse_json(body)), idempotency)
            if order.makes == "edit":
                return self._edit(order.parent, validated(NewEdits, parse_json(body)), idempotency)
            self.require_room_in_queue()
            return self._job(validated(_NewJob, parse_json(body)).root, idempotency)

        return self.once(order.key, lambda: checksum(order.model_dump_json().encode(), body), make)

    def once(
        self,
        key: str | None,
        fingerprint: Callable[[], str],
        make: Callable[[Idempotency | None], str],
    ) -> str:
        """The id that `make` gives, now or when this request first came."""
        if key is None:
            return make(None)
        idempotency = Idempotency(key=places.digest(key), request=fingerprint())
        try:
            return self.store.accepted_before(idempotency) or make(idempotency)
        except KeyTaken:
            if winner := self.store.accepted_before(idempotency):
                return winner
            raise

    def require_room_in_queue(self) -> None:
        if self.store.backlog() >= (most := self.settings.max_queued):
            detail = f"The queue is full, with {most:,} imports and jobs. Try again later."
            raise Busy("queue_full", detail, retry_after=5, limit=most)

    def _graph(self, document: NewGraph, idempotency: Idempotency | None) -> str:
        imported = read_document(document, self.settings.limits)
        new = GraphSubmission(name=document.name, idempotency=idempotency)
        self.shelf.accept(new, imported.graph, imported.report)
        return new.id

    def _edit(self, reference: str, edits: NewEdits, idempotency: Idempotency | None) -> str:
        parent_id, limits = self.store.graph(reference).id, self.settings.limits
        parent = self.shelf.graph(parent_id)
        needed = memory.for_edits(facts_of(parent), edits)
        memory.require(needed, self.settings.memory_bytes, "This edit")
        graph = edited(parent, edits)
        check_limit(limits, "nodes", graph.node_count, "The edited graph")
        check_limit(limits, "rows", graph.edge_count, "The edited graph")
        if graph.labels is not parent.labels and graph.labels.values.dtype == pl.String:
            longest = int(graph.labels.values.str.len_bytes().to_numpy().max())
            check_limit(limits, "label_bytes", longest, "A label")
        new = GraphSubmission(name=edits.name, parent_id=parent_id, idempotency=idempotency)
        self.shelf.accept(new, graph, None)
        return new.id

    def _job(self, request: JobRequest, idempotency: Idempotency | None) -> str:
        request = request.resolved(lambda reference: self.store.graph(reference).id)
        read = self.shelf.outline if request.placement == "cluster" else self.shelf.graph
        graph = read(request.graph_id)
        inputs = request.inputs(self.shelf.graph, Results(self.store, self.shelf).of)
        engine.check(graph, request, **inputs)
        job = JobSubmission(
            graph_id=request.graph_id,
            kind=request.kind,
            memory_bytes=placement.admit(request, self.store, self.settings),
            idempotency=idempotency,
        )
        with self.store.accepting(job, request.model_dump_json().encode()):
            self.store.graph(request.graph_id)  # from here on, deleting the graph finds this job
        return job.id

    async def accept_apart(self, order: Order, body: bytes) -> str:
        """`accept` in another process."""
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE
        )
        lines = [self.settings.model_dump_json().encode(), order.model_dump_json().encode(), body]
        printed, _ = await process.communicate(b"\n".join(lines))
        if process.returncode:
            raise TooLarge(
                "reader_died",
                "The process that read this body died, most likely for lack of memory. A graph "
                "needs far less as a file, sent to POST /v1/graphs/import.",
            )
        answer = _ANSWER.validate_json(printed)
        if isinstance(answer, Problem):
            raise answer.as_error()
        return answer


def _main() -> None:
    sent = sys.stdin.buffer
    settings = Settings.model_validate_json(sent.readline())
    configure_logging(settings.log_level)
    answer: str | Problem
    try:
        store = Store(open_blobs(settings))
        orders = Orders(settings, store, Shelf(store, settings))
        answer = orders.accept(Order.model_validate_json(sent.readline()), sent.read())
    except Exception as error:
        answer = Problem.of(error)
    sys.stdout.buffer.write(_ANSWER.dump_json(answer))


if __name__ == "__main__":
    _main()
