import csv
import io
import json
import random

import pytest

from branchrank import engine
from branchrank.engine.kinds.pagerank import PageRankRequest
from tests.formats.reading import labels, links, read, refusal, skipped, unweighted

SITE = "https://example.com/"
HEADER = "Type,Source,Destination,Anchor,Status Code,Follow,Target,Link Position"


def url(page):
    return page if ":" in page else SITE + page


def row(source, target, kind="Hyperlink", follow="true", status=200, position="Content"):
    return [kind, url(source), url(target), "text", status, follow, "_blank", position]


def export(*rows, header=HEADER):
    """Rows are lists, or "source target" for a followed hyperlink."""
    text = io.StringIO()
    rows = [row(*item.split()) if isinstance(item, str) else item for item in rows]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([header.split(","), *rows])
    return "\ufeff" + text.getvalue()


def pages(imported):
    return [label.removeprefix(SITE) for label in labels(imported)]


def page_links(imported):
    return {tuple(end.removeprefix(SITE) for end in link): w for link, w in links(imported).items()}


def lost(imported):
    by_reason = imported.graph.lost.items()
    return {
        reason: {page: w for page, w in zip(pages(imported), weights, strict=True) if w}
        for reason, weights in by_reason
    }


def scores(imported):
    vector = engine.solve(imported.graph, PageRankRequest()).vectors[0]
    return pytest.approx(dict(zip(pages(imported), vector, strict=True)), abs=1e-6)


REDIRECTED = ["home old", "home blog", "blog home", row("old", "new", "HTTP Redirect"), "new home"]


def test_a_redirect_is_folded_into_its_target():
    imported = read(export(*REDIRECTED))
    assert scores(imported) == {"home": 0.486486, "new": 0.256757, "blog": 0.256757}
    assert imported.graph.aliases.rows() == [(url("old"), url("new"))]
    assert (imported.report.format, imported.report.site) == ("screaming-frog", ["example.com"])
    assert ("old", "new") in page_links(read(export(*REDIRECTED), fold_redirects=False))


def test_chains_loops_and_off_site_targets_are_reported():
    hops = ["a b", "b c", "x y", "y x", "away https://other.org/", "https://short.io/1 c"]
    redirects = [row(*hop.split(), "HTTP Redirect") for hop in hops]
    imported = read(export("home a", "home x", "home away", "c https://short.io/1", *redirects))
    assert page_links(imported) == unweighted("home c", "home x")
    assert lost(imported) == {"outbound": {"home": 1}}
    report = imported.report.redirects
    assert (report.folded, report.chains, report.loops, report.off_site) == (3, 1, 2, 1)
    assert report.chain_examples == [[url("a"), url("b"), url("c")]]
    assert report.loop_examples[0] == [url("x"), url("y"), url("x")]


def test_a_canonical_takes_the_links_to_and_from_its_duplicate():
    rows = ["home p?a", "home p", "p?a shop", row("p?a", "p", "HTML Canonical")]
    assert page_links(read(export(*rows))) == unweighted("home p", "p shop")
    assert "p?a" in pages(read(export(*rows), fold_canonicals=False))


def test_a_canonical_that_redirects_back_is_not_followed():
    rows = ["home p", row("p", "p/", "HTTP Redirect"), row("p/", "p", "HTML Canonical")]
    imported = read(export(*rows))
    assert page_links(imported) == unweighted("home p/")
    assert imported.report.canonicals.loops == 1


NOFOLLOW = export("home a", row("home", "b", follow="FALSE"), "a home", "b home")


def test_the_share_of_a_nofollow_link_is_lost_to_the_restart():
    assert scores(read(NOFOLLOW)) == {"home": 0.526829, "a": 0.348537, "b": 0.124634}
    assert ("home", "b") in page_links(read(NOFOLLOW, nofollow="follow"))
    ignored = read(NOFOLLOW, nofollow="ignore")
    assert (lost(ignored), pages(ignored)) == ({}, ["a", "b", "home"])


def test_one_followed_link_outweighs_its_nofollow_repeats():
    imported = read(export(row("home", "a", follow="false"), "home a"))
    assert (page_links(imported), lost(imported)) == (unweighted("home a"), {})


def test_fragments_are_stripped_and_a_trailing_slash_is_kept():
    text = export("/p /p/", "/p/ /p#x").replace(SITE, "")
    assert labels(read(text)) == ["/p", "/p/"]
    assert labels(read(text, keep_fragments=True)) == ["/p", "/p#x", "/p/"]
    assert pages(
        read(export("a HTTPS://Example.com:443", ["Hyperlink", SITE, *row("", "a")[2:]]))
    ) == ["", "a"]


BUSY = export(
    "home a",
    "home a",
    "home home#top",
    "home big.JPG?v=2",
    "home thumb",
    row("home", "thumb", "Image"),
    row("home", "fr", "HTML Hreflang"),
    "home mailto:me@example.com",
    "home https://other.org/",
    "home https://other.org/",
    "a https://blog.example.com/",
    "a https://www.example.com/x",
)


def test_every_row_of_a_crawl_is_used_or_counted():
    imported = read(BUSY)
    assert page_links(imported) == unweighted("home a", "a https://www.example.com/x")
    assert lost(imported) == {"outbound": {"home": 1, "a": 1}}
    assert (imported.report.rows, imported.report.used) == (13, 2)
    assert skipped(imported) == {
        "header": (1, [1]),
        "repeat": (2, [3, 11]),
        "self_link": (1, [4]),
        "asset": (3, [5, 6, 9]),
        "not_a_hyperlink": (2, [7, 8]),
        "outbound": (2, [10, 12]),
    }


@pytest.mark.parametrize(
    ("options", "link", "weight"),
    [
        ({"duplicates": "sum"}, ("home", "a"), 2),
        ({"keep_self_links": True}, ("home", "home"), 1),
        ({"keep_assets": True}, ("home", "thumb"), 1),
        ({"outbound": "keep"}, ("home", "https://other.org/"), 1),
        ({"site": "*.example.com"}, ("a", "https://blog.example.com/"), 1),
    ],
)
def test_each_rule_has_a_switch(options, link, weight):
    imported = read(BUSY, **options)
    assert page_links(imported)[link] == weight
    assert imported.report.rows == 13


def test_a_site_that_was_not_crawled_is_refused():
    assert "example.com" in refusal(BUSY, site="exmaple.com").detail


def test_a_link_weighs_as_much_as_its_best_position():
    footer = [row("home", target, position="Footer") for target in ("a", "b", "https://x.org/")]
    text = export(*footer, "home a")
    imported = read(text, position_weights="footer:0.2")
    assert page_links(imported) == {("home", "a"): 1, ("home", "b"): 0.2}
    assert lost(imported) == {"outbound": {"home": 0.2}}
    assert refusal(text, position_weights="foter:0.2").code == "unknown_position"


def test_the_order_of_rows_does_not_matter():
    header, *rows = BUSY.splitlines(keepends=True)
    random.Random(0).shuffle(rows)
    shuffled = read("".join([header, *rows]))
    assert (links(shuffled), lost(shuffled)) == (links(read(BUSY)), lost(read(BUSY)))


def test_the_list_of_pages_adds_orphans_redirects_and_status_codes():
    text = export(row("home", "old", status=301), row("home", "gone", status=404))
    assert "Internal:All" in read(text).report.notes[0]
    listed = [
        "Address,Content Type,Status Code,Canonical Link Element 1,Redirect URL",
        f"{SITE}home,text/html,200,{SITE}home,",
        f"{SITE}old,,301,,{SITE}new",
        f"{SITE}new,text/html,200,,",
        f"{SITE}orphan,text/html; charset=utf-8,200,,",
        f"{SITE}logo,image/png,200,,",
    ]
    imported = read(text, nodes="\n".join(listed))
    assert page_links(imported) == unweighted("home new", "home gone")
    codes = dict(zip(pages(imported), imported.graph.attributes["status_code"], strict=True))
    assert codes == {"gone": 404, "home": 200, "new": 200, "orphan": 200}


def test_an_old_export_has_a_title_short_rows_and_redirects_by_anchor():
    lines = [
        '"All Inlinks"',
        '"Type","Source","Destination","Alt Text","Anchor","Status Code","Status","Follow"',
        f'"HREF","{SITE}home","{SITE}old","","Old","301","Moved","true"',
        f'"CSS","{SITE}home","{SITE}a.css","","200","OK","true"',
        f'"HREF","{SITE}old","{SITE}new","","Redirect","200","OK","true"',
        f'"AHREF","{SITE}new","{SITE}home","","Home","200","OK","true"',
    ]
    assert page_links(read("\r\n".join(lines))) == unweighted("home new", "new home")


def test_a_spanish_export():
    header = "Tipo,Fuente,Destino,Ancla,Código de estado,Seguir,Objetivo,Posición del enlace"
    rows = [row("a", "b", "Hipervínculo", "VERDADERO"), row("b", "c", "Redirección HTTP")]
    assert page_links(read(export(*rows, header=header))) == unweighted("a c")


def test_a_table_with_a_type_column_is_not_a_crawl_for_that():
    assert read("type,source,destination\ntcp,a,b\ntcp,a,a\n").report.format == "edges"


def test_any_list_of_urls_can_have_the_crawl_rules():
    text = f"{SITE}a,{SITE}b#x\n{SITE}a,https://other.org/\n"
    assert page_links(read(text, site="example.com")) == unweighted("a b")


def test_advertools_lists_are_split():
    records = [
        {"url": url("home"), "links_url": f"{SITE}old@@{SITE}b", "links_nofollow": "False@@True"},
        {"url": url("a"), "status": 200, "redirect_urls": url("old"), "links_url": url("home")},
        {"url": url("a?x"), "canonical": "/a"},
        {"url": url("b"), "status": 404},
    ]
    imported = read("\n".join(map(json.dumps, records)))
    assert (imported.report.format, pages(imported)) == ("advertools", ["a", "b", "home"])
    assert page_links(imported) == unweighted("home a", "a home")
    assert lost(imported) == {"nofollow": {"home": 1}}
    assert imported.graph.attributes["status_code"].to_list() == [200, 404, None]
    records[0]["links_nofollow"] = "False"
    assert refusal("\n".join(map(json.dumps, records))).extensions["line"] == 1


def test_ahrefs_site_links_and_backlinks():
    audit = (
        f"Source URL\tTarget URL\tIs nofollow\n{SITE}a\t{SITE}b\tfalse\n{SITE}b\t{SITE}a\ttrue\n"
    )
    imported = read(audit.encode("utf-16"))
    assert (imported.report.format, page_links(imported)) == ("ahrefs", unweighted("a b"))
    backlinks = read(f"Referring page URL,Target URL,Nofollow\nhttps://x.org/,{SITE}a,FALSE\n")
    assert (backlinks.report.site, page_links(backlinks)) == (None, unweighted("https://x.org/ a"))


def test_the_first_redirect_of_an_advertools_crawl_may_come_late():
    pages = [{"url": f"/{n}", "links_url": "/old"} for n in range(400)]
    pages.append({"url": "/new", "links_url": "/0", "redirect_urls": "/old"})
    assert ("/7", "/new") in links(read("\n".join(map(json.dumps, pages))))


def test_a_list_of_pages_is_no_list_of_links():
    assert "lists pages, not links" in refusal("Address,Status Code\n/a,200\n/b,404\n").detail


def test_follow_may_be_in_a_spreadsheet_s_language():
    text = "Type;Source;Destination;Follow\nHyperlink;/a;/b;WAAR\nHyperlink;/b;/a;ONWAAR\n"
    assert set(links(read(text))) == {("/a", "/b")}
