"""Rules that must hold together: the site, its statuses, its folds and its URLs."""

import json

import pytest

import branchrank
from tests.formats.crawl.test_exports import SITE, export, lost, page_links, pages, row, url
from tests.formats.reading import labels, links, read, refusal, skipped, unweighted


def advertools(*records):
    return "\n".join(json.dumps(record | {"url": url(record["url"])}) for record in records)


def test_a_row_filter_picks_links_and_leaves_the_rest():
    text = export(
        row("home", "old", status=301),
        row("home", "gone", status=""),
        row("new", "gone", status=404, position="Footer"),
        row("new", "legal", position="Footer"),
        "new?x home",
        row("old", "new", "HTTP Redirect", position=""),
        row("new?x", "new", "HTML Canonical", position="Head"),
    )
    imported = read(text, where="Link Position:Content")
    assert page_links(imported) == unweighted("home new", "home gone", "new home")
    assert imported.graph.attributes["status_code"].to_list() == [404, 200, 200]
    assert skipped(imported)["filtered"] == (2, [4, 5])


def test_a_redirect_does_not_enlarge_the_site():
    away = {
        "url": "https://else.org/",
        "links_url": "https://else.org/b",
        "redirect_urls": url("out"),
    }
    imported = read(advertools({"url": "a", "links_url": f"{SITE}b@@{SITE}out"}, away))
    assert (imported.report.site, lost(imported)) == (["example.com"], {"outbound": {"a": 1}})
    assert read(advertools(away)).report.site == ["else.org"]


BACKLINKS = {
    "flags": "Page ascore,Source url,Target url,Nofollow,Sponsored,Ugc,Lost link\n"
    "9,{0}1,{1}ok,false,false,false,false\n9,{0}2,{1}no,false,true,false,false\n"
    "9,{0}3,{1}no,false,false,true,false\n9,{0}4,{1}no,false,false,false,true\n",
    "dates": "Referring page URL,Target URL,Type,Nofollow,UGC,Lost\n"
    "{0}1,{1}ok,image,false,false,\n{0}2,{1}no,text,false,true,\n"
    "{0}3,{1}no,text,false,false,2024-03-01\n",
    "types": "#,Referring Page URL,Link URL,Type,Backlink Status\n"
    '1,{0}1,{1}ok,Dofollow,\n2,{0}2,{1}no,"Nofollow, Image",\n3,{0}3,{1}no,Dofollow,Removed\n',
    "unknown vendor": "url_from,url_to,is_nofollow\n{0}1,{1}ok,0\nhttps://z.org/,{1}no,1\n",
}


@pytest.mark.parametrize("vendor", BACKLINKS)
def test_only_live_followed_backlinks_pass_rank(vendor):
    imported = read(BACKLINKS[vendor].format("https://blog.org/", SITE))
    assert (page_links(imported), imported.report.site) == (
        unweighted("https://blog.org/1 ok"),
        None,
    )


def test_a_crawl_that_uses_no_link_asks():
    text = export("a https://x.org/", "b https://y.org/")
    error = refusal(text)
    assert (error.code, error.extensions["line"]) == ("no_links_used", 2)
    assert len(links(read(text, **error.extensions["options"]))) == 2


@pytest.mark.parametrize(
    "header",
    [
        "Adresse,Type de contenu,Code HTTP,Élément de lien en version canonique 1,"
        "URL de redirection",
        "Indirizzo,Tipo di contenuto,Codice di stato,Elemento di link canonical 1,URL redirect",
        "Adresse,Inhaltstyp,Status-Code,Kanonisches Linkelement 1,Weiterleitungs-URL",
        "Dirección,Tipo de contenido,Código de respuesta,Elemento de enlace canónico 1,"
        "URL de redirección",
    ],
)
def test_a_list_of_pages_is_known_in_each_language(header):
    listed = f"{header}\n{SITE}p?x,text/html,200,{SITE}p,\n{SITE}old,text/html,301,,/p\n"
    text = export("home old", "p?x home")
    for imported in read(text, nodes=listed), read({"1.csv": listed, "2.csv": text}):
        assert page_links(imported) == unweighted("home p", "p home")
    error = refusal(listed)
    assert ("lists pages, not links" in error.cause, error.advice) == (True, [])


def test_a_tree_view_of_pages_is_no_table_of_links():
    tree = f"Percorso 1,URL,Indirizzo,Codice di stato\nhttps/,1,,\nhttps/x,1,{SITE}z,200\n"
    assert "lists pages, not links" in refusal(tree).cause
    assert pages(read(export("home z"), nodes=tree)) == ["home", "z"]


def test_url_pairs_are_a_crawl_only_beside_a_crawlers_columns():
    pairs = [f"{SITE}a,{SITE}{target}" for target in ("b", "c", "logo.svg", "b#top")]
    facts = ["0,internal", "1,internal", "0,image", "0,internal"]
    rows = [f"{pair},{fact}" for pair, fact in zip(pairs, facts, strict=True)]
    crawl = read("\n".join(["page_from,page_to,nofollow,link_type", *rows]))
    assert (page_links(crawl), lost(crawl)) == (unweighted("a b"), {"nofollow": {"a": 1}})
    plain = read("\n".join(pairs))
    assert len(links(plain)) == 4
    assert "format=crawl" in plain.report.notes[0]
    assert read("from,to,type\na,b,hyperlink\nb,a,mention\n").report.format == "edges"


def test_one_page_has_one_label_however_it_is_spelled():
    spellings = ["n%c3%a9", "n%C3%A9", "né", "x/../n%C3%A9", "./n%C3%A9 ", "%6E%C3%A9#top"]
    assert pages(read(export(*(row("a", each) for each in spellings)))) == ["a", "n%C3%A9"]
    assert pages(read(export("a né", "a né#top"))) == ["a", "né"]
    assert len(pages(read(export("a b%2Fc", "a b/c", "a B/c", "a b/c/", "a b/c?")))) == 6


def test_a_relative_link_is_followed_from_its_page():
    rows = [
        ["Hyperlink", url("d/a"), to, *row("", "")[3:]] for to in ("b", "../c", "/e", "//x.org/")
    ]
    imported = read(export(*rows))
    assert page_links(imported) == unweighted("d/a d/b", "d/a c", "d/a e")
    assert lost(imported) == {"outbound": {"d/a": 1}}


def test_only_the_web_has_pages():
    others = ["skype:me", "tg://resolve", "intent://scan/#x", "tel:5550100", "ftp://example.com/"]
    assert pages(read(export("a b", *(row("a", to) for to in others)), outbound="keep")) == [
        "a",
        "b",
    ]


def test_error_pages_take_no_part_in_canonicals():
    canonicals = [
        row("a", "gone", "HTML Canonical", status=410),
        row("lost", "home", "HTML Canonical"),
    ]
    imported = read(export("home a", "a home", row("a", "lost", status=404), *canonicals))
    assert pages(imported) == ["a", "home", "lost"]


def test_canonicals_that_fold_most_of_a_site_ask():
    def site(*names):
        canonicals = (row(name, "home", "HTML Canonical") for name in names)
        return export(*(f"{name} shop" for name in names), "shop home", *canonicals)

    error = refusal(site("a", "b", "c"))
    assert (error.code, f"{SITE}a → {SITE}home" in error.cause) == ("site_folded_away", True)
    assert [len(pages(read(site(*"abc"), **way["options"]))) for way in error.advice] == [5, 2]
    assert pages(read(site("home?a", "home?b", "home/"))) == ["home", "shop"]


def test_a_blocked_page_is_a_loss_of_its_own(tmp_path):
    (path := tmp_path / "links.csv").write_text(
        "Type,Source,Destination,Status Code,Status,Follow\n"
        "Hyperlink,/a,/cart,0,Blocked by Robots.txt,true\nHyperlink,/a,/slow,0,Timeout,true\n"
    )
    losses = branchrank.pagerank(path).losses()
    found = [
        [leak.node for leak in loss.items] for loss in (losses.blocked_pages, losses.error_pages)
    ]
    assert found == [["/cart"], ["/slow"]]


def test_an_advertools_url_may_hold_the_separator():
    record = {"url": "a", "links_url": f"{SITE}@@view@@{SITE}b", "links_nofollow": "False@@False"}
    assert labels(read(advertools(record))) == [url("@@view"), url("a"), url("b")]


def test_the_relations_of_a_knowledge_graph_make_no_crawl():
    text = "source,target,rel\nhttp://e/o#A,http://e/o#B,knows\nhttp://e/o#B,http://e/N.js,uses\n"
    assert read(text).graph.edge_count == 2


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("is_nofollow", "f", "t"),
        ("Link nofollow", "N", "Y"),
        ("is_followed", "N/A", "false"),
        ("follow_type", "dofollow", "nofollow"),
        ("link_rel", "", "nofollow"),
    ],
)
def test_the_spellings_of_nofollow(column, yes, no):
    text = f"source,target,anchor,{column}\nhttp://e/,http://e/a,x,{yes}\nhttp://e/,http://e/b,x,{no}\n"
    assert [*links(read(text))] == [("http://e/", "http://e/a")]


def test_a_link_that_shows_an_image_is_a_link():
    rows = ["http://e/,http://e/b,logo,image", "http://e/,http://e/i.png,,image"]
    text = "\n".join(["source,target,anchor,link_type", *rows])
    assert [*links(read(text))] == [("http://e/", "http://e/b")]


def test_a_host_that_only_a_redirect_reaches_is_off_the_site():
    rows = [
        "Hyperlink,http://e.com/,http://e.com/go",
        "Hyperlink,http://e.com/,http://e.com/a",
        "HTTP Redirect,http://e.com/go,http://s.org/p",
        "Hyperlink,http://s.org/p,http://s.org/q",
        "Hyperlink,http://s.org/q,http://s.org/p",
    ]
    assert read("\n".join(["Type,Source,Destination", *rows])).report.site == ["e.com"]
