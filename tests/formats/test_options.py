"""Every option changes how a format is read, or is refused."""

import json
import random

import networkx as nx
import pytest

from branchrank.errors import InvalidInput
from branchrank.formats import ImportOptions
from tests.formats.reading import links, read, refusal
from tests.formats.test_properties import WRITERS, random_graph

# Values that no reader could heed without a change or a complaint.
CONTRARY = {
    "source": "nowhere",
    "target": "nowhere",
    "weight": "nowhere",
    "where": "nowhere:1",
    "header": False,
    "separator": "pipe",
    "encoding": "utf-32",
    "sheet": "nowhere",
    "role": "nowhere:nodes",
    "node_column": "nowhere",
    "numbered_from": 1,
    "orientation": "columns",
    "site": "nowhere.example",
    "position_weights": "footer:0.5",
    "format": "gdf",
}


@pytest.mark.parametrize("name", WRITERS)
def test_no_option_is_accepted_and_ignored(name):
    write, _, _ = WRITERS[name]
    data = write(
        random_graph(random.Random(1), None if name in ("array", "npz", "matrix-market") else ["a"])
    )
    plain = read(data, "upload")
    for option, value in CONTRARY.items():
        try:
            imported = read(data, "upload", **{option: value})
        except InvalidInput:
            continue
        is_same = links(imported) == links(plain) and imported.report.site == plain.report.site
        was_so = option == "header" and plain.report.header is False
        assert not is_same or was_so or imported.report.format != plain.report.format, option


@pytest.mark.parametrize("name", WRITERS)
def test_self_links_can_be_dropped_from_any_format(name):
    write, _, _ = WRITERS[name]
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(0, 0, 2.5), (0, 1, 1.5), (1, 2, 3.5), (2, 0, 1.5), (3, 3, 1.5)])
    if name in ("advertools", "screaming-frog", "matrix", "pajek"):
        graph = nx.relabel_nodes(graph, "n{}".format)
    imported = read(write(graph), "upload", keep_self_links=False)
    assert (imported.graph.node_count, imported.graph.edge_count) == (4, 3)
    assert read(write(graph), "upload", keep_self_links=True).graph.edge_count == 5


def test_a_crawl_option_counts_even_at_its_default():
    assert refusal('{"edges": [["a", "b"]]}', keep_assets=False).code == "unused_option"
    assert len(links(read("/a,/b\n/a,/c.png\n", keep_assets=False))) == 1


def test_the_options_of_a_format_1_import_were_not_chosen():
    stored = {
        "nofollow": "lose",
        "outbound": "lose",
        "fold_redirects": True,
        "fold_canonicals": True,
    }
    stored |= dict.fromkeys(["keep_assets", "keep_self_links", "keep_fragments"], False)
    assert ImportOptions.model_validate_json(json.dumps(stored)).given() == {}
