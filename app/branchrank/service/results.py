"""What finished jobs have computed. These calls read files, so make them from a thread."""

from dataclasses import dataclass
from pathlib import Path

from branchrank.analysis.listing import Listing
from branchrank.errors import Conflict, NotFound, name_some
from branchrank.service.bundles import Bundle, checked_path, read_array
from branchrank.service.records import JobResult
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store


@dataclass(frozen=True)
class Results:
    store: Store
    shelf: Shelf

    def listing(self, job_id: str, vector: str | None) -> Listing:
        """The ranking by one of the job's vectors, by default the first."""
        request = self.store.job(job_id).request
        result, files = self._finished(job_id)
        name = result.vectors[0] if vector is None else vector
        if name not in result.vectors:
            raise NotFound(
                "vector_not_found",
                f"The job has no vector {name!r}. It has {name_some(result.vectors)}.",
            )

        def load() -> tuple[Listing, int]:
            scores = read_array(self.store.blobs, files, "vectors")[result.vectors.index(name)]
            labels = self.shelf.graph(request.graph_id).labels
            return Listing(labels, scores, request.proving_gap(result, name)), 2 * scores.nbytes

        return self.shelf.recent.get((job_id, name), load)

    def vectors_file(self, job_id: str) -> Path:
        _, files = self._finished(self.store.job(job_id).id)
        return checked_path(self.store.blobs, files, "vectors.npy")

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
