import numpy as np
import pytest

from branchrank.analysis.listing import Listing, Selection
from branchrank.errors import NotFound
from tests.graphs import graph_of

BOUND = 1e-7


def listing_of(labels, scores, bound=BOUND):
    return Listing(graph_of([], labels), np.asarray(scores, dtype=float), bound)


def plain_rows(listing):
    """The whole ranking by Python's own sort."""
    labels, scores = listing.graph.labels.text().to_list(), listing.scores.tolist()
    order = sorted(range(len(scores)), key=lambda node: (-scores[node], node))
    padded = [np.inf, *(scores[node] for node in order), -np.inf]
    return [
        (rank, labels[node], scores[node], min(above - scores[node], scores[node] - below) > BOUND)
        for rank, (node, above, below) in enumerate(zip(order, padded, padded[2:], strict=False), 1)
    ]


def as_tuples(rows):
    return [(row.rank, row.node, row.score, row.certain) for row in rows]


@pytest.mark.parametrize("count", [1, 2, 700, 70_000])
@pytest.mark.parametrize("distinct", [1, 40, 10**6])
def test_every_view_agrees_with_a_plain_sort(count, distinct):
    rng = np.random.default_rng(count + distinct)
    scores = (rng.integers(distinct, size=count) - distinct // 3) / distinct
    listing = listing_of([f"/p/{number}" for number in range(count)], scores)
    expected = plain_rows(listing)

    for wanted in (1, 10, 1500):
        assert as_tuples(listing.top(wanted)) == expected[:wanted]
    for offset in (0, 990, 995, count - 3 if count > 3 else 0, count + 5):
        for order, rows in (("desc", expected), ("asc", expected[::-1])):
            page = listing.page(offset, 10, Selection(order=order))
            assert (as_tuples(page.rows), page.total) == (rows[offset : offset + 10], count)
            matching = [row for row in rows if row[1].startswith("/p/1")]
            page = listing.page(offset, 10, Selection(prefix="/p/1", order=order))
            assert as_tuples(page.rows) == matching[offset : offset + 10]
            assert page.total == len(matching)
    table = listing.table()[:, :3]
    assert table.rows() == [(node, score, rank) for rank, node, score, _ in expected]


@pytest.mark.parametrize(
    "labels",
    [
        [str(number) for number in range(-130, 1300, 3)] + ["0"],
        ["1", "12", str(10**30), str(-(10**25))],
        ["a", "ab", "aé", "a\U0010ffff", "a\U0010ffffz", "b", "é", "1", "012"],
    ],
)
def test_a_prefix_matches_as_text_does(labels):
    listing = listing_of(labels, np.ones(len(labels)))
    for prefix in ("1", "12", "-", "-1", "0", "-0", "01", "a", "a\U0010ffff", "é", "z", "9" * 5000):
        found = [row.node for row in listing.page(0, 10_000, Selection(prefix=prefix)).rows]
        assert sorted(found) == sorted(label for label in labels if label.startswith(prefix))


def test_look_up_keeps_the_rank_in_the_whole_and_names_what_is_missing():
    listing = listing_of(["a", "b", "c"], [0.2, 0.5, 0.3])
    page = listing.page(selection=Selection(node=["a", "c", "a"]))
    assert as_tuples(page.rows) == [(2, "c", 0.3, True), (3, "a", 0.2, True)]
    assert listing.page(selection=Selection(node=["a", "c"], prefix="a")).total == 1
    with pytest.raises(NotFound, match="'z'"):
        listing.page(selection=Selection(node=["a", "z"]))


def test_no_place_is_certain_without_a_bound():
    assert [row.certain for row in listing_of(["a", "b"], [0.9, 0.1], None).top(2)] == [False] * 2


def test_contains_finds_plain_text_in_any_case():
    listing = listing_of(["/a.b", "/axb", "/shop/Über-uns"], [0.5, 0.3, 0.2])
    found = [listing.page(selection=Selection(contains=text)).rows for text in ("A.B", "üBER", "(")]
    assert [[row.node for row in rows] for rows in found] == [["/a.b"], ["/shop/Über-uns"], []]
