"""The job kinds: the engine's requests, with the ids of the stored things that they run on."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, TypeAdapter

from branchrank.analysis.result import Result
from branchrank.engine.model.requests import (
    STORED,
    DiffusionRequest,
    ForestRequest,
    Model,
    PageRankRequest,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.graph.graph import Graph

GraphOf = Callable[[str], Graph]
ResultOf = Callable[[str], Result | None]


class OnGraph(Model):
    graph_id: str
    """A graph's id, or a name, which means the newest ready graph of that name."""
    placement: Literal["auto", "memory", "disk", "cluster"] = "auto"
    """Where the links are held. `auto` takes the first of the other three that has room."""

    def resolved(self, id_of: Callable[[str], str]) -> Self:
        """This request with ids in place of graph names, whose meaning can change."""
        graphs = {field: name for field, name in self if field.endswith("graph_id")}
        ids = {field: id_of(name) for field, name in graphs.items() if name is not None}
        return self.model_copy(update=ids)

    def inputs(self, graph_of: GraphOf, result_of: ResultOf) -> dict[str, Any]:
        """Further keyword arguments for the engine."""
        return {}

    def matrix_direction(self) -> bool | None:
        """The `reverse` of the transition matrix that the job reads, if it reads one."""
        return False


class PageRankJob(PageRankRequest, OnGraph):
    """PageRank, personalized or not."""

    warm_start: str | None = None
    """The id of a finished job to start from, on any graph: its scores are matched by label."""

    def inputs(self, graph_of: GraphOf, result_of: ResultOf) -> dict[str, Any]:
        earlier = result_of(self.warm_start) if self.warm_start is not None else None
        return {"warm_start": earlier.warm_start} if earlier else {}

    def matrix_direction(self) -> bool | None:
        return self.reverse


class DiffusionJob(DiffusionRequest, OnGraph):
    """Mass that spreads along the links, with no restart."""

    def matrix_direction(self) -> bool | None:
        settles = self.steps is None and self.time is None
        return None if self.fixed or (settles and self.schedule.type == "adaptive") else False


class StationaryJob(StationaryRequest, OnGraph):
    """The long run of a Markov chain."""

    def matrix_direction(self) -> bool | None:
        return None if self.schedule.type == "adaptive" else False


class ForestJob(ForestRequest, OnGraph):
    """The two-phase model on many rows at once."""

    mutation_graph_id: str | None = None
    """A graph with the same nodes, along which offspring move. By default, `graph_id`."""

    def inputs(self, graph_of: GraphOf, result_of: ResultOf) -> dict[str, Any]:
        return {"mutation": graph_of(self.mutation_graph_id)} if self.mutation_graph_id else {}


class SimulationJob(SimulationRequest, OnGraph):
    """The branching forest itself, sampled."""

    def matrix_direction(self) -> bool | None:
        return None


def _pagerank_by_default(request: Any) -> Any:
    return {"kind": "pagerank", **request} if isinstance(request, dict) else request


JobRequest = Annotated[
    PageRankJob | DiffusionJob | StationaryJob | ForestJob | SimulationJob,
    Discriminator("kind"),
    BeforeValidator(_pagerank_by_default),
]
JOB_REQUEST: TypeAdapter[JobRequest] = TypeAdapter(JobRequest)


def stored_request(record: bytes) -> JobRequest:
    return JOB_REQUEST.validate_json(record, context=STORED)
