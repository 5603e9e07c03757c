"""Compiles the kernels of every job kind ahead of their first use."""

import numpy as np
import polars as pl

from branchrank.engine.model.requests import (
    BatchItem,
    DiffusionRequest,
    PageRankRequest,
    Request,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.engine.solving import solve
from branchrank.graph import Labels, build_graph
from branchrank.graph.layout.plan import SPLIT_WORK
from branchrank.graph.links import ROW_WORK

# Two sets that share few kernels, and so can be compiled side by side.
RANKINGS = (
    PageRankRequest(reverse=True),
    PageRankRequest(batch=[BatchItem(name=name) for name in "abc"]),
    DiffusionRequest(time=1),
)
CHAINS = (StationaryRequest(), SimulationRequest(particles=1))


def precompile(*requests: Request) -> None:
    # A graph large enough to be shared between threads, and mixed well enough to be iterated.
    count = SPLIT_WORK // ROW_WORK
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(count, size=(2, 4 * count), dtype=np.uint32)
    for weights in (None, rng.random(len(sources))):
        for size in (count, 20):
            links = (sources % size, targets % size, weights)
            graph = build_graph(Labels(pl.Series(np.arange(size))), *links, duplicates="once")
            for request in requests:
                solve(graph, request)
