"""Link suggestions in units of a PageRank solve, and a folder of HTML beside an lxml script.

python -m benchmarks.audit [EDGE_LIST | HTML_FOLDER]...
"""

import sys
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urldefrag, urljoin

import lxml.html
import numpy as np

import branchrank
from benchmarks.timing import best_of

SITE = "https://example.com/"


def page_of(url):
    return unquote(url).removesuffix("index.html")


def lxml_links(folder):
    links = set()
    for path in folder.rglob("*.html"):
        url = SITE + quote(path.relative_to(folder).as_posix())
        if (root := lxml.html.parse(path).getroot()) is not None:
            for link in root.xpath("//a[@href] | //area[@href]"):
                if "nofollow" not in link.get("rel", ""):
                    links.add((url, urldefrag(urljoin(url, link.get("href").strip())).url))
    return links


def read_site(folder):
    ours, graph = best_of(lambda: branchrank.read_graph(folder, base_url=SITE))
    theirs, pairs = best_of(lambda: lxml_links(folder))
    core, pages = graph._core, set(map(page_of, graph.nodes()))
    ends = (map(page_of, core.labels.text(nodes)) for nodes in (core.links.sources(), core.targets))
    found = set(zip(*ends, strict=True))
    expected = {(page_of(a), page_of(b)) for a, b in pairs}
    expected = {(a, b) for a, b in expected if a != b and {a, b} <= pages}
    print(
        f"{folder}: {len(found):,} links, {len(found - expected)} more and "
        f"{len(expected - found)} fewer than lxml; {ours:.2f} s, {theirs / ours:.1f}× lxml"
    )


def suggest(path):
    graph = branchrank.read_graph(path)
    solve, ranking = best_of(graph.pagerank)
    lifts = np.random.default_rng(0).choice(graph.nodes(), 6).tolist()
    for related in (100, 0):
        asks = (partial(ranking.suggest, [lift], related=related) for lift in lifts)
        times = [best_of(ask, 1)[0] / solve for ask in asks]
        print(f"{path}, related={related}, in solves of {solve:.3f} s:", np.round(times, 1))


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        (read_site if path.is_dir() else suggest)(path)
