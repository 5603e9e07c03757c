"""Compiles every kernel ahead of its first use: `python -m branchrank.precompile`."""

import io
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import polars as pl

from branchrank import engine, formats, read_graph
from branchrank.analysis.warming import warm_up
from branchrank.engine.kinds import KINDS
from branchrank.graph import Labels, build_graph
from branchrank.graph.layout.plan import SPLIT_WORK
from branchrank.graph.links import ROW_WORK


def _solve_samples(with_matrix: bool) -> None:
    """Jobs that read the matrix share few kernels with the others, so two processes can compile."""
    requests = [kind(**options) for kind in KINDS.values() for options in kind.trials]
    # A graph large enough to be shared between threads, and mixed well enough to be iterated.
    count, rng = SPLIT_WORK // ROW_WORK, np.random.default_rng(0)
    sources, targets = rng.integers(count, size=(2, 4 * count), dtype=np.uint32)
    for weights in (None, rng.random(len(sources))):
        for size in (count, 20):
            links = (sources % size, targets % size, weights)
            graph = build_graph(Labels(pl.Series(np.arange(size))), *links, duplicates="once")
            for request in requests:
                if bool(request.needs.matrix) == with_matrix:
                    engine.solve(graph, request)


def _rank_a_site() -> None:
    """A file of plain integers, and pages that share a menu, each have kernels of their own."""
    links = "".join(f"{page},{entry}\n" for page in range(5_000) for entry in range(10))
    site = read_graph(io.BytesIO(links.encode()))
    site.pagerank()
    site.pagerank(batch=[{"name": name} for name in "abc"])


if __name__ == "__main__":
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as beside:
        others = [beside.submit(formats.warm_up), beside.submit(_solve_samples, False)]
        _solve_samples(True)
        warm_up(queries=True)
        _rank_a_site()
        for other in others:
            other.result()
