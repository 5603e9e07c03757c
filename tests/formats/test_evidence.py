"""Files that pass for links, and the questions that they raise."""

import io
import json

import polars as pl
import pytest

from tests.formats.reading import labels, links, read, refusal, unweighted, workbook

RING = "ann,bob\nbob,cat\ncat,ann\n"


@pytest.mark.parametrize(
    ("text", "code", "shown"),
    [
        ("visit,screen\nv1,start\nv1,pay\nv2,start\nv2,help\n", "ambiguous_header", "visit,screen"),
        ("session_id,page\nv1,start\nv1,pay\nv2,start\nv2,help\n", "not_links", "v1 | start"),
        ("url,title\n/a,First\n/b,Second\n", "not_links", "/a | First"),
        ("id,age\n1,2\n2,30\n3,41\n", "not_links", "1 | 2"),
        ("url,hits\n/a,200\n/b,200\n/c,200\n", "not_links", "/a | 200"),
        ("/a\t0.5\n/b\t0.3\n/c\t0.2\n", "not_links", "/a | 0.5"),
        ("7 ann\n3 bob\n9 cat\n7 3\n3 9\n", "not_links", "7 3"),
        ("7 3\n3 9\n9 7\n7 ann\n3 bob\n", "not_links", "7 ann"),
        (
            "id,to\n" + "".join(f"n{n},n{n + 1}\n" for n in range(30)) + "src,dst\nn1,n3\n",
            "not_links",
            "src,dst",
        ),
        ("b,<li>one</li>\nb,c\n", "not_links", "<li>one</li>"),
        ("(1, 2)\n(2, 3)\n(3, 1)\n", "not_links", "(1, 2)"),
        ("source,target\na,\"['b', 'c']\"\nb,\"['a']\"\n", "list_in_cell", "['b', 'c']"),
        ("source,target\na,b|c\nb,a|c\nc,a\n", "list_in_cell", "b|c"),
        ("paper,cited_by\n1,2\n2,3\n3,1\n", "columns_needed", "1 | 2"),
        ("page,last_page\n/a,/b\n/b,/a\n", "columns_needed", "/a | /b"),
        ("4 6\n0 1\n1 2\n2 3\n3 0\n0 2\n1 3\n", "ambiguous_header", "4 6"),
        ("8 7\n" + "".join(f"{n // 2} {n}\n" for n in range(2, 9)), "ambiguous_header", "8 7"),
        ("4 4 6\n1 2 1\n2 3 2\n3 4 1\n4 1 1\n1 3 5\n2 4 1\n", "ambiguous_header", "4 4 6"),
        *[
            (f"{names}\n/a,/\n/b,/\n/,/a\n", "columns_needed", "/a | /")
            for names in ("new_state,old_state", "state,lag_state", "url,found_on", "url,ref")
        ],
        ("state_t,state_t-1\n1,2\n2,1\n", "columns_needed", "1 | 2"),
        ("session_id,page_id\n1,2\n1,3\n2,3\n2,5\n3,1\n", "not_links", "1 | 2"),
        ("1,0.5\n2,0.3\n3,0.2\n", "not_links", "1 | 0.5"),
        ("/,Home\n/a,About\n/b,Blog\n/c,Cart\n", "not_links", "/ | Home"),
        ("/,200\n/a,200\n/b,200\n", "not_links", "/ | 200"),
        ("source,target\na,b\nb,c\nc,a\n\nid,label\na,Home\nb,Blog\n", "not_links", "id,label"),
        ("url,links\n/a,/b|/c|/d\n/b,/a|/e|/f\n/c,/a\n", "list_in_cell", "/b|/c"),
        ("source,target\n/a,/b /c\n/b,/a /c\n", "list_in_cell", "/b /c"),
        ("source,target\n1,2 3\n2,3 1\n3,1\n", "list_in_cell", "2 3"),
        ("source,target\n1,[2]\n2,[3]\n3,[1]\n", "list_in_cell", "[2]"),
        ("source,target,anchor\nhttp://e/,http://e/a|http://e/b,x\n", "list_in_cell", "/a|http"),
        ("source,target\nhttp://e/,http://e/a@@http://e/b\n", "list_in_cell", "/a@@http"),
        ("source,target,weight\na,b,0\nb,a,0\n", "no_links_used", "a,b,0"),
    ],
)
def test_a_doubtful_table_asks_and_shows_the_rows(text, code, shown):
    error = refusal(text)
    assert (error.code, shown in error.cause) == (code, True), error.cause
    for way in error.advice:
        assert links(read(text, **way["options"]))


@pytest.mark.parametrize(
    "text",
    [
        "u1,i1\nu1,i2\nu2,i1\nu3,i3\n",
        "1 10\n2 11\n3 12\n",
        "hub_page,spoke_page\nhome,a\nhome,b\nhome,c\n",
        "spoke_page,hub_page\na,home\nb,home\nc,home\n",
        "source,target\nann,tea\nann,rum\nbob,tea\ncat,gin\n",
        "user,item\nann,tea\nann,rum\nbob,tea\ncat,gin\n",
        "source,target\nhome,<img src=x>\n",
        "<start>,a\na,<end>\n<start>,<end>\n",
        '"(0, 1)","(1, 1)"\n"(1, 1)","(0, 1)"\n',
        "<http://a.example/> <http://b.example/>\n<http://b.example/> <http://a.example/>\n",
        "source,target\n1984,Orwell\n1984,1949\nOrwell,1984\n1949,1984\n",
    ],
)
def test_plain_lists_stars_and_named_bipartite_tables_need_no_question(text):
    report = read(text).report
    assert report.used == len(text.splitlines()) - report.header


@pytest.mark.parametrize(
    "header",
    ["page,previous_page", "page,referrer", "state,prev_state", "next_url,url", "town,came_from"],
)
def test_a_name_that_plainly_points_backwards_turns_the_links(header):
    assert links(read(f"{header},count\nb,a,2\nc,b,1\n")) == {("a", "b"): 2, ("b", "c"): 1}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('<p class="x">Hello, <b>you</b></p>\n', "an HTML page"),
        ("<!DOCTYPE html>\n<html><br></html>", "an HTML page"),
        ('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>', "an SVG image"),
        ('<?xml version="1.0"?><!-- c --><rss version="2"/>', "XML with the root <rss>"),
        ("%PDF-1.7\n1 0 obj\n", "a PDF document"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "an image"),
        ("digraph g {\na -> b\n}\n", "a graph in DOT"),
        ("", "empty"),
        ("\ufeff\r\n", "empty"),
    ],
)
def test_what_is_no_graph_is_called_what_it_is(content, kind):
    assert f"upload is {kind}" in refusal(content, "upload").cause


NAMED = unweighted("ann bob", "bob cat")


@pytest.mark.parametrize(
    "text",
    [
        "3 2\n1 ann\n2 bob\n3 cat\n1 2\n2 3\n",
        "0\tann\n1\tbob\n2\tcat\n\n0\t1\n1\t2\n",
        "1 ann\n2 bob\n3 cat\n#\n1 2\n2 3\n",
    ],
)
def test_names_above_numbered_links(text):
    imported = read(text)
    assert (links(imported), imported.report.rows) == (NAMED, len(text.splitlines()))


def test_counts_above_the_names_show_a_cut():
    assert "cut off" in refusal("3 3\n1 ann\n2 bob\n3 cat\n1 2\n2 3\n").cause
    assert refusal("1 ann\n2 bob\n3 cat\n1 2\n2 4\n").extensions["line"] == 5


LISTS = [{"page": "a", "links": ["b", "c"]}, {"page": "b", "links": []}, {"page": "d", "links": []}]


def as_parquet(records):
    pl.DataFrame(records).write_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\n".join(map(json.dumps, LISTS)), {}),
        (json.dumps([{"title": "T"} | record for record in LISTS]), {}),
        (as_parquet(LISTS), {}),
        ("source,target\na,\"['b', 'c']\"\nb,[]\nd,[]\n", {"split": "comma"}),
        ("source,target\na,b c\nb,\nd,\n", {"split": "space"}),
    ],
    ids=["jsonl", "json", "parquet", "python", "spaces"],
)
def test_a_list_is_that_many_links(content, options):
    imported = read(content, **options)
    assert (links(imported), labels(imported)) == (unweighted("a b", "a c"), [*"abcd"])


def test_lists_may_come_late_or_have_weights():
    records = [{"from": "a", "to": "b"}, {"from": "b", "to": ["a", "c"]}]
    assert len(links(read("\n".join(map(json.dumps, records))))) == 3
    weighted = [{"from": 1, "to": [2, 3], "weight": [0.5, 2]}, {"from": 4, "to": [], "weight": []}]
    assert links(read(json.dumps(weighted))) == {("1", "2"): 0.5, ("1", "3"): 2}
    weighted[0]["weight"].pop()
    assert "2 nodes but 1 weights" in refusal(json.dumps(weighted)).cause


@pytest.mark.parametrize("options", [{}, {"comments": True}])
def test_a_percent_encoded_label_is_no_comment(options):
    text = "# titles\n%C3%85land\tFinland\n%22Hi%22\tFinland\nFinland\tSweden\n"
    assert len(links(read(text, **options))) == 3


@pytest.mark.parametrize(
    "rows",
    [
        [["", "x", "y"], ["x", 0, "#DIV/0!"], ["y", 1, 0]],
        [["from", "to"], ["a", "b"], ["#N/A", "#N/A"]],
        [["from", "to"], ["a", 9.87654321098765e17], ["b", 5]],
    ],
)
def test_a_spreadsheet_is_refused_as_its_csv_is(rows):
    text = "\n".join(
        ",".join(f"{c:.5E}" if isinstance(c, float) else str(c) for c in row) for row in rows
    )
    as_csv, as_book = refusal(text), refusal(workbook(Sheet=rows))
    assert (as_book.code, as_book.extensions["line"]) == (as_csv.code, as_csv.extensions["line"])


@pytest.mark.parametrize(
    "rows", ["START,1 START,2 1,2 2,3 3,1", "1,2 2,3 3,1 2,END 3,END", "<3,a a,b b,<3"]
)
def test_an_odd_label_alone_raises_no_question(rows):
    assert links(read(rows.replace(" ", "\n"))) == {
        tuple(row.split(",")): 1 for row in rows.split()
    }


def test_a_list_with_one_name_too_many_may_have_a_header():
    files = {"e.txt": "0 1\n1 2\n2 0\n", "p.csv": "airport\nAnn\nBob\nCy\n"}
    skip, keep = (read(files, **way["options"]) for way in refusal(files).advice)
    assert links(skip) == unweighted("Ann Bob", "Bob Cy", "Cy Ann")
    assert links(keep) == unweighted("airport Ann", "Ann Bob", "Bob airport")


@pytest.mark.parametrize("other", ["page,link\nb,d\nc,d\nd,a\n", "a,Home\nb,Blog\n"])
def test_a_second_table_of_another_kind_asks(other):
    files = {"jan.csv": "source,target\na,b\nb,c\nc,a\n", "feb.csv": other}
    assert refusal(files).code == "mixed_files"
