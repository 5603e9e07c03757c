"""Files as their makers saved them, against counts from other readers."""

import csv

import numpy as np
import pytest

from branchrank.errors import InvalidInput
from branchrank.formats import ImportOptions, InputFile, read_files
from tests.formats.reading import labels, links
from tests.needs import shared_path


def sample(name, **options):
    file = InputFile(shared_path(f"formats/{name}"), "upload")
    return read_files([file], ImportOptions(**options))


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "directed"),
    [
        ("snap-p2p-Gnutella08.txt", 6301, 20777, True),
        ("out.foodweb-baydry", 128, 2137, True),
        ("mm-karate.mtx", 34, 78, False),
        ("mm-ldbc-directed-example.mtx", 10, 17, True),
        ("mm-full.mtx", 3, 9, True),
        ("mm-GD01_b.mtx", 18, 37, True),
        ("karate.gml", 34, 78, False),
        ("airlines.graphml", 235, 1297, False),
        ("java.net", 1538, 8032, True),
        ("LesMiserables.gexf", 77, 254, False),
        ("networkx-node-link-links.json", 21, 27, False),
        ("networkx-node-link-edges.json", 77, 254, False),
        ("transition-supermarket.csv", 6, 24, True),
    ],
)
def test_counts(name, nodes, edges, directed):
    graph = sample(name).graph
    assert (graph.node_count, graph.edge_count, graph.directed) == (nodes, edges, directed)


def test_negative_entries_are_refused():
    with pytest.raises(InvalidInput, match=r"line 15 has the weight '-0\.2788416'"):
        sample("mm-west0067.mtx")


def test_the_supermarket_chain_is_matched_by_label():
    imported = sample("transition-supermarket.csv")
    states = [state for state in labels(imported) if state != "checkout"]
    moves = np.array([[links(imported).get((a, b), 0) for b in states] for a in states])
    visits = np.linalg.inv(np.eye(5) - moves)[states.index("entrance")]
    assert visits == pytest.approx([2.387, 1.306, 1, 1.707, 0.843], abs=1e-3)
    assert visits.sum() == pytest.approx(7.244, abs=1e-3)


def test_the_clickstream_needs_its_columns():
    with pytest.raises(InvalidInput, match=r"weight='4', where=\['3:link'\]") as caught:
        sample("wikipedia-clickstream.tsv")
    assert caught.value.extensions["preview"][0][:2] == ["other-empty", "Main_Page"]
    graph = sample("wikipedia-clickstream.tsv", weight="4", where="3:link").graph
    assert (graph.node_count, graph.edge_count) == (942, 553)


def test_screaming_frog_gives_the_hyperlinks_between_the_sites_pages():
    name = "screamingfrog-new-all_inlinks.csv"
    with shared_path(f"formats/{name}").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    followed = [row for row in rows if (row["Type"], row["Follow"]) == ("Hyperlink", "true")]
    pairs = {(row["Source"], row["Destination"]) for row in followed}
    imported = sample(name)
    (site,) = imported.report.site
    assert set(links(imported)) == {(a, b) for a, b in pairs if a != b and site in b}
    assert imported.report.rows == len(rows) + 1
    everything = sample(name, outbound="keep", keep_self_links=True).graph
    assert (everything.node_count, everything.edge_count) == (52, 1095)
