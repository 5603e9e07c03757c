import json

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from branchrank.errors import InvalidInput
from branchrank.formats import GraphDocument, ImportOptions, read_document, read_object
from tests.formats.reading import labels, links, unweighted


def document(**fields):
    return read_document(GraphDocument(**fields))


def test_edges_may_mix_integers_text_and_weights():
    imported = document(edges=[["a", 1], [1, "007", 2.5], ["a", "1"], ["x", "y", 0]], nodes=[9])
    assert links(imported) == {("a", "1"): 2, ("1", "007"): 2.5}
    assert labels(imported) == ["007", "1", "9", "a", "x", "y"]
    assert (imported.report.rows, imported.report.used, imported.report.repeats) == (4, 3, 1)


def test_one_node_is_a_graph_and_none_is_not():
    assert labels(document(nodes=["a"])) == ["a"]
    with pytest.raises(InvalidInput, match="no nodes"):
        document(edges=[])


@pytest.mark.parametrize(
    "edge",
    [
        *(
            ["a", "b", weight]
            for weight in (-1, float("nan"), float("inf"), 10**400, None, "x", True)
        ),
        *(["a", label] for label in ("", None, True, 1.5, ["b"])),
        ["a"],
        ["a", "b", 1, 1],
        "ab",
        {"source": "a", "target": "b"},
    ],
    ids=lambda edge: repr(edge)[:30],
)
def test_a_bad_edge_is_refused_naming_its_row(edge):
    with pytest.raises(InvalidInput, match="edges, row 2 "):
        document(edges=[["a", "b"], edge])


def test_a_matrix_with_its_labels_and_orientation():
    matrix = [[0.9, 0.5], [0.1, 0.5]]
    assert links(document(matrix=matrix, nodes=["y", "x"], orientation="columns"))["y", "x"] == 0.1
    assert links(document(matrix=matrix, orientation="rows"))["0", "1"] == 0.5


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"matrix": [[0.9, 0.5], [0.1, 0.5]]}, "orientation='columns'"),
        ({"matrix": [[0, 1], [1]]}, "matrix, row 2"),
        ({"matrix": [[0, 1], [-1, 0]]}, "matrix, row 2"),
        ({"matrix": [[0, 1], [1, 0]], "nodes": ["a", "a"]}, "2 different labels"),
        ({"matrix": [[1]], "edges": []}, "not both"),
        ({"edges": [["a", "\ud800"]]}, "not valid Unicode"),
    ],
)
def test_a_bad_document_is_refused(fields, message):
    with pytest.raises(InvalidInput, match=message):
        document(**fields)


def test_the_schema_has_no_tuples_which_client_generators_reject():
    assert "prefixItems" not in json.dumps(GraphDocument.model_json_schema())


EDGES = [(0, 1, 2.5), (1, 2, 1.0), (2, 0, 4.0), (2, 2, 1.0)]
MATRIX = np.array([[0, 2.5, 0], [0, 0, 1], [4, 0, 1]])
NAMES = ["0", "1", "2"]


@pytest.mark.parametrize(
    "data",
    [
        EDGES,
        iter(EDGES),
        [dict(zip(["src", "dst", "weight"], edge, strict=True)) for edge in EDGES],
        np.array(EDGES),
        pl.DataFrame(EDGES, schema=["from", "to", "weight"], orient="row"),
        pl.DataFrame(EDGES, orient="row").lazy(),
        pd.DataFrame(EDGES),
        pd.DataFrame(EDGES, columns=["source", "target", "count"]).astype({"source": "str"}),
        pd.DataFrame(MATRIX, index=NAMES, columns=NAMES)[NAMES[::-1]],
        MATRIX,
        sparse.csc_array(MATRIX),
        nx.DiGraph(MATRIX),
    ],
    ids=lambda data: type(data).__name__,
)
def test_objects_in_memory(data):
    assert links(read_object(data)) == {(str(a), str(b)): weight for a, b, weight in EDGES}


def test_a_networkx_graph_keeps_its_direction_and_lone_nodes():
    graph = nx.MultiGraph([("a", "b"), ("a", "b")])
    graph.add_node((0, 1))
    imported = read_object(graph)
    assert (imported.graph.directed, labels(imported)) == (False, ["(0, 1)", "a", "b"])
    assert links(read_object(graph, ImportOptions(duplicates="once"))) == unweighted("a b", "b a")


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}),
        pd.DataFrame({"source": [1, 2], "target": [2, np.nan]}),
        nx.DiGraph([(1, "1")]),
        np.ones((2, 5)),
        "links.csv",
        42,
    ],
    ids=lambda data: type(data).__name__,
)
def test_objects_that_are_no_graph_are_refused(data):
    with pytest.raises(InvalidInput):
        read_object(data)
