"""Loads the kernels that most work needs before someone waits for them, compiling if need be."""

import numpy as np
import polars as pl

from branchrank import engine
from branchrank.analysis.related import related
from branchrank.analysis.what_if import Edits, edited
from branchrank.engine.kinds.pagerank import PageRankRequest
from branchrank.engine.query import QueryRequest
from branchrank.graph import Labels, build_graph


def warm_up(queries: bool, weightings: tuple[bool, ...] = (False, True)) -> None:
    sources, targets = np.array([[0, 1, 1], [1, 0, 2]], dtype=np.uint32)
    for is_weighted in weightings:
        weights = np.array([1.0, 2.0, 3.0]) if is_weighted else None
        graph = build_graph(Labels(pl.Series([0, 1, 2])), sources, targets, weights)
        engine.solve(graph, PageRankRequest())
        if queries:
            related(edited(graph, Edits(add=[(2, 3)], remove=[(1, 0)])), QueryRequest(seeds=["0"]))
