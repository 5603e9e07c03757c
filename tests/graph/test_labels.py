import numpy as np
import polars as pl
import pytest

from branchrank.graph import encode_labels
from branchrank.graph.labels import LabelColumns
from branchrank.graph.urls import hosts_of, site_origins


@pytest.mark.parametrize(
    "ordered",
    [
        [0, 2, 10],
        [-5, 3, 2**62],
        ["-3", "2", "10"],
        ["9", str(2**100)],
        ["+7", "007", "10", "7"],
        ["B", "a", "z", "é"],
    ],
)
def test_labels_are_in_numeric_order_if_all_are_plain_integers_and_else_by_bytes(ordered):
    column = [*reversed(ordered), *ordered]
    labels, (numbers,) = encode_labels(pl.Series(column))
    assert labels.text().to_list() == [str(label) for label in ordered]
    assert [ordered[number] for number in numbers] == column


def test_find_matches_text_exactly():
    labels, _ = encode_labels(pl.Series([7, 20]))
    assert labels.find(["20", "007", "7", "x", "99"]).tolist() == [1, -1, 0, -1, -1]


def test_pieces_of_integers_and_of_text_share_their_labels():
    columns = LabelColumns(2)
    columns.append(0, pl.Series([7, 10]))
    columns.append(0, pl.Series(["x", "7"]), np.array([1, 0, 1], dtype=np.uint32))
    columns.append(1, pl.Series([10]))
    labels, (first, second) = columns.encode()
    assert labels.text(first).to_list() == ["7", "10", "7", "x", "7"]
    assert labels.text(second).to_list() == ["10"]
    assert len(labels) == 3


def test_integers_with_no_gaps_are_found_as_others_are():
    labels, _ = encode_labels(pl.Series([-1, 0, 1, 2]))
    wanted = ["2", "-1", "3", "-2", "01", "x", str(-(2**63))]
    assert labels.find(wanted).tolist() == [3, 0, -1, -1, -1, -1, -1]


@pytest.mark.parametrize(
    "held", [["-7", "0", "7", "9"], ["7", "1" * 30], ["07", "7", "é", "𝔞", "￠"]]
)
def test_a_few_labels_are_found_as_many_are(held):
    labels, _ = encode_labels(pl.Series(held))
    asked = [*held, "", "-0", "+7", "007", "7.0", " 7", "7\n", "٧", "8", "9" * 60, "z"]
    expected = [labels.text().to_list().index(one) if one in held else -1 for one in asked]
    assert labels.find(asked).tolist() == expected
    assert labels.find(asked * 5).tolist() == expected * 5


def test_hosts_are_the_same_among_many_urls_as_alone():
    others = ["http://u@www.b.org/x", "https://www.a.org.uk/", "https://www.a.org", "/p", "a.org/"]
    many = pl.Series([*others, *(f"https://www.a.org/{page}" for page in range(2000))])
    assert hosts_of(many).to_list() == ["b.org", "a.org.uk", "a.org", None, None] + ["a.org"] * 2000
    assert site_origins(many) == ["https://www.a.org"]
