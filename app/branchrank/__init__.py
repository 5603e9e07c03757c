"""PageRank, diffusion and Markov chains on web graphs, with a proven error bound.

    import branchrank
    branchrank.pagerank("links.csv").top(10)

The library loads at its first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from branchrank.errors import BranchrankError, Conflict, InvalidInput, NotFound, TooLarge

if TYPE_CHECKING:
    from branchrank.library import (
        Graph,
        Ranking,
        Unconverged,
        diffuse,
        forest,
        pagerank,
        read_graph,
        simulate,
        stationary,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("branchrank.library"), name)

    def __dir__():
        return __all__


__all__ = [
    "BranchrankError",
    "Conflict",
    "Graph",
    "InvalidInput",
    "NotFound",
    "Ranking",
    "TooLarge",
    "Unconverged",
    "diffuse",
    "forest",
    "pagerank",
    "read_graph",
    "simulate",
    "stationary",
]
