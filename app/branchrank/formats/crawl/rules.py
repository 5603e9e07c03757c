"""From a crawl to the graph that a search engine would rank."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from branchrank.arrays import Flags, Floats, Ints, Nodes
from branchrank.errors import InvalidInput, name_some
from branchrank.formats.crawl.folding import Folds, fold, pointers
from branchrank.formats.crawl.rows import NO_STATUS, UNCOUNTED, Crawl, Kind
from branchrank.formats.reading import Reading
from branchrank.formats.report import Reason
from branchrank.graph import Graph, build_graph, encode_labels

_ASSET = (
    r"(?i)^(?:[a-z]+://[^/]*)?[^?#:]*\.(?:jpe?g|png|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|json"
    r"|xml|rss|woff2?|ttf|otf|eot|mp[34]|m4[av]|mov|avi|webm|ogg|wav|swf|pdf|docx?|xlsx?|pptx?|csv"
    r"|txt|zip|gz|rar|7z|exe|dmg)(?:[?#]|$)"
)
_NOT_WEB = r"(?i)^(?:mailto|tel|sms|javascript|data|ftp|whatsapp|skype|callto):"
_HOST = r"^https?://(?:[^/@]*@)?(?:www\.)?([^/]*)"


def crawl_graph(reading: Reading, crawl: Crawl, is_site_crawl: bool) -> Graph:
    options, count = reading.options, len(crawl.urls)
    urls = crawl.urls.text()
    crawled = _flags(count, crawl.sources[(crawl.kinds == Kind.LINK) | (crawl.kinds == Kind.PAGE)])
    on_site = _on_site(reading, urls, crawled, is_site_crawl)
    is_ranked = on_site | (options.outbound == "keep")
    folds = _fold(reading, crawl, on_site)
    is_page = _pages(reading, crawl, urls, folds)
    sources, targets = (
        folds.ends.astype(np.uint32)[ends] for ends in (crawl.sources, crawl.targets)
    )

    links = _Sieve(reading, crawl)
    links.drop("redirect", (crawl.kinds == Kind.REDIRECT) & options.fold_redirects)
    links.drop("canonical", crawl.kinds == Kind.CANONICAL)
    links.drop("not_a_hyperlink", crawl.kinds == Kind.EMBED, unless=options.keep_assets)
    links.drop("off_site", ~on_site[sources])
    links.drop("asset", ~is_page[targets] | ~is_page[sources])
    is_node = _flags(count, sources[crawl.kinds != Kind.EMBED])
    is_node |= _flags(count, targets[links.left])
    is_node &= is_ranked & is_page
    links.drop("self_link", sources == targets, unless=options.keep_self_links)
    links.drop("zero_weight", crawl.weights == 0)

    outbound = ~is_ranked[targets]
    nofollow = ~crawl.followed & (crawl.kinds == Kind.LINK) & (options.nofollow != "follow")
    links.drop("outbound", outbound, unless=options.outbound != "ignore")
    links.drop("nofollow", nofollow, unless=options.nofollow != "ignore")
    repeats = _repeats(np.flatnonzero(links.left), sources, targets, crawl.weights, nofollow)
    reading.facts["repeats"] = int(np.count_nonzero(repeats))
    links.drop("repeat", repeats, unless=options.duplicates == "sum")
    lost_rows = {"outbound": links.drop("outbound", outbound)}
    lost_rows["nofollow"] = links.drop("nofollow", nofollow)
    reading.used += int(np.count_nonzero(crawl.places[links.left] != UNCOUNTED))

    nodes = np.flatnonzero(is_node)
    if not len(nodes):
        raise _no_pages(reading, urls)
    labels, (numbers,) = encode_labels(urls.gather(nodes))
    number_of = np.zeros(count, dtype=np.uint32)
    number_of[nodes] = numbers
    kept = links.left
    graph = build_graph(
        labels,
        number_of[sources[kept]],
        number_of[targets[kept]],
        crawl.weights[kept],
        directed=options.directed is not False,
        duplicates=options.duplicates or "once",
    )
    lost = {
        reason: _sums(number_of[sources[rows]], crawl.weights[rows], len(nodes))
        for reason, rows in lost_rows.items()
        if rows.any()
    }
    folded = np.flatnonzero((folds.ends != np.arange(count)) & is_node[folds.ends])
    aliases = pl.DataFrame({"alias": urls.gather(folded), "node": urls.gather(folds.ends[folded])})
    return replace(
        graph,
        lost=lost,
        attributes=_status_codes(reading, crawl, nodes[np.argsort(numbers)], folds),
        aliases=aliases if len(aliases) else None,
    )


class _Sieve:
    """The rows that are still links. Each of the others is counted under its first reason."""

    def __init__(self, reading: Reading, crawl: Crawl) -> None:
        self._reading, self._places = reading, crawl.places
        self.left: Flags = (crawl.places != UNCOUNTED) | (crawl.kinds == Kind.REDIRECT)

    def drop(self, reason: Reason, rows: Flags, unless: bool = False) -> Flags:
        dropped = self.left & rows & (not unless)
        places = self._places[dropped]
        self._reading.skip(reason, places[places != UNCOUNTED])
        self.left = self.left & ~dropped
        return dropped


def _flags(count: int, chosen: Nodes) -> Flags:
    flags = np.zeros(count, dtype=np.bool_)
    flags[chosen] = True
    return flags


def _on_site(reading: Reading, urls: pl.Series, crawled: Flags, is_site_crawl: bool) -> Flags:
    """Hosts count as the same with and without `www.`. A URL with no host is on the site."""
    hosts = urls.str.extract(_HOST)
    given = [host for hosts in reading.options.site for host in hosts.lower().split(",")]
    site = [re.sub(r"^(https?://)?(www\.)?|/.*", "", host.strip()) for host in given]
    if not site and not is_site_crawl:
        return np.ones(len(urls), dtype=np.bool_)
    site = site or hosts.filter(crawled).drop_nulls().unique().sort().to_list()
    reading.facts["site"] = site
    on_site = hosts.is_in([host.removeprefix("*.") for host in site])
    for domain in (host[1:] for host in site if host.startswith("*.")):
        on_site |= hosts.str.ends_with(domain)
    return on_site.fill_null(True).to_numpy()


def _fold(reading: Reading, crawl: Crawl, on_site: Flags) -> Folds:
    options = reading.options
    targets = []
    for kind, wanted in (
        (Kind.REDIRECT, options.fold_redirects),
        (Kind.CANONICAL, options.fold_canonicals),
    ):
        rows = (crawl.kinds == kind) & wanted
        targets.append(pointers(len(crawl.urls), crawl.sources[rows], crawl.targets[rows]))
        if len(torn := np.unique(crawl.sources[rows][targets[-1][crawl.sources[rows]] < 0])):
            shown = name_some(crawl.urls.text(torn).to_list())
            reading.note(f"Not folded, for having more than one {kind.name.lower()}: {shown}.")
    folds = fold(*targets)
    reading.facts["redirects"] = folds.summary(folds.redirected, crawl.urls, on_site)
    reading.facts["canonicals"] = folds.summary(folds.canonicalised, crawl.urls, on_site)
    return folds


def _pages(reading: Reading, crawl: Crawl, urls: pl.Series, folds: Folds) -> Flags:
    """An asset is known by its ending or by being embedded, unless it has links of its own."""
    is_web: Flags = ~urls.str.contains(_NOT_WEB).to_numpy()
    if reading.options.keep_assets:
        return is_web
    embedded = _flags(len(urls), folds.ends[crawl.targets[crawl.kinds == Kind.EMBED]])
    has_links = _flags(len(urls), crawl.sources[crawl.kinds == Kind.LINK])
    is_asset: Flags = embedded | urls.str.contains(_ASSET).to_numpy()
    return is_web & (has_links | ~is_asset)


def _repeats(rows: Ints, sources: Nodes, targets: Nodes, weights: Floats, nofollow: Flags) -> Flags:
    """Of `rows`, all but the best for each link: a followed one, and then the heaviest."""
    frame = pl.DataFrame(
        {
            "row": rows,
            "link": sources[rows].astype(np.int64) << 32 | targets[rows],
            "rank": np.where(nofollow[rows], -1 / weights[rows], weights[rows]),
        }
    )
    if len(frame) and frame["rank"].min() != frame["rank"].max():
        frame = frame.sort("rank", descending=True, maintain_order=True)
    repeats = np.zeros(len(sources), dtype=np.bool_)
    repeats[frame.filter(~pl.col("link").is_first_distinct())["row"].to_numpy()] = True
    return repeats


def _sums(nodes: Nodes, weights: Floats, count: int) -> Floats:
    order = np.argsort(weights)  # so that rounding does not depend on the order of the rows
    return np.bincount(nodes[order], weights[order], count).astype(np.float64)


def _status_codes(reading: Reading, crawl: Crawl, nodes: Ints, folds: Folds) -> pl.DataFrame | None:
    codes = np.full(len(crawl.urls), NO_STATUS, dtype=np.int16)
    for rows in (crawl.kinds != Kind.PAGE, crawl.kinds == Kind.PAGE):  # a page's own row wins
        known = rows & (crawl.statuses != NO_STATUS)
        codes[crawl.targets[known]] = NO_STATUS
        np.maximum.at(codes, crawl.targets[known], crawl.statuses[known])
    codes = codes[nodes]
    unfolded = np.count_nonzero((codes // 100 == 3) & (codes != 304) & ~folds.redirected[nodes])
    if unfolded and reading.options.fold_redirects:
        reading.note(
            f"URLs that redirect to where the export does not say: {unfolded:,}. They were ranked "
            "as pages. To fold them, send the list of pages (Internal:All) as `nodes`."
        )
    if (codes == NO_STATUS).all():
        return None
    return pl.DataFrame({"status_code": pl.Series(codes).replace(NO_STATUS, None)})


def _no_pages(reading: Reading, urls: pl.Series) -> InvalidInput:
    site = name_some(reading.facts.get("site", []))
    hosts = urls.str.extract(_HOST).drop_nulls().unique(maintain_order=True).to_list()
    return InvalidInput(
        "empty_graph",
        f"The crawl has no hyperlinks or pages on the site ({site or 'no host'}). "
        f"Its hosts are {name_some(hosts) or 'none'}. Check the options site and where; if every "
        "canonical leads to another host, send fold_canonicals=false.",
    )
