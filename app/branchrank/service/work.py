"""An import or a job, from its stored submission to its stored outcome."""

import threading
import time
from functools import partial

from branchrank import engine
from branchrank.analysis.result import Result
from branchrank.errors import NotFound
from branchrank.formats import Limits
from branchrank.service import traces
from branchrank.service.bundles import write_bundle
from branchrank.service.importing import import_graph
from branchrank.service.kinds import JOB_REQUEST
from branchrank.service.records import (
    JobResult,
    JobSubmission,
    Outcome,
    Progress,
    Seconds,
    now,
)
from branchrank.service.results import Results
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store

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
        self.rows.append(row)


def perform(attempt: Attempt, store: Store, shelf: Shelf, limits: Limits) -> None:
    try:
        submission = store.submission(attempt.work_id)
        if isinstance(submission, JobSubmission):
            outcome = _solve(attempt, submission, store, shelf)
        elif submission and submission.upload:
            outcome = import_graph(
                attempt.work_id,
                attempt.folder,
                submission.upload,
                store,
                shelf,
                limits,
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
        outcome = Outcome.failure(error)
    store.commit(attempt.work_id, outcome)


def _solve(attempt: Attempt, job: JobSubmission, store: Store, shelf: Shelf) -> Outcome:
    waited = max((now() - job.created_at).total_seconds(), 0.0)

    attempt.advance(Progress(phase="loading"))
    started = time.perf_counter()
    request = JOB_REQUEST.validate_json(store.request(job.id))
    graph = shelf.graph(request.graph_id)
    reverse = request.matrix_direction()
    source = None if reverse is None else shelf.load_matrix(request.graph_id, graph, reverse)
    inputs = request.inputs(shelf.graph, partial(_result_if_kept, Results(store, shelf)))
    loading = time.perf_counter() - started

    attempt.advance(Progress(phase="solving"))
    solution = engine.solve(graph, request, attempt.observe, on_pause=attempt.check, **inputs)

    attempt.advance(Progress(phase="storing"))
    started = time.perf_counter()
    arrays = {"vectors": solution.vectors, "trace": traces.pack(solution.trace)}
    files = write_bundle(store.blobs, attempt.folder, {**solution.tables, **arrays})
    top = Result.of(graph, request, solution).listing().top(TOP)
    storing = time.perf_counter() - started

    result = JobResult(
        **dict(solution.summary),
        vectors=solution.names,
        top=top,
        seconds=Seconds(queue=waited, load=loading, solve=solution.seconds, store=storing),
        matrix_source=source,
    )
    status = "succeeded" if solution.converged else "unconverged"
    return Outcome(status=status, files=files, result=result)


def _result_if_kept(results: Results, job_id: str) -> Result | None:
    """A warm start only saves work, so a job outlives the deletion of the one that it names."""
    try:
        return results.of(job_id)
    except NotFound:
        return None
