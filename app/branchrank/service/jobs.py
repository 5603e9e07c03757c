"""Jobs, as clients create, watch and stop them."""

from asyncio import to_thread
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from branchrank import engine
from branchrank.arrays import Floats
from branchrank.errors import Conflict
from branchrank.service import traces
from branchrank.service.bundles import read_array, write_bundle
from branchrank.service.ids import is_id, new_id
from branchrank.service.kinds import JobRequest
from branchrank.service.live import Live
from branchrank.service.queue import Queue
from branchrank.service.records import (
    JobResult,
    JobSubmission,
    Outcome,
    Problem,
    Progress,
    Record,
    now,
)
from branchrank.service.results import Results
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store, new_attempt

JobStatus = Literal["queued", "running", "succeeded", "unconverged", "failed", "cancelled"]


class Job(Record):
    """One computation on a graph."""

    id: str
    graph_id: str
    request: JobRequest
    status: JobStatus
    """An `unconverged` job still serves its vectors, with their true error bound."""
    created_at: datetime
    finished_at: datetime | None
    progress: Progress | None
    error: Problem | None
    result: JobResult | None


@dataclass(frozen=True)
class Jobs:
    store: Store
    shelf: Shelf
    results: Results
    queue: Queue
    live: Live

    async def submit(self, request: JobRequest) -> str:
        job_id = await to_thread(self._accept, request)
        await self.queue.add(job_id)
        return job_id

    async def get(self, job_id: str, wait: float = 0) -> Job:
        if is_id(job_id, "j"):
            await self.live.wait_while(self.store.is_open, job_id, wait)
        job = await to_thread(lambda: self._view(self.store.job(job_id)))
        return (await self._with_progress([job]))[0]

    async def page(self, offset: int, limit: int, graph: str | None) -> tuple[list[Job], int]:
        def read() -> tuple[list[Job], int]:
            graph_id = None if graph is None else self.store.graph(graph).id
            ids, total = self.store.newest_jobs(offset, limit, graph_id)
            found = map(self.store.submission, ids)
            return [self._view(one) for one in found if isinstance(one, JobSubmission)], total

        jobs, total = await to_thread(read)
        return await self._with_progress(jobs), total

    async def cancel(self, job_id: str) -> Job:
        """End the job now, with the trace that it has. Its worker notices and stops."""
        job = await self.get(job_id)
        if job.finished_at is None:
            await to_thread(self._commit_cancelled, job_id, await self.live.trace(job_id, -1))
            await self.live.announce(job_id)
            job = await self.get(job_id)
        if job.status != "cancelled":
            raise Conflict(
                "job_finished", f"The job {job_id} has already ended, with status {job.status}."
            )
        return job

    async def delete(self, job_id: str) -> None:
        await to_thread(lambda: self.store.delete(self.store.job(job_id)))
        await self.live.announce(job_id)

    async def trace(self, job_id: str, after: int) -> tuple[Job, Floats]:
        """The job, and its trace rows after an iteration. If it has ended, none are missing."""
        live_rows = await self.live.trace(job_id, after)  # first, since ending removes them
        job = await self.get(job_id)
        if job.finished_at is None:
            return job, live_rows
        return job, traces.rows_after(await to_thread(self._kept_trace, job_id), after)

    async def follow(self, job_id: str, after: int) -> AsyncIterator[tuple[Job, Floats]]:
        """`trace`, with the new rows only, at each change and heartbeat until the job ends."""
        with self.live.watching(job_id) as news:
            while True:
                job, rows = await self.trace(job_id, after)
                yield job, rows
                if job.finished_at or self.live.closing:
                    return
                after = int(rows[-1, 0]) if len(rows) else after
                await news()

    def _accept(self, request: JobRequest) -> str:
        request = request.resolved(lambda reference: self.store.graph(reference).id)
        load = self.shelf.graph
        engine.check(load(request.graph_id), request, **request.inputs(load, self.results.of))
        job = JobSubmission(id=new_id("j"), created_at=now(), request=request)
        with self.store.accepting(job):
            self.store.graph(request.graph_id)  # from here on, deleting the graph finds this job
        return job.id

    def _commit_cancelled(self, job_id: str, trace: Floats) -> None:
        files = write_bundle(self.store.blobs, new_attempt(job_id), {"trace": trace})
        self.store.commit(job_id, Outcome(status="cancelled", files=files))
        self.store.tidy(job_id)

    def _kept_trace(self, job_id: str) -> Floats:
        outcome = self.store.outcome(job_id)
        if outcome is None or outcome.files is None:
            return traces.pack([])
        return read_array(self.store.blobs, outcome.files, "trace")

    def _view(self, submission: JobSubmission) -> Job:
        ended = self.store.outcome(submission.id)
        return Job(
            id=submission.id,
            graph_id=submission.request.graph_id,
            request=submission.request,
            status=ended.status if ended else self._open_status(submission.id),
            created_at=submission.created_at,
            finished_at=ended.finished_at if ended else None,
            progress=None,
            error=ended.error if ended else None,
            result=ended.result if ended else None,
        )

    def _open_status(self, job_id: str) -> JobStatus:
        return "running" if self.store.attempts(job_id) else "queued"

    async def _with_progress(self, jobs: list[Job]) -> list[Job]:
        progress = await self.live.progress([job.id for job in jobs if job.status == "running"])
        for job in jobs:
            job.progress = progress.get(job.id)
        return jobs
