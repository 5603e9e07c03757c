"""A graph in memory, and the jobs that run on it."""

import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from branchrank import engine
from branchrank import graph as core
from branchrank.advice import as_keywords
from branchrank.analysis.related import Related, related
from branchrank.analysis.result import Result
from branchrank.analysis.what_if import Edits, edited
from branchrank.engine.model.requests import (
    DiffusionRequest,
    ForestRequest,
    PageRankRequest,
    Request,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.engine.query import QueryRequest
from branchrank.errors import InvalidInput
from branchrank.formats import ImportOptions, ImportReport, Limits
from branchrank.formats.cells import as_text
from branchrank.library.inputs import parse, read, saved_scores
from branchrank.library.ranking import Ranking, Unconverged

READING_OPTIONS = {"nodes", "limits", "progress", *ImportOptions.model_fields}


def read_graph(
    data: Any,
    /,
    *,
    nodes: Any = None,
    limits: Mapping[str, int] = {},
    progress: Callable[[float], None] | None = None,
    **options: Any,
) -> "Graph":
    """Read a graph once, to run many jobs on it.

    `data` is a path, a list of paths (shards), an open file, a list of edges, a pandas or polars
    frame, a NumPy or SciPy matrix, or a NetworkX graph. `nodes` is a file of nodes, or shards.
    `options` are those of `formats.ImportOptions`, and `limits` those of `formats.Limits`.
    `progress` is told what fraction of the files has been read.
    """
    imported = read(data, nodes, parse(ImportOptions, options), parse(Limits, limits), progress)
    objects = {as_text(node): node for node in data} if hasattr(data, "is_directed") else {}
    return Graph(imported.graph, imported.report.worded(as_keywords), objects)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Each job takes the fields of its model in `engine.requests`, and these:

    `allow_unconverged` returns a ranking that missed its tolerance, instead of raising.
    `observe` is called with each row of the trace, and may raise to stop the job.
    """

    _core: core.Graph
    report: ImportReport | None
    """How the input was read. None for an edited graph."""
    _objects: Mapping[str, Hashable] = field(default_factory=dict)
    """By label, the nodes of the NetworkX graph that this came from."""

    def __repr__(self) -> str:
        return f"<Graph of {self.node_count:,} nodes and {self.edge_count:,} links>"

    @property
    def node_count(self) -> int:
        return self._core.node_count

    @property
    def edge_count(self) -> int:
        """Distinct links, an undirected one once."""
        return self._core.edge_count

    @property
    def directed(self) -> bool:
        return self._core.directed

    @property
    def weighted(self) -> bool:
        return self._core.weights is not None

    def nodes(self) -> list[str]:
        """The labels, in the order of the vectors."""
        return self._core.labels.text().to_list()

    def pagerank(self, **options: Any) -> Ranking:
        """`warm_start` may be an earlier ranking or its saved file. Scores are matched by label."""
        return Job.of(PageRankRequest, **options).run(self)

    def diffuse(self, **options: Any) -> Ranking:
        return Job.of(DiffusionRequest, **options).run(self)

    def stationary(self, **options: Any) -> Ranking:
        return Job.of(StationaryRequest, **options).run(self)

    def forest(self, **options: Any) -> Ranking:
        """`mutation` may be a graph with the same nodes, along which offspring move."""
        return Job.of(ForestRequest, **options).run(self)

    def simulate(self, **options: Any) -> Ranking:
        return Job.of(SimulationRequest, **options).run(self)

    def query(self, seeds: Any, **options: Any) -> Related:
        """The nodes nearest to `seeds`, at once. See `engine.query.QueryRequest`."""
        return related(self._core, parse(QueryRequest, {"seeds": seeds, **options}))

    def edit(self, **edits: Any) -> "Graph":
        """A new graph, after `add`, `remove`, `add_nodes` and `remove_nodes`."""
        return Graph(edited(self._core, parse(Edits, edits)), None, self._objects)


@dataclass(frozen=True)
class Job:
    """A job's options, checked before any graph is read."""

    request: Request
    inputs: dict[str, Any]
    observe: engine.Observer | None
    allow_unconverged: bool

    @classmethod
    def of(
        cls,
        model: type[Request],
        /,
        *,
        observe: engine.Observer | None = None,
        allow_unconverged: bool = False,
        **options: Any,
    ) -> "Job":
        inputs: dict[str, Any] = {}
        if model is PageRankRequest and isinstance(options.get("warm_start"), str | os.PathLike):
            inputs["warm_start"] = saved_scores(Path(options.pop("warm_start")))
        if model is PageRankRequest and (earlier := _take(options, "warm_start", Ranking)):
            inputs["warm_start"] = earlier._result.warm_start
        if model is ForestRequest and (mutation := _take(options, "mutation", Graph)):
            inputs["mutation"] = mutation._core
        return cls(parse(model, options), inputs, observe, allow_unconverged)

    def run(self, graph: Graph) -> Ranking:
        solution = engine.solve(graph._core, self.request, self.observe, **self.inputs)
        result = Result.of(graph._core, self.request, solution)
        ranking = Ranking(graph, solution.names[0], solution.trace, result, graph._objects)
        if not (solution.converged or self.allow_unconverged):
            raise Unconverged(ranking)
        return ranking


def _take(options: dict[str, Any], name: str, kind: type) -> Any:
    value = options.pop(name, None)
    if not isinstance(value, kind | None):
        raise InvalidInput.about(
            name, "invalid_request", f"should be a branchrank.{kind.__name__}."
        )
    return value
