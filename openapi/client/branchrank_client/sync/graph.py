# Written by `make client` from aio/graph.py. Edit that file.
"""A graph on the server."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from branchrank_client.generated import models
from branchrank_client.sync.job import Job
from branchrank_client.sync.ranking import Ranking
from branchrank_client.sync.session import Session


@dataclass
class Graph:
    """The options of each job kind are the fields of POST /v1/jobs, and those of `Job.wait`.
    A graph, a job or a ranking may stand where its id is asked for."""

    _session: Session = field(repr=False)
    info: models.Graph
    _objects: Mapping[str, Hashable] = field(default_factory=dict, repr=False)
    """By label, the nodes of the NetworkX graph that this came from."""

    @property
    def id(self) -> str:
        return self.info.id

    def pagerank(self, **options: Any) -> Ranking:
        return self._run("pagerank", **options)

    def diffuse(self, **options: Any) -> Ranking:
        return self._run("diffusion", **options)

    def stationary(self, **options: Any) -> Ranking:
        return self._run("stationary", **options)

    def forest(self, **options: Any) -> Ranking:
        return self._run("forest", **options)

    def simulate(self, **options: Any) -> Ranking:
        return self._run("simulation", **options)

    def submit(self, kind: str = "pagerank", **options: Any) -> Job:
        """Start a job, and do not wait for it."""
        return self._submit(kind, options, wait=0)

    def query(self, seeds: Any, **options: Any) -> models.QueryAnswer:
        """The nodes nearest to `seeds`, at once."""
        path, body = f"/v1/graphs/{self.id}/query", {"seeds": seeds, **options}
        return self._session.call(models.QueryAnswer, "POST", path, body=body)

    def edit(self, **edits: Any) -> "Graph":
        """A new graph, after `add`, `remove`, `add_nodes` and `remove_nodes`. It takes a `name`."""
        path = f"/v1/graphs/{self.id}/edits"
        info = self._session.call(models.Graph, "POST", path, body=edits)
        return Graph(self._session, info, self._objects)

    def nodes(self) -> list[str]:
        """The labels, in the order of the vectors."""
        return self._session.labels(self.id)

    def delete(self, *, cascade: bool = False) -> None:
        """With `cascade`, the graph's jobs go with it."""
        self._session.send("DELETE", f"/v1/graphs/{self.id}", query={"cascade": cascade})

    def _run(
        self,
        kind: str,
        /,
        *,
        timeout: float | None = None,
        allow_unconverged: bool = False,
        **options: Any,
    ) -> Ranking:
        job = self._submit(kind, options, self._session.first_wait if timeout is None else 0)
        return job.wait(timeout=timeout, allow_unconverged=allow_unconverged)

    def _submit(self, kind: str, options: dict[str, Any], wait: float) -> Job:
        fields = {
            name: value.id if isinstance(value, Graph | Job | Ranking) else value
            for name, value in options.items()
        }
        body = {**fields, "kind": kind, "graph_id": self.id}
        info = self._session.call(models.Job, "POST", "/v1/jobs", query={"wait": wait}, body=body)
        return Job(self._session, info, self._objects)
