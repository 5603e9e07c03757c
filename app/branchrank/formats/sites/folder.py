"""A folder or archive of HTML files, as a web server would serve it at `base_url`."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

import numpy as np
import polars as pl

from branchrank.advice import to
from branchrank.errors import InvalidInput
from branchrank.formats.cells import Cells
from branchrank.formats.crawl.rows import CrawlRows, Kind
from branchrank.formats.reading import Reading
from branchrank.formats.sites.html import Page, add_pages
from branchrank.formats.streams.sources import HTML_NAME, Source
from branchrank.graph import Graph
from branchrank.graph.urls import hosts_of, normal_forms, shared_folder

_IN_PATHS = "/~!$&'()*+,;=:@"


class Folder:
    def __init__(self, reading: Reading, files: list[Source]) -> None:
        reading.applies("base_url")
        pages = [file.name for file in files if HTML_NAME.search(file.name)]
        if not reading.options.base_url:
            raise InvalidInput(
                "base_url_needed",
                f"{pages[0]} is a page of a site, and which of its links lead elsewhere depends on "
                "where the site is served.",
                to("say where", base_url="https://example.com/"),
            )
        self.root: str = normal_forms(
            pl.Series([reading.options.base_url.removesuffix("/") + "/"])
        )[0]
        # The folders that hold every file are the archive's own.
        start = len(shared_folder([file.name for file in files]))
        self._files = {file.name[start:]: file for file in files}
        self._url_of = {path: self.root + quote(path, _IN_PATHS) for path in self._files}
        for path in sorted(filter(HTML_NAME.search, self._files), reverse=True):
            stem = path.rpartition(".")[0]
            if f"/{stem}".endswith("/index"):
                folder = stem.removesuffix("index")
                self._url_of[path] = self._url_of[folder] = self.root + quote(folder, _IN_PATHS)
                self._url_of.setdefault(folder.removesuffix("/"), self._url_of[path])
            if stem not in self._files:  # as most hosts of static sites do
                self._url_of[stem] = self._url_of[path]
        self._missing: set[str] = set()

    def read(self, rows: CrawlRows) -> None:
        rows.reading.facts["home"] = self.root
        add_pages(rows, self._pages(), self._served)
        others = [self._url_of[path] for path in self._files if not HTML_NAME.search(path)]
        for urls, kind, status in (
            (sorted(self._missing), Kind.STATUS, 404),
            (others, Kind.EMBED, 200),
        ):
            rows.add_facts(
                np.zeros(len(urls), np.int64), Cells(pl.Series(urls, dtype=pl.String)), kind, status
            )

    def with_spellings(self, graph: Graph) -> Graph:
        """So that a seed or a metric may also name `/a/index.html` or `/a`."""
        typed = pl.Series([self.root + quote(path, _IN_PATHS) for path in self._url_of])
        nodes = graph.find([*self._url_of.values()])
        is_new = (nodes >= 0) & (graph.find(typed) < 0)
        aliases = pl.DataFrame(
            {"alias": typed.filter(is_new), "node": graph.labels.text(nodes[is_new])}
        )
        aliases = aliases if graph.aliases is None else pl.concat([graph.aliases, aliases])
        return replace(
            graph, aliases=aliases.unique("alias", maintain_order=True) if len(aliases) else None
        )

    def _pages(self) -> Iterator[Page]:
        for path in filter(HTML_NAME.search, self._files):
            yield Page(self._files[path].name, self._url_of[path], self._files[path].whole())

    def _served(self, urls: pl.Series) -> pl.Series:
        """A file answers for either scheme, with or without `www.`, and whatever the query."""
        is_ours = (hosts_of(urls) == hosts_of(pl.Series([self.root]))[0]).fill_null(False)
        places = is_ours.arg_true()
        if not len(places):
            return urls
        origin, folder = (
            self.root[: self.root.index("/", 8)],
            unquote(self.root[self.root.index("/", 8) :]),
        )

        def answer(url: str) -> str:
            address, mark, fragment = url[url.find("/", 8) :].partition("#")
            address = address.partition("?")[0]
            if not f"{(path := unquote(address))}/".startswith(folder):
                return url
            if (found := self._url_of.get(path[len(folder) :])) is None:
                self._missing.add(found := origin + address)
            return found + mark + fragment

        return urls.clone().scatter(places, [*map(answer, urls.gather(places).to_list())])
