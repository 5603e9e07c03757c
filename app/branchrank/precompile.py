"""Compiles every kernel ahead of its first use: `python -m branchrank.precompile`."""

import io
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from branchrank import formats, read_graph
from branchrank.analysis.warming import warm_up_analysis
from branchrank.engine.precompile import CHAINS, RANKINGS, precompile


def _rank_a_site() -> None:
    """A file of plain integers, and pages that share a menu, each have kernels of their own."""
    links = "".join(f"{page},{entry}\n" for page in range(5_000) for entry in range(10))
    site = read_graph(io.BytesIO(links.encode()))
    site.pagerank()
    site.pagerank(batch=[{"name": name} for name in "abc"])


if __name__ == "__main__":
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as beside:
        others = [beside.submit(formats.warm_up), beside.submit(precompile, *CHAINS)]
        precompile(*RANKINGS)
        warm_up_analysis()
        _rank_a_site()
        for other in others:
            other.result()
