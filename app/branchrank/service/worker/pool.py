"""The worker: it takes ids from the queue and has its job processes do the work.

This process holds the leases and relays progress, so work that runs out of memory or holds the
GIL harms neither the queue nor an API beside it.
"""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Literal

from branchrank.errors import BranchrankError, TooLarge
from branchrank.service import logs
from branchrank.service.admission.limits import MemoryBudget
from branchrank.service.settings import Settings
from branchrank.service.storage import keys
from branchrank.service.storage.blobs.base import StoreUnreachable
from branchrank.service.storage.checkpoints import fruitless_starts
from branchrank.service.storage.checksums import Damaged
from branchrank.service.storage.records import Outcome, Submission
from branchrank.service.storage.store import Store, when_there_is_room
from branchrank.service.worker.express import LONGEST_TURN_SECONDS, TURN_SECONDS, Express
from branchrank.service.worker.process_handle import ProcessHandle, Start
from branchrank.service.worker.progress import HEARTBEAT_SECONDS, Tracker
from branchrank.service.worker.queue import Queue, end_task

log = logging.getLogger(__name__)

MAX_DEATHS, MAX_STARTS = 3, 30
"""In a row, without a new checkpoint: of its job process alone, and of anything."""
_BLOCKED_SECONDS, _LOOK_SECONDS, _EXPRESS_IDLE_SECONDS = 1.0, 0.25, 60
STOP_GRACE_SECONDS = 0.5
_WEIGHING_SECONDS = 0.05

_Ending = Literal["over", "died", "outgrew"]


class Pool:
    def __init__(self, settings: Settings, store: Store, tracker: Tracker) -> None:
        self._settings, self._store, self._tracker = settings, store, tracker
        self._children = [ProcessHandle(settings) for _ in range(settings.workers)]
        # A stack, since the child that worked last most likely holds the graph that is next.
        self._idle = list(self._children)
        self._memory = MemoryBudget(settings.memory_bytes)
        self._outgrown: set[ProcessHandle] = set()
        self._winding_up: set[asyncio.Task[None]] = set()
        self._closing = False
        self._taken: dict[object, float] = {}
        """When each delivery that is in hand came."""
        self._express = ProcessHandle(settings)

    @asynccontextmanager
    async def serving(self, queue: Queue) -> AsyncIterator[None]:
        """Work during the block, and hand unfinished work back after it."""
        present = self._tracker.be_present(len(self._children))
        duties = (self._deliver(queue), self._weigh(), self._serve_express(), present)
        tasks = [*map(asyncio.create_task, duties)]
        try:
            yield
        finally:
            self._closing = True
            tasks[0].cancel()
            await asyncio.gather(*(child.close() for child in (*self._children, self._express)))
            await asyncio.gather(*map(end_task, (tasks[1], tasks[3])))
            await asyncio.wait(tasks)
            await asyncio.gather(*self._winding_up)

    async def _deliver(self, queue: Queue) -> None:
        # Work that was taken any sooner would be blamed for a kill during the start.
        await asyncio.gather(*(child.start() for child in self._children))
        await queue.serve(self._handle, len(self._children))

    async def _handle(self, work_id: str) -> None:
        logs.work_id.set(work_id)
        self._taken[delivery := object()] = time.monotonic()
        try:
            try:
                await self._see_through(work_id)
            except Damaged as error:
                log.warning("%s", error)
                await to_thread(self._store.commit, work_id, Outcome.failure(error))
                await to_thread(self._store.blobs.delete, keys.pending(work_id))
        except (StoreUnreachable, OSError) as error:  # a sweep queues the work again
            log.warning("%s", error)
        finally:
            del self._taken[delivery]

    async def _serve_express(self) -> None:
        """While long work holds every process, one more lets short work through."""
        express, needed = Express(self._store), time.monotonic()
        while not self._closing:
            await asyncio.sleep(_LOOK_SECONDS)
            held = [time.monotonic() - since > _BLOCKED_SECONDS for since in self._taken.values()]
            if sum(held) < len(self._children):
                if time.monotonic() - needed > _EXPRESS_IDLE_SECONDS:
                    await self._express.kill()
                continue
            needed = time.monotonic()
            try:
                while not self._closing and (
                    work := await to_thread(express.next_work, self._spare())
                ):
                    await self._take_turn(express, work)
            except (BranchrankError, OSError) as error:
                log.warning("%s", error)

    def _spare(self) -> int:
        return self._settings.memory_bytes - sum(child.memory() for child in self._children)

    async def _take_turn(self, express: Express, work: Submission) -> None:
        await self._express.start()
        express.turns[work.id] += 1
        if self._closing or not await self._tracker.claim(work.id):
            return
        start = None
        try:
            if start := await to_thread(self._next_start, work.id):
                attempt = asyncio.create_task(self._attempt(self._express, start))
                await self._end_of_turn(express, work.id, attempt)
                self._express.ask_to_stop()
                if not (await asyncio.wait([attempt], timeout=STOP_GRACE_SECONDS))[0]:
                    self._outgrown.add(self._express)
                    await self._express.kill()
                await attempt
        finally:
            if start:
                await to_thread(self._store.withdraw_attempt, work.id, start.folder)
            await self._tracker.announce(work.id)
            await self._tracker.release(work.id)
        await self._wind_up(work)

    async def _end_of_turn(
        self, express: Express, work_id: str, attempt: asyncio.Task[_Ending]
    ) -> None:
        began = None
        while not (await asyncio.wait([attempt], timeout=_LOOK_SECONDS))[0]:
            progress = (await self._tracker.progress([work_id])).get(work_id)
            if began is None and (not progress or progress.phase in ("starting", "compiling")):
                continue  # the process is still loading its kernels
            began = began or time.monotonic() - _LOOK_SECONDS
            if time.monotonic() - began > LONGEST_TURN_SECONDS:
                return express.give_up(work_id)
            rival = await to_thread(express.next_work, self._spare(), express.turns[work_id])
            if rival and time.monotonic() - began > TURN_SECONDS:
                return None
        return None

    async def _see_through(self, work_id: str) -> None:
        work, was_started = await to_thread(self._look_up, work_id)
        if work is None:
            return
        if was_started:
            # Redis may have been emptied under a healthy worker. Let it claim its work again.
            await asyncio.sleep(2 * HEARTBEAT_SECONDS)
        if await self._work(work, work.memory_bytes, is_last_try=False) == "outgrew":
            log.warning("Memory ran short. %s starts again once it can have all of it.", work_id)
            await self._work(work, self._settings.memory_bytes, is_last_try=True)

    def _look_up(self, work_id: str) -> tuple[Submission | None, bool]:
        """The work, unless it has ended, and whether it was started before."""
        if self._store.is_open(work_id):
            return self._store.submission(work_id), bool(self._store.attempts(work_id))
        self._store.tidy(work_id)
        return None, False

    async def _work(self, work: Submission, memory: int, is_last_try: bool) -> _Ending:
        store, ending = self._store, "died"
        async with self._memory.reserved(
            memory, lambda: not self._closing and store.is_open(work.id)
        ):
            if not await self._tracker.claim(work.id):
                return "over"
            child = self._idle.pop()
            try:
                while ending == "died" and not self._closing:
                    start = await to_thread(self._next_start, work.id)
                    ending = await self._attempt(child, start) if start else "over"
                if ending == "outgrew" and is_last_try:
                    await to_thread(store.commit, work.id, Outcome.failure(self._out_of_memory()))
            finally:
                self._idle.append(child)
                await self._tracker.announce(work.id)
                await self._tracker.release(work.id)
        if ending == "outgrew" and not is_last_try:
            return "outgrew"
        # Removing a large upload takes a while, and neither the client nor the next job waits.
        self._winding_up.add(task := asyncio.create_task(self._wind_up(work)))
        task.add_done_callback(self._winding_up.discard)
        return "over"

    async def _wind_up(self, work: Submission) -> None:
        with suppress(
            StoreUnreachable, Damaged
        ):  # it stays pending, so it is delivered and tidied later
            outcome = await to_thread(self._store.outcome, work.id)
            await to_thread(self._store.tidy, work.id)
            if outcome and outcome.status != "cancelled":
                await self._tracker.tally(work, outcome)

    def _next_start(self, work_id: str) -> Start | None:
        if not self._store.is_open(work_id):
            return None
        starts = fruitless_starts(self._store, work_id)
        deaths = sum(self._store.blobs.exists(f"{folder}/died") for folder in starts)
        cause = (
            f"This was started {deaths} times, and each time its process died, most likely for "
            "lack of memory. Give the workers more, or run fewer of them."
            if deaths >= MAX_DEATHS
            else f"This was started {len(starts)} times, and each time its worker was killed. Find "
            "out what kills the workers, and send it again."
        )
        error: Exception = BranchrankError("worker_died", cause)
        if deaths < MAX_DEATHS and len(starts) < MAX_STARTS:
            try:
                return Start(
                    work_id=work_id,
                    folder=when_there_is_room(partial(self._store.start_attempt, work_id)),
                )
            except OSError as refusal:
                error = refusal
        self._store.commit(work_id, Outcome.failure(error))
        return None

    async def _attempt(self, child: ProcessHandle, start: Start) -> _Ending:
        supervising = asyncio.create_task(self._supervise(child, start.work_id))
        self._outgrown.discard(child)
        try:
            if await child.run(start, partial(self._tracker.report, start.work_id)):
                return "over"
        finally:
            supervising.cancel()
        await to_thread(self._store.blobs.drop_scratch, start.folder)
        await self._tracker.forget_trace(start.work_id)
        if self._closing or child in self._outgrown:
            await to_thread(self._store.withdraw_attempt, start.work_id, start.folder)
            return "over" if self._closing else "outgrew"
        with suppress(OSError):
            await to_thread(self._store.blobs.put, f"{start.folder}/died")
        log.warning("The job process for %s has ended. Starting another.", start.work_id)
        await child.start()
        return "died"

    async def _supervise(self, child: ProcessHandle, work_id: str) -> None:
        """Keep the claim, and stop the child once the work is cancelled, deleted or overdue."""
        began = renewed = time.monotonic()
        with self._tracker.watching(work_id, progress=False) as news:
            while await to_thread(self._may_be_open, work_id):
                await news()
                if time.monotonic() - renewed > HEARTBEAT_SECONDS / 2:
                    await self._tracker.renew(work_id)
                    renewed = time.monotonic()
                if renewed - began > self._settings.max_job_seconds:
                    with suppress(StoreUnreachable):
                        overdue = Outcome.failure(self._overdue())
                        await to_thread(self._store.commit, work_id, overdue)
        child.ask_to_stop()
        await asyncio.sleep(STOP_GRACE_SECONDS)
        await child.kill()

    def _may_be_open(self, work_id: str) -> bool:
        with suppress(StoreUnreachable):
            return self._store.is_open(work_id)
        return True

    async def _weigh(self) -> None:
        """End a job process before the system would: the express, an idle one, or the largest."""
        while True:
            await asyncio.sleep(_WEIGHING_SECONDS)
            if len(self._idle) == len(self._children):
                continue
            sizes = {
                child: size
                for child in (*self._children, self._express)
                if (size := child.memory())
            }
            if sum(sizes.values()) > self._settings.memory_bytes:
                child = max(
                    sizes, key=lambda one: (one is self._express, one in self._idle, sizes[one])
                )
                self._outgrown.add(child)
                await child.kill()

    def _out_of_memory(self) -> TooLarge:
        allowed = self._settings.memory_bytes
        return TooLarge(
            "out_of_memory",
            f"This needs more than the {allowed >> 20:,} MiB of memory that its worker may use. "
            "Ask for less, or raise BRANCHRANK_MEMORY_BYTES.",
            limit=allowed,
        )

    def _overdue(self) -> TooLarge:
        allowed = self._settings.max_job_seconds
        return TooLarge(
            "too_slow",
            f"This was stopped after {allowed:g} seconds. Ask for less, or raise "
            "BRANCHRANK_MAX_JOB_SECONDS.",
            limit=allowed,
        )
