"""The coordinator: it shares a layout's rows out between Dask workers, and leads them in step."""

import asyncio
import pickle
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from importlib import metadata
from itertools import pairwise
from typing import Any

import numpy as np
from distributed import Actor, Client, Security, connect

from branchrank.arrays import Floats
from branchrank.cluster.exchange import wait_for
from branchrank.cluster.member import Member, Orders, Share
from branchrank.cluster.population import Portion
from branchrank.cluster.shard import Stored
from branchrank.engine.driver import Steps
from branchrank.engine.generation import Population
from branchrank.engine.schedules import Goal
from branchrank.engine.state import State
from branchrank.errors import BranchrankError, Unavailable
from branchrank.graph import Layout
from branchrank.graph.plan import cut_rows

_HIRING_SECONDS = 120
_NEWS_SECONDS = 0.3  # for the scheduler to tell of a loss
_COORDINATORS_ARRAYS = ("row_of", "relays", "offsets", "out", "dangling")


class WorkerLost(Exception):
    """The job cannot go on with this crew, but may with a new one."""


def outline(stored: Mapping[str, Stored]) -> Layout:
    """A layout without its links: enough to make populations, and to read their vectors."""
    names = [field.name for field in fields(Layout) if field.name in stored]
    rows = {name: slice(None if name in _COORDINATORS_ARRAYS else 0) for name in names}
    return Layout.from_arrays({name: stored[name][rows[name]] for name in names})


@contextmanager
def hire(
    scheduler: str, stored: Mapping[str, Stored], patience: float, check: Callable[[], None]
) -> Iterator["Crew"]:
    """All of a scheduler's workers, for one job on this layout.

    The scheduler has `patience` seconds to answer, and as long to have a worker. `check` is called
    during every wait for the workers, and may stop the job by raising.
    """
    try:
        asyncio.run(asyncio.wait_for(_greet(scheduler, patience), patience))
        client = Client(scheduler, timeout=patience, direct_to_workers=True)
    except (OSError, ValueError):  # the second is for an address that Dask cannot read
        raise Unavailable(
            "scheduler_unreachable",
            f"The Dask scheduler at {scheduler} does not answer. Start it, or correct "
            "BRANCHRANK_DASK_SCHEDULER, and send the job again.",
        ) from None
    try:
        with client:
            workers = _await_workers(client, scheduler, patience, check)
            _require_same_version(client, workers)
            yield Crew(client, workers, stored, check)
    except OSError as error:
        raise WorkerLost(str(error)) from error


async def _greet(scheduler: str, patience: float) -> None:
    """A Client would wait for ever for a port that takes the connection and then says nothing."""
    connection = await connect(scheduler, patience, **Security().get_connection_args("client"))
    await connection.close()


def _await_workers(
    client: Any, scheduler: str, patience: float, check: Callable[[], None]
) -> list[str]:
    deadline = time.monotonic() + patience
    while not (workers := sorted(client.nthreads())):
        check()
        if time.monotonic() > deadline:
            raise Unavailable(
                "no_cluster_workers",
                f"The Dask scheduler at {scheduler} has no workers. Start some, and send the job "
                "again.",
            )
        time.sleep(0.1)
    return workers


def _require_same_version(client: Any, workers: list[str]) -> None:
    ours = metadata.version("branchrank")
    answers = client.run(metadata.version, "branchrank", workers=workers, on_error="return")
    for worker, theirs in answers.items():
        if isinstance(theirs, OSError):
            raise theirs
        if theirs != ours:
            has = f"version {theirs}" if isinstance(theirs, str) else "none"
            raise Unavailable(
                "cluster_misconfigured",
                f"Every Dask worker needs Branchrank {ours}, and {worker} has {has}.",
            )


class Crew:
    def __init__(
        self,
        client: Any,
        workers: list[str],
        stored: Mapping[str, Stored],
        check: Callable[[], None],
    ) -> None:
        self._client, self._workers, self._stored, self._check = client, workers, stored, check
        self._posts: dict[str, Any] = {}
        self.shares: list[Share] = []
        """Once the job is done."""

    def evolve(
        self, populations: list[Population], goal: Goal, state: State
    ) -> Steps[float | None]:
        """The engine's `evolve`, on the workers."""
        cuts = cut_rows(populations[0].layout.offsets, len(self._workers))
        ranges = [slice(*span) for span in pairwise(cuts.tolist())]
        seats = self._seat(self._workers[: len(ranges)])
        members = [Actor(Member, *seat) for seat in seats]
        pickled, kept = pickle.dumps(dict(self._stored)), state.vectors

        def orders(number: int) -> Orders:
            portions = [Portion.of(each, ranges[number]) for each in populations]
            vectors = {name: vector[ranges[number]] for name, vector in kept.items()}
            return Orders(pickled, seats, cuts, number, portions, goal, state.done, vectors)

        def refresh() -> None:
            kept.clear()
            kept.update(_joined(self._await(member.vectors() for member in members)))

        self._await(member.start(orders(at)) for at, member in enumerate(members))
        state.refresh, bound = refresh, None
        while step := self._await(member.step() for member in members)[0]:
            bound = step.error_bound
            yield step
        for number, mass in _joined(self._await(member.masses() for member in members)).items():
            populations[number].mass = mass
        self.shares = self._await(member.share() for member in members)
        return bound

    def _seat(self, workers: Sequence[str]) -> list[tuple[str, str]]:
        """Make an actor on each worker. Returns their workers and keys."""
        for worker in workers:
            key = f"branchrank-member-{secrets.token_hex(8)}"
            post = self._client.submit(Member, key, key=key, actor=True, workers=[worker])
            self._posts[worker] = post
        deadline = time.monotonic() + _HIRING_SECONDS
        while waiting := {worker for worker, post in self._posts.items() if not post.done()}:
            self._check()
            if time.monotonic() > deadline or waiting - self._client.nthreads().keys():
                raise WorkerLost(", ".join(waiting))
            time.sleep(0.01)
        for worker, post in self._posts.items():
            if post.status == "error" and worker in self._client.nthreads():
                raise Unavailable(
                    "cluster_misconfigured",
                    f"Dask could not start Branchrank on {worker}. The scheduler and every worker "
                    f"need the same packages as this server. Dask said: {post.exception()}",
                )
        self._watch()
        return [(worker, post.key) for worker, post in self._posts.items()]

    def _await(self, calls: Iterable[Awaitable[Any]]) -> list[Any]:
        """Make the calls side by side, and return their answers in order."""
        try:
            return wait_for(_all(list(calls)), self._client.loop.asyncio_loop, self._watch)
        except (BranchrankError, WorkerLost, OSError):
            raise
        except Exception:  # Dask has several more ways to say that an actor is gone
            time.sleep(_NEWS_SECONDS)
            self._watch()
            raise

    def _watch(self) -> None:
        self._check()
        if lost := [worker for worker, post in self._posts.items() if post.status != "finished"]:
            raise WorkerLost(", ".join(lost))


async def _all(calls: Iterable[Awaitable[Any]]) -> list[Any]:
    return await asyncio.gather(*calls)


def _joined(parts: Sequence[Mapping[Any, Floats]]) -> dict[Any, Floats]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
