"""Files as pandas, R, NumPy, NetworkX, Spark and database shells write them."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.formats.reading import links, read, refusal, skipped

EDGES = [(0, 1, 0.5), (1, 2, 1.5), (2, 0, 2.0), (2, 3, 4.0), (3, 4, 1.0), (4, 0, 3.0), (1, 4, 2.5)]
NAMES = ["ann", "bob", "cat", "dan", "eve"]
USUAL = ["source", "target", "weight"]


@pytest.fixture(params=[(range(5), 2), (range(5), 3), (NAMES, 2), (NAMES, 3)])
def rows(request):
    labels, width = request.param
    return [(labels[source], labels[target], weight)[:width] for source, target, weight in EDGES]


def frame(rows, names=USUAL):
    return pd.DataFrame(rows, columns=names[: len(rows[0])])


def expected(rows):
    return {(str(source), str(target)): (*rest, 1)[0] for source, target, *rest in rows}


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [["V1", "V2", "V3"], ["_c0", "_c1", "_c2"], USUAL])
def test_columns_that_only_count_off(rows, names, index):
    assert links(read(frame(rows, names).to_csv(index=index))) == expected(rows)


def test_a_frame_whose_columns_were_never_named_is_no_matrix(rows):
    assert links(read(pd.DataFrame(rows).to_csv())) == expected(rows)


def test_row_numbers_may_repeat_or_have_gaps(rows):
    table = frame(rows)
    assert links(read(table.set_axis([0, 1, 2, 3, 0, 1, 2]).to_csv())) == expected(rows)
    filtered = table.set_axis([2, 3, 5, 8, 9, 14, 11])
    assert links(read(filtered.to_csv(sep=" ", index_label=False))) == expected(rows)


def test_row_numbers_without_a_header_are_asked_about(rows):
    assert refusal(frame(rows).to_csv(header=False)).code == "columns_needed"


def test_json_by_columns(rows):
    assert links(read(frame(rows).to_json())) == expected(rows)
    assert links(read(json.dumps(frame(rows).to_dict("list")))) == expected(rows)


@pytest.mark.parametrize("spelling", ["%.18e", "%.1f", "%f"])
def test_ids_that_numpy_saved_as_floats(spelling):
    saved = io.StringIO()
    np.savetxt(saved, EDGES, fmt=spelling)
    assert links(read(saved.getvalue())) == expected(EDGES)


def test_powers_of_ten_from_r_are_ids_and_versions_are_not():
    assert set(links(read("from,to\n1e+05,7\n7,100000\n"))) == {("100000", "7"), ("7", "100000")}
    assert set(links(read("from,to\n1.0,1.1\n1.1,2.0\n"))) == {("1.0", "1.1"), ("1.1", "2.0")}


def test_ids_that_a_spreadsheet_rounded_are_refused():
    assert refusal("from;to\n1;2\n2;1,23457E+11\n").extensions["line"] == 3


@pytest.mark.parametrize("text", ["from,to\n----,--\na,b\n", "|from|to|\n|---|---|\n|a|b|\n"])
def test_a_ruler_is_part_of_the_header(text):
    imported = read(text)
    assert (links(imported), skipped(imported)) == ({("a", "b"): 1}, {"header": (2, [1, 2])})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("part-00000", "(1, 2)\n(2, 3)\n"),
        ("graph.lgl", "# a\nb 0.5\n# b\nc 2\n"),
        ("graph.txt", "\n".join(nx.generate_multiline_adjlist(nx.cycle_graph(3, nx.DiGraph)))),
        ("graph.json", json.dumps(nx.adjacency_data(nx.path_graph(3)))),
    ],
)
def test_a_layout_that_is_not_read_is_refused(name, text):
    assert name in refusal(text, name).detail


def test_what_spark_leaves_beside_its_shards_is_passed_over():
    marks = {"_SUCCESS": "", "_committed_1": '{"added": []}', ".part-0.crc": b"crc\0\0\2"}
    assert set(links(read(marks | {"part-0": "a,b\n", "part-1": "b,c\n"}))) == {
        ("a", "b"),
        ("b", "c"),
    }
