"""What finished jobs have computed. These calls read files, so make them from a thread."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from branchrank.analysis.result import Result
from branchrank.engine import WarmStart
from branchrank.errors import Conflict, TooLarge
from branchrank.graph import Graph
from branchrank.service.admission.job_requests import stored_request
from branchrank.service.cache.loaded_graphs import GraphCache
from branchrank.service.storage.array_files import FileSet, checked_path, read_array, read_tables
from branchrank.service.storage.records import JobResult
from branchrank.service.storage.store import Store

MOST_ROWS = 100_000


def check_row_count(rows: int) -> None:
    if rows > MOST_ROWS:
        detail = f"An answer holds {MOST_ROWS:,} rows at most. Lower `top`, or run a job."
        raise TooLarge("too_many_rows", detail, limit=MOST_ROWS)


@dataclass(frozen=True)
class Results:
    store: Store
    cache: GraphCache

    def of(self, job_id: str) -> Result:
        def load() -> Result:
            request, blobs = stored_request(self.store.request(job_id)), self.store.blobs
            summary, files = self._finished(job_id)
            vectors, tables = read_array(blobs, files, "vectors"), read_tables(blobs, files)
            graph = self.cache.graph(request.graph_id)
            return Result(graph, request, summary, summary.vectors, vectors, tables)

        self.store.job(job_id)
        return self.cache.lru.get((job_id, "result"), load)

    def warm_start(self, graph_of: Callable[[str], Graph], job_id: str) -> WarmStart:
        job, (summary, files) = self.store.job(job_id), self._finished(job_id)
        vectors = read_array(self.store.blobs, files, "vectors")
        return WarmStart(graph_of(job.graph_id).labels, vectors, summary.vectors)

    def vectors_file(self, job_id: str) -> Path:
        self.store.job(job_id)
        return checked_path(self.store.blobs, self._finished(job_id)[1], "vectors.npy")

    def _finished(self, job_id: str) -> tuple[JobResult, FileSet]:
        outcome = self.store.outcome(job_id)
        if outcome is None:
            raise Conflict(
                "job_unfinished",
                f"The job {job_id} has not finished. GET /v1/jobs/{job_id}?wait=300 waits for it.",
            )
        if outcome.result is None or outcome.files is None:
            raise Conflict(
                "no_result", f"The job {job_id} has no scores: its status is {outcome.status}."
            )
        return outcome.result, outcome.files
