import gzip
import json

import pytest

from tests.formats.reading import labels, links, read, refusal, unweighted

SNAP = "# {} graph (each unordered pair of nodes is saved once)\n# FromNodeId\tToNodeId\n0\t50\n"


def test_snap_comments_say_whether_links_are_directed():
    imported = read(SNAP.format("Directed"))
    assert (imported.report.format, links(imported)) == ("snap", unweighted("0 50"))
    assert not read(SNAP.format("Undirected")).graph.directed
    assert read(SNAP.format("Undirected"), directed=True).graph.directed


def test_konect_has_weights_times_and_two_id_spaces():
    timed = read("% asym positive\n% 2 3 3\n1 2\t3 1217567877\n2 3\t1\n")
    assert (timed.report.format, links(timed)) == ("konect", {("1", "2"): 3, ("2", "3"): 1})
    assert not read("% sym unweighted\n1 2\n").graph.directed
    assert links(read("% bip unweighted\n1 1\n")) == unweighted("left:1 right:1", "right:1 left:1")


def test_ldbc_takes_its_vertices_and_its_direction_from_the_files_beside_it():
    files = {"g.e": "1 2 0.5\n", "g.v": "1\n2\n9\n", "g.properties": "graph.g.directed = false\n"}
    imported = read(files)
    assert (imported.report.format, labels(imported)) == ("ldbc", ["1", "2", "9"])
    assert links(imported) == {("1", "2"): 0.5, ("2", "1"): 0.5}


HOSTS = "0\tcom.example\t3\n1\tcom.example.www\t1\n2\torg.wikipedia.en\t9\n3\tuk.co.bbc\t1\n"


def test_common_crawl_shows_hosts_the_right_way_round():
    shards = {f"part-{n}.gz": gzip.compress(text) for n, text in enumerate([b"0\t2\n", b"2\t1\n"])}
    expected = unweighted("example.com en.wikipedia.org", "en.wikipedia.org www.example.com")
    for imported in read(shards, nodes=HOSTS), read(shards | {"host-vertices.txt": HOSTS}):
        assert (imported.report.format, links(imported)) == ("common-crawl", expected)
        assert "bbc.co.uk" in labels(imported)
    error = refusal("0\t1\n1\t7\n2\t0\n", nodes=HOSTS)
    assert (error.code, error.extensions["line"]) == ("unknown_node", 2)


def test_an_index_of_ordinary_names_is_not_reversed():
    imported = read("0\t1\n", nodes="0\texample.com\n1\ten.wikipedia.org\n")
    assert links(imported) == unweighted("example.com en.wikipedia.org")


GRAPHML = """<?xml version="1.0"?>
<g:graphml xmlns:g="http://graphml.graphdrawing.org/xmlns/1.0rc">
<g:key id="w" for="edge" attr.name="Weight"><g:default>2</g:default></g:key>
<g:key id="n" for="node" attr.name="name"/>
<g:graph edgedefault="directed">
<g:node id="n0"><g:data key="n">a</g:data></g:node>
<g:node id="n1"><g:data key="n">b&amp;c</g:data></g:node>
<g:edge source="n0" target="n1"/>
<g:edge source="n0" target="n1"><g:data key="w">0.5</g:data></g:edge>
<g:edge source="n1" target="n1" directed="false"/>
</g:graph></g:graphml>"""
GEXF = """<gexf xmlns="http://www.gephi.org/gexf"><graph defaultedgetype="directed">
<attributes class="node"/><nodes><node id="0.0" label="a"/><node id="1.0" label="b&amp;c"/></nodes>
<edges><edge source="0.0" target="1.0" weight="1.5"/><edge source="0.0" target="1.0"/>
<edge source="1.0" target="1.0" weight="2"/></edges></graph></gexf>"""
GML = """Creator "someone [else]"
graph [ # a comment
  node [ id 0 label "a" graphics [ x 1 ] ] node [ id 1 label "b&amp;c" ]
  edge [ source 0 target 1 value 1.5 ] edge [ source 0 target 1 ]
  edge [ source 1 target 1 value 2 ]
  directed 1
]"""
PAJEK = """% a comment
*Network one
*Vertices 2
1 "a" 0.1 0.2
2 "b&c"
*Arcs
1 2 1.5 c Blue
*Arcslist
1 2
*Edges
2 2 2
*Edgeslist
"""
D3 = {
    "nodes": [{"name": "a"}, {"name": "b&c"}],
    "links": [{"source": 0, "target": 1, "value": 2.5}, {"source": 1, "target": 1, "value": 2}],
}
EDGES = [("a", "b&c", 2.5), ("b&c", "b&c", 2)]
RECORDS = [{"from": source, "to": target, "weight": weight} for source, target, weight in EDGES]
CYTOSCAPE = {"elements": {"nodes": [], "edges": [{"data": record} for record in RECORDS]}}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (GRAPHML, "graphml"),
        (GEXF, "gexf"),
        (GML, "gml"),
        (PAJEK, "pajek"),
        (json.dumps(D3, indent=1), "node-link"),
        (json.dumps(CYTOSCAPE), "node-link"),
        (json.dumps({"edges": EDGES}), "edges"),
        (json.dumps(EDGES), "edges"),
        (json.dumps(RECORDS), "edges"),
        (json.dumps({"matrix": [[0, 2.5], [0, 2]], "nodes": ["a", "b&c"]}), "matrix"),
    ],
    ids=lambda value: value[:12],
)
def test_graph_files_with_the_quirks_that_break_strict_readers(text, name):
    imported = read(text, "upload")
    assert imported.report.format == name
    assert links(imported) == {(source, target): weight for source, target, weight in EDGES}


def test_nodes_that_share_a_name_keep_their_ids():
    imported = read(GEXF.replace("b&amp;c", "a"))
    assert labels(imported) == ["0.0", "1.0"]
    assert imported.graph.attributes["label"].to_list() == ["a", "a"]


def test_the_weight_attribute_can_be_named_or_ignored():
    text = GML.replace("value", "calls")
    assert links(read(text))["b&c", "b&c"] == links(read(GML, weight="none"))["b&c", "b&c"] == 1
    assert links(read(text, weight="calls"))["b&c", "b&c"] == 2
    assert refusal(text, weight="cost").code == "unknown_column"


def test_a_pajek_matrix_and_vertices_without_lines():
    imported = read("*Vertices 3\n*Matrix\n0 2 0\n0 0 0\n0 0 0\n")
    assert (labels(imported), links(imported)) == (["1", "2", "3"], {("1", "2"): 2})


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (GRAPHML[:-30], "malformed_file", 10),
        (GRAPHML.replace("0.5", "-1"), "invalid_weight", 9),
        (GRAPHML.replace('source="n1"', 'source="n7"'), "unknown_node", 10),
        (GEXF.replace('source="1.0"', ""), "malformed_row", 4),
        (GML[:-2], "malformed_file", 2),
        (PAJEK.replace("2 2 2", "2 3 2"), "malformed_row", 11),
        (json.dumps(D3, indent=1)[:60], "malformed_file", 8),
        ('<!DOCTYPE g [\n<!ENTITY a "b">]>\n<graphml>&a;</graphml>', "malformed_file", 2),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_faulty_graph_file_is_refused_at_its_line(text, code, line):
    error = refusal(text)
    assert (error.code, error.extensions["line"]) == (code, line)


def test_gdf_has_quotes_defaults_and_a_direction_for_each_edge():
    text = (
        "Nodedef> name VARCHAR,label VARCHAR,color VARCHAR\n"
        "n1,'O'Brien, Pat','1,2,3'\nn2,\"Lee\",\n"
        "edgedef>node1,node2, weight DOUBLE default 2,directed BOOLEAN\n"
        "n1,n2,,true\nn2,n3,0.5,false\n"
    )
    expected = {("O'Brien, Pat", "Lee"): 2, ("Lee", "n3"): 0.5, ("n3", "Lee"): 0.5}
    assert links(read(text)) == expected
    assert refusal(text.replace("false", "maybe")).extensions["line"] == 6
    plain = read("nodedef>name,label\nx,same\ny,same\nedgedef>node1,node2\nx,y\n")
    assert (labels(plain), plain.graph.directed) == (["x", "y"], False)


def gexf(edges, graph=""):
    return f"<gexf><graph {graph}><edges>{edges}</edges></graph></gexf>"


@pytest.mark.parametrize(
    ("word", "directed"), [("dir", True), ("DIRECTED", True), ("sim", False), ("double", False)]
)
def test_gexf_directions_of_every_version(word, directed):
    assert read(gexf(f'<edge source="x" target="y" type="{word}"/>')).graph.directed == directed
    by_default = gexf('<edge source="x" target="y"/>', f'defaultedgetype="{word}"')
    assert read(by_default).graph.directed == directed
    assert "direction 'up'" in refusal(by_default.replace(word, "up")).cause


def test_each_time_slice_of_a_gexf_weight_is_a_repeat():
    slices = "".join(f'<attvalue for="w" value="{n}" start="{n}"/>' for n in (2, 5))
    text = gexf(
        f'<edge source="x" target="y" weight="99"><attvalues>{slices}</attvalues></edge>'
        '<edge source="x" target="z" weight="4"/>',
        'defaultedgetype="directed"',
    ).replace(
        "<edges>", '<attributes class="edge"><attribute id="w" title="Weight"/></attributes><edges>'
    )
    assert links(read(text)) == {("x", "y"): 7, ("x", "z"): 4}
    assert links(read(text, duplicates="once"))["x", "y"] == 5


def test_each_nested_graphml_graph_has_its_own_direction_and_data():
    text = """<graphml><key id="k" attr.name="name"/><graph edgedefault="undirected">
    <node id="n0"><graph edgedefault="directed"><data key="k">inner</data>
    <edge source="n1" target="n2"/></graph></node><node id="n1"/><node id="n2"/>
    <edge source="n0" target="n1"/></graph></graphml>"""
    assert links(read(text)) == unweighted("n1 n2", "n0 n1", "n1 n0")


def test_a_yed_label_is_the_text_around_its_settings():
    label = '<data key="d"><y:NodeLabel>{}<y:Model> <y:Smart/> </y:Model></y:NodeLabel></data>'
    nodes = "".join(f'<node id="n{at}">{label.format(name)}</node>' for at, name in enumerate("XY"))
    text = f'<graphml><graph>{nodes}<edge source="n0" target="n1"/></graph></graphml>'
    assert links(read(text)) == unweighted("X Y")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Šťastný", "ISO-8859-2"), ("Київ", "koi8-u"), ("€", "iso-8859-15")]
)
def test_xml_is_in_the_encoding_that_it_declares(name, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + gexf(
        f'<edge source="{name}" target="a"/>'
    )
    assert labels(read(text.encode(encoding))) == ["a", name]


def test_json_graphs_say_their_direction_in_their_own_ways():
    edges = [{"source": "a", "target": "b"}, {"source": "b", "target": "c"}]
    assert not read(json.dumps({"options": {"type": "undirected"}, "edges": edges})).graph.directed
    expected = unweighted("a b", "b a", "b c")
    assert (
        links(read(json.dumps({"edges": [edges[0] | {"undirected": True}, edges[1]]}))) == expected
    )
    graph = {
        "nodes": {key: {} for key in "abc"},
        "edges": [edges[0] | {"directed": False}, edges[1]],
    }
    assert links(read(json.dumps({"graphs": [graph]}))) == expected
    elements = [{"data": {"id": "z"}}, *({"data": edge} for edge in edges)]
    assert labels(read(json.dumps(elements))) == [*"abcz"]


def test_a_dynamic_konect_graph_is_as_its_last_events_leave_it():
    events = "4 5 -1 30\n5 4 +1 10\n5 6 +1 11\n5 6 -1 12\n5 6 +1 13\n"
    imported = read("% sym dynamic\n" + events)
    assert (links(imported), labels(imported)) == (unweighted("5 6", "6 5"), [*"456"])
    assert links(read("% asym dynamic\n" + events)) == unweighted("5 4", "5 6")
