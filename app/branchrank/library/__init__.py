"""Branchrank in the caller's own process: `formats`, `engine` and `analysis` behind a few names."""

from branchrank.library.graphs import Graph, read_graph
from branchrank.library.jobs import diffuse, forest, pagerank, simulate, stationary
from branchrank.library.ranking import Ranking, Unconverged

__all__ = [
    "Graph",
    "Ranking",
    "Unconverged",
    "diffuse",
    "forest",
    "pagerank",
    "read_graph",
    "simulate",
    "stationary",
]
