"""The job kinds: the engine's requests, with the ids of the stored things that they run on."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator

from branchrank.engine import Summary
from branchrank.engine.requests import (
    DiffusionRequest,
    ForestRequest,
    Model,
    PageRankRequest,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.graph.graph import Graph


class OnGraph(Model):
    graph_id: str
    """A graph's id, or a name, which means the newest ready graph of that name."""

    def resolved(self, id_of: Callable[[str], str]) -> Self:
        """This request with ids in place of graph names, whose meaning can change."""
        graphs = {field: name for field, name in self if field.endswith("graph_id")}
        ids = {field: id_of(name) for field, name in graphs.items() if name is not None}
        return self.model_copy(update=ids)

    def inputs(self, load_graph: Callable[[str], Graph]) -> dict[str, Any]:
        """Further keyword arguments for the engine."""
        return {}

    def proving_gap(self, summary: Summary, vector: str) -> float | None:
        """Two scores of `vector` that differ by more than this are in their true order."""
        return summary.error_bound


class PageRankJob(PageRankRequest, OnGraph):
    """PageRank, personalized or not."""


class DiffusionJob(DiffusionRequest, OnGraph):
    """Mass that spreads along the links, with no restart."""

    def proving_gap(self, summary: Summary, vector: str) -> float | None:
        # With fixed values the bound is on each node, so two can err towards each other.
        return summary.error_bound and summary.error_bound * (2 if self.fixed else 1)


class StationaryJob(StationaryRequest, OnGraph):
    """The long run of a Markov chain."""

    def proving_gap(self, summary: Summary, vector: str) -> float | None:
        is_visits = vector == "expected_visits"
        return summary.expected_steps_error_bound if is_visits else summary.error_bound


class ForestJob(ForestRequest, OnGraph):
    """The two-phase model on many rows at once."""

    mutation_graph_id: str | None = None
    """A graph with the same nodes, along which offspring move. By default, `graph_id`."""

    def inputs(self, load_graph: Callable[[str], Graph]) -> dict[str, Any]:
        return {"mutation": load_graph(self.mutation_graph_id)} if self.mutation_graph_id else {}


class SimulationJob(SimulationRequest, OnGraph):
    """The branching forest itself, sampled."""


def _pagerank_by_default(request: Any) -> Any:
    return {"kind": "pagerank", **request} if isinstance(request, dict) else request


JobRequest = Annotated[
    PageRankJob | DiffusionJob | StationaryJob | ForestJob | SimulationJob,
    Discriminator("kind"),
    BeforeValidator(_pagerank_by_default),
]
