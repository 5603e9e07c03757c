"""Random graphs written by other libraries and read back; and the same files, damaged."""

import csv
import gzip
import io
import json
import random
from functools import partial

import networkx as nx
import numpy as np
import polars as pl
import pytest
import scipy.io
from scipy import sparse

from branchrank.errors import InvalidInput, TooLarge
from branchrank.formats import Limits
from tests.formats.reading import links, read, workbook

PIECES = [
    "a",
    "B",
    "7",
    "0",
    "é",
    "東",
    " ",
    ",",
    ";",
    "'",
    "&",
    "<",
    "#",
    "%",
    "/",
    "\\",
    '"',
    "\t",
]
HEADER = ["source", "target", "weight"]


def random_graph(rng, alphabet, kind=nx.DiGraph):
    count = rng.randint(4, 12)
    names = [f"n{''.join(rng.choices(alphabet, k=3))}{n}" if alphabet else n for n in range(count)]
    graph = kind()
    graph.add_nodes_from(names)
    for source in names:
        for target in rng.sample(names, rng.randint(2, 3)):
            graph.add_edge(source, target, weight=rng.choice([1.0, 40.0, 10 ** rng.uniform(-9, 9)]))
    return graph


def rows(graph):
    return [list(edge) for edge in graph.edges(data="weight")]


def delimited(graph, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([HEADER, *rows(graph)])
    return text.getvalue().encode()


def written(write, convert=lambda graph: graph):
    def writer(graph):
        data = io.BytesIO()
        write(convert(graph), data)
        return data.getvalue()

    return writer


def frame(graph):
    return pl.DataFrame(rows(graph), schema=HEADER, orient="row")


def labelled_matrix(graph):
    table = nx.to_pandas_adjacency(graph)
    return table[table.columns[::-1]].to_csv().encode()


def screaming_frog(graph):
    table = frame(graph).select(
        Type=pl.lit("Hyperlink"), Source="source", Destination="target", Follow=True, Size="weight"
    )
    return table.write_csv(quote_style="always").encode()


def advertools(graph):
    pages = ({"url": node, "links_url": "@@".join(graph[node])} for node in graph)
    return "\n".join(map(json.dumps, pages)).encode()


def konect(graph):
    kind = b"asym" if graph.is_directed() else b"sym"
    return b"%% %s posweighted\n" % kind + written(nx.write_weighted_edgelist)(graph)


def matrix_market(graph):
    data = io.BytesIO()
    scipy.io.mmwrite(data, nx.to_scipy_sparse_array(graph), symmetry="general")
    return data.getvalue()


WORDS, PRINTABLE = ["a", "B", "é", "7"], PIECES[:-3]
# Each format's writer, what its labels may be made of, and whether it can say "undirected".
WRITERS = {
    "csv": (partial(delimited, separator=","), [*PIECES, "\n"], False),
    "semicolons": (partial(delimited, separator=";"), [*PIECES, "\n"], False),
    "tsv.gz": (lambda graph: gzip.compress(delimited(graph, "\t")), PIECES, False),
    "spaces": (written(nx.write_weighted_edgelist), WORDS, False),
    "numbers": (written(nx.write_weighted_edgelist), None, False),
    "edgelist": (written(nx.write_edgelist), WORDS, False),
    "xlsx": (lambda graph: workbook(Links=[HEADER, *rows(graph)]), [*PIECES, "\n"], False),
    "parquet": (written(pl.DataFrame.write_parquet, frame), PIECES, False),
    "jsonl": (written(pl.DataFrame.write_ndjson, frame), PIECES, False),
    "matrix": (labelled_matrix, PIECES, False),
    "array": (written(lambda a, file: np.savetxt(file, a), nx.to_numpy_array), None, False),
    "npz": (
        written(lambda a, file: sparse.save_npz(file, a), nx.to_scipy_sparse_array),
        None,
        False,
    ),
    "matrix-market": (matrix_market, None, False),
    "konect": (konect, None, True),
    "graphml": (written(nx.write_graphml), PIECES, True),
    "gexf": (written(nx.write_gexf), PIECES, True),
    "gml": (written(nx.write_gml), PIECES, True),
    "pajek": (written(nx.write_pajek), PRINTABLE, True),
    "node-link": (lambda graph: json.dumps(nx.node_link_data(graph)).encode(), PIECES, True),
    "screaming-frog": (screaming_frog, WORDS, False),
    "advertools": (advertools, WORDS, False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_random_graphs_come_back(name):
    write, alphabet, says_direction = WRITERS[name]
    rng = random.Random(name)
    for _ in range(12):
        kind = rng.choice([nx.DiGraph, nx.Graph]) if says_direction else nx.DiGraph
        graph = random_graph(rng, alphabet, kind)
        imported = read(write(graph), "upload")
        if name == "matrix-market":
            graph = nx.relabel_nodes(graph, lambda node: node + 1)
        expected = {(str(a), str(b)): weight for a, b, weight in rows(graph.to_directed())}
        if name in ("screaming-frog", "advertools"):
            expected = {(a, b): 1 for a, b in expected if a != b}
        assert imported.graph.directed == graph.is_directed()
        assert links(imported) == pytest.approx(expected, rel=1e-15, abs=0)


NOISE = [*(bytes([byte]) for byte in b'\n\r\t ,;"#%[]{}<>-.09e\0\xff'), b"@@", b"null", b"9" * 30]
SMALL = Limits(nodes=10_000, matrix_cells=100_000)


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(data), rng.choice([60, 10**6])) + 1)
        length = rng.choice([0, 1, 1, 5, 40, 10**6])
        elsewhere = rng.randrange(len(data) + 1)
        data[at : at + length] = rng.choice(
            [b"", rng.choice(NOISE), data[elsewhere : elsewhere + 20]]
        )
    return bytes(data)


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_graph_or_one_of_our_errors(name):
    write, alphabet, _ = WRITERS[name]
    rng = random.Random(name)
    data, refused = write(random_graph(rng, alphabet)), 0
    for _ in range(40):
        try:
            answer = read(damaged(rng, data), limits=SMALL).report.model_dump()
        except (InvalidInput, TooLarge) as error:
            answer, refused = [error.detail, error.extensions], refused + 1
        json.dumps(answer, ensure_ascii=False, allow_nan=False).encode()
    assert refused
