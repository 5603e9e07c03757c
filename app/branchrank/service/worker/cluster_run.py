"""A job on the Dask cluster, which outlasts the loss of Dask workers.

This process is the coordinator. It reads the graph's nodes, and none of its links.
"""

import logging
from collections.abc import Callable
from dataclasses import replace

from branchrank import engine
from branchrank.cluster.coordinator import WorkerLost, open_cluster, outline
from branchrank.errors import BranchrankError, Unavailable
from branchrank.graph import Layout
from branchrank.service.admission.job_requests import PageRankJob
from branchrank.service.cache.loaded_graphs import GraphCache
from branchrank.service.storage.array_files import StoredArray, read_array
from branchrank.service.storage.checkpoints import Checkpoints
from branchrank.service.storage.records import JobSubmission, MatrixSource
from branchrank.service.storage.store import Store

log = logging.getLogger(__name__)

MAX_LOSSES = 3
"""In a row, with no checkpoint between them."""
FIRST_PATIENCE, LATER_PATIENCE = 3.0, 60.0
"""Seconds to wait for a scheduler with workers. Once a job has begun, there is more to lose."""


class ClusterRun:
    source: MatrixSource | None = None

    def __init__(
        self, request: PageRankJob, store: Store, cache: GraphCache, scheduler: str
    ) -> None:
        self._request, self._store, self._cache, self._scheduler = request, store, cache, scheduler
        self.graph = cache.outline(request.graph_id)
        self._warm_start = self._read_warm_start(request.warm_start) if request.warm_start else None
        try:
            self._open_matrix()
        except BranchrankError as error:
            self._repair_matrix(error)

    def layout(self) -> Layout:
        return self._layout

    def solve(
        self, observe: engine.Observer, check: Callable[[], None], checkpoints: Checkpoints
    ) -> engine.Solution:
        """Each new start is given the last checkpoint, just as a job is after a crash."""
        losses, patience = 0, FIRST_PATIENCE
        while losses < MAX_LOSSES:
            saved = checkpoints.saved
            try:
                with open_cluster(self._scheduler, self._stored, patience, check) as coordinator:
                    solution = engine.solve(
                        replace(self.graph, layouts=dict.fromkeys((False, True), self._layout)),
                        self._request,
                        observe,
                        warm_start=self._warm_start,
                        keeper=checkpoints,
                        cluster=coordinator.evolve,
                    )
            except WorkerLost as lost:
                log.warning("A Dask worker was lost (%s). The rows are shared out again.", lost)
                losses, patience = 0 if checkpoints.saved > saved else losses + 1, LATER_PATIENCE
            except BranchrankError as error:
                self._repair_matrix(error)
            else:
                shares = [share._asdict() for share in coordinator.shares]
                log.info("Solved by %d Dask workers", len(shares), extra={"shares": shares})
                return solution
        raise Unavailable(
            "cluster_unstable",
            f"Dask workers were lost {MAX_LOSSES} times in a row before this job could save any "
            "progress. Check that they have enough memory and can reach each other and the store, "
            "or add more.",
        )

    def _open_matrix(self) -> None:
        files, self.source = self._cache.stored_matrix(
            self._request.graph_id, self._request.reverse
        )
        names = [file.removesuffix(".npy") for file in files.checksums]
        self._stored = {name: StoredArray(self._store.blobs, files, name) for name in names}
        self._layout = outline(self._stored)

    def _repair_matrix(self, error: BranchrankError) -> None:
        """Build the matrix again if the error is damage to it. Else raise the error."""
        if error.code != "damaged_data" or self.source == "built":
            raise error
        graph_id, reverse = self._request.graph_id, self._request.reverse
        graph = replace(self._cache.graph(graph_id), layouts={})
        self._cache.load_matrix(graph_id, graph, reverse, on_disk=True)
        self._open_matrix()
        self.source = "built"

    def _read_warm_start(self, job_id: str) -> engine.WarmStart | None:
        job, ended = self._store.submission(job_id), self._store.outcome(job_id)
        if not (isinstance(job, JobSubmission) and ended and ended.files and ended.result):
            return None  # it has been deleted
        vectors = read_array(self._store.blobs, ended.files, "vectors")
        labels = self._cache.outline(job.graph_id).labels
        return engine.WarmStart(labels, vectors, ended.result.vectors)
