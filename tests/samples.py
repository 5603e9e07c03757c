"""One weighted graph in every form that the library and the client take, and its PageRank."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl

EDGES = [(0, 1, 0.1), (0, 2, 2.0), (1, 2, 1.0), (2, 0, 1 / 3), (2, 3, 7.0), (4, 0, 1.0)]
COLUMNS = ["source", "target", "weight"]
GRAPH = nx.DiGraph()
GRAPH.add_weighted_edges_from(EDGES)
MATRIX = nx.to_numpy_array(GRAPH, range(5))
# Labels that a careless round trip through CSV, a spreadsheet or pandas would change.
ODD_LABELS = ["007", "7", "NA", "=1+1", "'=1+1", "#top", 'a,"b"', "x\ny", "é", "1e3"]


def pagerank(graph=GRAPH, **options):
    return nx.pagerank(graph, tol=1e-15, max_iter=5000, **options)


FORMS = {
    "tuples": lambda: EDGES,
    "generator": lambda: (edge for edge in EDGES),
    "records": lambda: [dict(zip(COLUMNS, edge, strict=True)) for edge in EDGES],
    "binary file": lambda: io.BytesIO(
        pd.DataFrame(EDGES, columns=COLUMNS).to_csv(index=False).encode()
    ),
    "pandas": lambda: pd.DataFrame(EDGES, columns=COLUMNS),
    "pandas, unnamed": lambda: pd.DataFrame(EDGES),
    "pandas, float ids": lambda: pd.DataFrame(EDGES, columns=COLUMNS, dtype=float),
    "pandas matrix": lambda: pd.DataFrame(MATRIX),
    "pandas matrix, labelled": lambda: pd.DataFrame(MATRIX, list("01234"), list("01234")),
    "polars": lambda: pl.DataFrame(EDGES, COLUMNS, orient="row"),
    "numpy matrix": lambda: MATRIX,
    "numpy edges": lambda: np.array(EDGES),
    "scipy": lambda: nx.to_scipy_sparse_array(GRAPH, range(5)),
    "networkx": lambda: GRAPH,
}
