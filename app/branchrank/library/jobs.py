"""One call from data to a ranking.

`data` is a `Graph`, or anything that `read_graph` takes. `options` are those of both steps.
"""

from typing import Any

from branchrank.engine.model import requests
from branchrank.library.graphs import READING_OPTIONS, Graph, Job, read_graph
from branchrank.library.ranking import Ranking


def pagerank(data: Any, /, **options: Any) -> Ranking:
    """PageRank, within `tolerance` (L1) of the exact scores.

    >>> pagerank([("a", "b"), ("b", "c")], damping=0.85).top(1)[0].node
    'c'
    """
    return _run(requests.PageRankRequest, data, options)


def diffuse(data: Any, /, **options: Any) -> Ranking:
    """The mass from `start` after `steps` or `time`, under `fixed` values, or in the long run."""
    return _run(requests.DiffusionRequest, data, options)


def stationary(data: Any, /, **options: Any) -> Ranking:
    """The long-run share of time that a Markov chain spends in each state."""
    return _run(requests.StationaryRequest, data, options)


def forest(data: Any, /, **options: Any) -> Ranking:
    """The two-phase model on many rows at once, with a vector for each."""
    return _run(requests.ForestRequest, data, options)


def simulate(data: Any, /, **options: Any) -> Ranking:
    """The branching forest itself, sampled."""
    return _run(requests.SimulationRequest, data, options)


def _run(model: type[requests.Request], data: Any, options: dict[str, Any]) -> Ranking:
    if isinstance(data, Graph):
        return Job.of(model, **options).run(data)
    reading = {name: options.pop(name) for name in READING_OPTIONS & options.keys()}
    return Job.of(model, **options).run(read_graph(data, **reading))
