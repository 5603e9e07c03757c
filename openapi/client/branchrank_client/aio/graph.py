"""A graph on the server."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from branchrank_client.aio.job import AsyncJob
from branchrank_client.aio.ranking import AsyncRanking
from branchrank_client.aio.session import AsyncSession
from branchrank_client.generated import models


@dataclass
class AsyncGraph:
    """The options of each job kind are the fields of POST /v1/jobs, and those of `Job.wait`.
    A graph, a job or a ranking may stand where its id is asked for."""

    _session: AsyncSession = field(repr=False)
    info: models.Graph
    _objects: Mapping[str, Hashable] = field(default_factory=dict, repr=False)
    """By label, the nodes of the NetworkX graph that this came from."""

    @property
    def id(self) -> str:
        return self.info.id

    async def pagerank(self, **options: Any) -> AsyncRanking:
        return await self._run("pagerank", **options)

    async def diffuse(self, **options: Any) -> AsyncRanking:
        return await self._run("diffusion", **options)

    async def stationary(self, **options: Any) -> AsyncRanking:
        return await self._run("stationary", **options)

    async def forest(self, **options: Any) -> AsyncRanking:
        return await self._run("forest", **options)

    async def simulate(self, **options: Any) -> AsyncRanking:
        return await self._run("simulation", **options)

    async def submit(self, kind: str = "pagerank", **options: Any) -> AsyncJob:
        """Start a job, and do not wait for it."""
        return await self._submit(kind, options, wait=0)

    async def query(self, seeds: Any, **options: Any) -> models.QueryAnswer:
        """The nodes nearest to `seeds`, at once."""
        path, body = f"/v1/graphs/{self.id}/query", {"seeds": seeds, **options}
        return await self._session.call(models.QueryAnswer, "POST", path, body=body)

    async def edit(self, **edits: Any) -> "AsyncGraph":
        """A new graph, after `add`, `remove`, `add_nodes` and `remove_nodes`. It takes a `name`."""
        path = f"/v1/graphs/{self.id}/edits"
        info = await self._session.call(models.Graph, "POST", path, body=edits)
        return AsyncGraph(self._session, info, self._objects)

    async def nodes(self) -> list[str]:
        """The labels, in the order of the vectors."""
        return await self._session.labels(self.id)

    async def delete(self, *, cascade: bool = False) -> None:
        """With `cascade`, the graph's jobs go with it."""
        await self._session.send("DELETE", f"/v1/graphs/{self.id}", query={"cascade": cascade})

    async def _run(
        self,
        kind: str,
        /,
        *,
        timeout: float | None = None,
        allow_unconverged: bool = False,
        **options: Any,
    ) -> AsyncRanking:
        job = await self._submit(kind, options, self._session.first_wait if timeout is None else 0)
        return await job.wait(timeout=timeout, allow_unconverged=allow_unconverged)

    async def _submit(self, kind: str, options: dict[str, Any], wait: float) -> AsyncJob:
        fields = {
            name: value.id if isinstance(value, AsyncGraph | AsyncJob | AsyncRanking) else value
            for name, value in options.items()
        }
        body = {**fields, "kind": kind, "graph_id": self.id}
        info = await self._session.call(
            models.Job, "POST", "/v1/jobs", query={"wait": wait}, body=body
        )
        return AsyncJob(self._session, info, self._objects)
