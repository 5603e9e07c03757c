"""An import or a job, from its stored submission to its stored outcome."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from branchrank import engine
from branchrank.advice import as_fields, as_query
from branchrank.analysis.result import Result
from branchrank.errors import NotFound
from branchrank.graph import Graph, Layout
from branchrank.service.admission import placement
from branchrank.service.admission.job_requests import JobRequest, PageRankJob, stored_request
from branchrank.service.cache.loaded_graphs import GraphCache
from branchrank.service.results import Results
from branchrank.service.settings import Settings
from branchrank.service.storage import traces
from branchrank.service.storage.array_files import write_files
from branchrank.service.storage.checkpoints import Checkpoints
from branchrank.service.storage.ids import is_id
from branchrank.service.storage.records import (
    JobResult,
    JobSubmission,
    MatrixSource,
    Outcome,
    Placement,
    Progress,
    Seconds,
    now,
)
from branchrank.service.storage.store import Store
from branchrank.service.worker.importing import import_graph

TOP = 10


class Stopped(Exception):
    """The work was cancelled or deleted."""


class Attempt:
    """One start of some work. Another thread reads how it is going, and may ask it to stop."""

    def __init__(self, work_id: str, folder: str) -> None:
        self.work_id, self.folder = work_id, folder
        self.progress = Progress(phase="starting")
        self.rows: list[engine.TraceRow] = []
        self.stopping = False
        self.finished = threading.Event()

    def check(self) -> None:
        if self.stopping:
            raise Stopped

    def advance(self, progress: Progress) -> None:
        self.check()
        self.progress = progress

    def observe(self, row: engine.TraceRow) -> None:
        self.check()
        if row.iteration > len(self.rows):  # else the job has gone back to a checkpoint
            self.rows.append(row)


def perform(attempt: Attempt, store: Store, cache: GraphCache, settings: Settings) -> None:
    try:
        submission = store.submission(attempt.work_id)
        if isinstance(submission, JobSubmission):
            outcome = _solve(attempt, submission, store, cache, settings)
        elif submission and submission.upload:
            outcome = import_graph(
                attempt.work_id,
                attempt.folder,
                submission.upload,
                store,
                cache,
                settings,
                attempt.advance,
            )
        else:
            return
    except Stopped:
        return
    except Exception as error:
        if not store.is_open(attempt.work_id):  # its files were removed under it
            return
        store.blobs.delete(attempt.folder)  # on a full disk, this makes room for the outcome
        outcome = Outcome.failure(error, as_query if is_id(attempt.work_id, "g") else as_fields)
    store.commit(attempt.work_id, outcome)


class _Run(Protocol):
    """A job that is loaded."""

    graph: Graph
    source: MatrixSource | None

    def layout(self) -> Layout: ...

    def solve(
        self, observe: engine.Observer, check: Callable[[], None], checkpoints: Checkpoints
    ) -> engine.Solution: ...


class _LocalRun:
    def __init__(self, request: JobRequest, store: Store, cache: GraphCache, on_disk: bool) -> None:
        self._request, self._reverse = request, request.matrix_direction()
        self.graph, self.source = cache.graph(request.graph_id), None
        if self._reverse is not None:
            self.source = cache.load_matrix(request.graph_id, self.graph, self._reverse, on_disk)
        self._inputs = request.inputs(cache.graph, partial(_result_if_kept, Results(store, cache)))

    def layout(self) -> Layout:
        return self.graph.layout(bool(self._reverse))

    def solve(
        self, observe: engine.Observer, check: Callable[[], None], checkpoints: Checkpoints
    ) -> engine.Solution:
        return engine.solve(
            self.graph, self._request, observe, on_pause=check, keeper=checkpoints, **self._inputs
        )


def _load(
    request: JobRequest, place: Placement, store: Store, cache: GraphCache, settings: Settings
) -> _Run:
    if place != "cluster":
        return _LocalRun(request, store, cache, on_disk=place == "disk")
    from branchrank.service.worker.cluster_run import ClusterRun  # Dask is an extra

    assert isinstance(request, PageRankJob)
    assert settings.dask_scheduler
    return ClusterRun(request, store, cache, settings.dask_scheduler)


def _solve(
    attempt: Attempt, job: JobSubmission, store: Store, cache: GraphCache, settings: Settings
) -> Outcome:
    waited = max((now() - job.created_at).total_seconds(), 0.0)

    attempt.advance(Progress(phase="loading"))
    started = time.perf_counter()
    request = stored_request(store.request(job.id))
    place = placement.choose(request, store, settings)
    run = _load(request, place, store, cache, settings)
    loading = time.perf_counter() - started

    attempt.advance(Progress(phase="solving"))
    every = settings.checkpoint_seconds
    checkpoints = Checkpoints(store.blobs, job.id, attempt.folder, run.layout, every)
    solution = run.solve(attempt.observe, attempt.check, checkpoints)

    attempt.advance(Progress(phase="storing"))
    started = time.perf_counter()
    arrays = {"vectors": solution.vectors, "trace": traces.pack(solution.trace)}
    files = write_files(store.blobs, attempt.folder, {**solution.tables, **arrays})
    top = Result.of(run.graph, request, solution).listing().top(TOP)
    storing = time.perf_counter() - started

    result = JobResult(
        **dict(solution.summary),
        vectors=solution.names,
        top=top,
        seconds=Seconds(queue=waited, load=loading, solve=solution.seconds, store=storing),
        matrix_source=run.source,
        placement=place,
    )
    status = "succeeded" if solution.converged else "unconverged"
    return Outcome(status=status, files=files, result=result)


def _result_if_kept(results: Results, job_id: str) -> Result | None:
    """A warm start only saves work, so a job outlives the deletion of the one that it names."""
    try:
        return results.of(job_id)
    except NotFound:
        return None
