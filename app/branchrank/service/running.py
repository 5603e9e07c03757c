"""The parts of the service, put together and running: in a server, or in a worker alone."""

import asyncio
import itertools
import logging
import signal
from asyncio import to_thread
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from branchrank.service.blobs import Blobs
from branchrank.service.graphs import Graphs
from branchrank.service.jobs import Jobs
from branchrank.service.live import Live
from branchrank.service.pool import Pool
from branchrank.service.queue import Queue, open_queue
from branchrank.service.results import Results
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store

log = logging.getLogger(__name__)

SWEEP_SECONDS = 5
_SWEEPS_PER_CLEANUP = 120
_THREADS = 40  # mostly waiting for the disk


@dataclass(frozen=True)
class Service:
    settings: Settings
    store: Store
    live: Live
    graphs: Graphs
    jobs: Jobs
    results: Results


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Service]:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    store = Store(Blobs(settings.data_dir))
    shelf = Shelf(store, settings)
    async with AsyncExitStack() as stack:
        queue = await stack.enter_async_context(open_queue(settings.redis_url, store.namespace))
        live = Live(queue.redis, store.namespace)
        for background in (live.listen(), _sweep(store, shelf, queue)):
            stack.push_async_callback(_end, asyncio.create_task(background))
        if settings.workers:
            await stack.enter_async_context(Pool(settings, store, live).serving(queue))
        elif settings.embedded:
            log.warning("With no job processes and no Redis URL, imports and jobs will only wait")
        graphs, results = Graphs(settings, store, shelf, queue, live), Results(store, shelf)
        jobs = Jobs(store, shelf, results, queue, live)
        yield Service(settings, store, live, graphs, jobs, results)


async def work_until_signalled(settings: Settings) -> None:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    async with open_service(settings):
        log.info("Working on %s with %d job processes", settings.data_dir, settings.workers)
        await signalled.wait()


async def _sweep(store: Store, shelf: Shelf, queue: Queue) -> None:
    """Queue whatever is open, which is why losing Redis loses nothing."""
    for sweep in itertools.count():
        try:
            await queue.add_missing(await to_thread(store.pending))
            await to_thread(shelf.forget_deleted)
            if sweep % _SWEEPS_PER_CLEANUP == 0:
                await to_thread(store.sweep)
        except Exception:
            log.exception("The sweep failed, and will be tried again")
        await asyncio.sleep(SWEEP_SECONDS)


async def _end(task: asyncio.Task[None]) -> None:
    while not task.done():  # a read from Redis can swallow a cancellation
        task.cancel()
        await asyncio.wait([task], timeout=0.1)
