"""The worker: it takes ids from the queue and has its job processes do the work.

This process holds the leases and relays progress, so work that runs out of memory or holds the
GIL harms neither the queue nor an API beside it.
"""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from branchrank.errors import BranchrankError
from branchrank.service.child import Child, Order
from branchrank.service.live import HEARTBEAT_SECONDS, Live
from branchrank.service.queue import Queue
from branchrank.service.records import Outcome
from branchrank.service.settings import Settings
from branchrank.service.store import Store

log = logging.getLogger(__name__)

MAX_STARTS = 3
STOP_GRACE_SECONDS = 0.5


class Pool:
    def __init__(self, settings: Settings, store: Store, live: Live) -> None:
        self._store, self._live = store, live
        self._children = [Child(settings) for _ in range(settings.workers)]
        # A stack, since the child that worked last most likely holds the graph that is next.
        self._idle = list(self._children)
        self._closing = False

    @asynccontextmanager
    async def serving(self, queue: Queue) -> AsyncIterator[None]:
        """Work during the block, and hand unfinished work back after it."""
        for child in self._children:
            await child.start()
        delivering = asyncio.create_task(queue.serve(self._handle, len(self._children)))
        try:
            yield
        finally:
            self._closing = True
            delivering.cancel()
            await asyncio.gather(*(child.close() for child in self._children))
            await asyncio.wait([delivering])

    async def _handle(self, work_id: str) -> None:
        if await to_thread(self._was_started, work_id):
            # Redis may have been emptied under a healthy worker. Let it claim its work again.
            await asyncio.sleep(2 * HEARTBEAT_SECONDS)
        if not await self._live.claim(work_id):
            return
        child = self._idle.pop()
        try:
            while not self._closing and (order := await to_thread(self._next_attempt, work_id)):
                if await self._attempt(child, order):
                    break
            await to_thread(self._store.tidy, work_id)
        finally:
            self._idle.append(child)
            await self._live.announce(work_id)
            await self._live.release(work_id)

    def _was_started(self, work_id: str) -> bool:
        return bool(self._store.attempts(work_id)) and self._store.is_open(work_id)

    def _next_attempt(self, work_id: str) -> Order | None:
        if not self._store.is_open(work_id):
            return None
        if len(self._store.attempts(work_id)) < MAX_STARTS:
            return Order(work_id=work_id, folder=self._store.start_attempt(work_id))
        error = BranchrankError(
            "worker_died",
            f"This was started {MAX_STARTS} times, and each time its worker died, most likely for "
            "lack of memory. Give the workers more, or run fewer of them.",
        )
        self._store.commit(work_id, Outcome.failure(error))
        return None

    async def _attempt(self, child: Child, order: Order) -> bool:
        """False if the job process died."""
        supervising = asyncio.create_task(self._supervise(child, order.work_id))
        try:
            if await child.run(order, partial(self._live.report, order.work_id)):
                return True
        finally:
            supervising.cancel()
        await to_thread(self._store.blobs.drop_scratch, order.folder)
        if self._closing:
            await to_thread(self._store.withdraw_attempt, order.work_id, order.folder)
        else:
            log.warning("The job process for %s has ended. Starting another.", order.work_id)
            await self._live.forget_trace(order.work_id)
            await child.start()
        return False

    async def _supervise(self, child: Child, work_id: str) -> None:
        """Keep the claim, and stop the child once the work is cancelled or deleted."""
        renewed = time.monotonic()
        with self._live.watching(work_id) as news:
            while await to_thread(self._store.is_open, work_id):
                await news()
                if time.monotonic() - renewed > HEARTBEAT_SECONDS / 2:
                    await self._live.renew(work_id)
                    renewed = time.monotonic()
        child.ask_to_stop()
        await asyncio.sleep(STOP_GRACE_SECONDS)
        await child.kill()
