"""What finished jobs have computed. These calls read files, so make them from a thread."""

from dataclasses import dataclass
from pathlib import Path

from branchrank.analysis.result import Result
from branchrank.errors import Conflict
from branchrank.service.bundles import Bundle, checked_path, read_array, read_tables
from branchrank.service.records import JobResult
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store


@dataclass(frozen=True)
class Results:
    store: Store
    shelf: Shelf

    def of(self, job_id: str) -> Result:
        def load() -> tuple[Result, int]:
            request, blobs = self.store.job(job_id).request, self.store.blobs
            summary, files = self._finished(job_id)
            vectors, tables = read_array(blobs, files, "vectors"), read_tables(blobs, files)
            graph = self.shelf.graph(request.graph_id)
            result = Result(graph, request, summary, summary.vectors, vectors, tables)
            return result, 2 * vectors.nbytes  # as much again for their orders

        self.store.require_job(job_id)
        return self.shelf.recent.get((job_id, "result"), load)

    def vectors_file(self, job_id: str) -> Path:
        self.store.require_job(job_id)
        return checked_path(self.store.blobs, self._finished(job_id)[1], "vectors.npy")

    def _finished(self, job_id: str) -> tuple[JobResult, Bundle]:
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
