"""WARC files: each response is a page, a redirect, an error or an asset."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from branchrank.formats.cells import Cells
from branchrank.formats.crawl.rows import CrawlRows, Kind
from branchrank.formats.reading import check_limit, decoding
from branchrank.formats.sites.html import Page, add_pages
from branchrank.formats.streams.sources import Source
from branchrank.graph.urls import WEB, joined

_CANONICAL = re.compile(r"""(?i)<([^>]*)>[^,]*rel=["']?canonical""")


class Archives:
    def __init__(self, files: list[Source]) -> None:
        self._files = files
        self._answers: dict[str, tuple[int, Kind, str]] = {}
        """By URL: its status, and what else it is than a page. A success outdates a failure."""
        self._origins = Counter[str]()

    @property
    def root(self) -> str | None:
        """The host with the most pages. A browser also records those of frames and adverts."""
        return next((f"{origin}/" for origin, _ in self._origins.most_common(1)), None)

    def read(self, rows: CrawlRows) -> None:
        pages = (page for file in self._files for page in self._pages(rows, file))
        add_pages(rows, pages, lambda urls: urls)
        others = [(url, *answer) for url, answer in self._answers.items() if answer[1] != Kind.PAGE]
        if others:
            urls, statuses, kinds, targets = map(list, zip(*others, strict=True))
            places, cells = np.zeros(len(urls), np.int64), Cells(pl.Series(urls))
            rows.add_facts(
                places,
                cells,
                np.where(np.equal(kinds, Kind.EMBED), Kind.EMBED, Kind.STATUS),
                statuses,
            )
            moves = np.equal(kinds, Kind.REDIRECT)
            ends = (cells.keep(moves), Cells(pl.Series(targets)).keep(moves))
            rows.add(places[moves], *ends, Kind.REDIRECT, counted=False)

    def _pages(self, rows: CrawlRows, file: Source) -> Iterator[Page]:
        with file.on_disk().open("rb") as stream, decoding(file.name, "WARC"):
            size = os.fstat(stream.fileno()).st_size
            for record in ArchiveIterator(stream, parse_http=False, stream_detect=False):
                # Its parser takes a cut inside a record for the record's end.
                if record.stream_pos + record.content_length > size:
                    raise EOFError("its last record is incomplete")
                file.advance(record.stream_pos / size)
                is_answer = record.record_type in (WarcRecordType.response, WarcRecordType.revisit)
                if is_answer and (page := self._page(rows, record)):
                    yield page
            stream.seek(max(size - 4, 0))
            if stream.read() != b"\r\n\r\n":
                raise EOFError("its last record is incomplete")

    def _page(self, rows: CrawlRows, record: WarcRecord) -> Page | None:
        url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
        if (
            not (record.is_http and re.match(WEB, url))
            or self._answers.get(url, (0,))[0] // 100 == 2
        ):
            return None
        record.parse_http(auto_decode="all")
        headers, limits = record.http_headers, rows.reading.limits
        if headers is None or not (status := min(headers.status_code or 0, 999)):
            return None
        if status // 100 == 3 and (location := headers.get("Location")):
            self._answers[url] = (status, Kind.REDIRECT, joined(url, location))
        elif status // 100 != 2:
            self._answers.setdefault(url, (status, Kind.STATUS, url))
        elif "html" not in (record.http_content_type or "").lower():
            self._answers[url] = (status, Kind.EMBED, url)
        else:
            self._answers[url] = (status, Kind.PAGE, url)
            self._origins["/".join(url.lower().split("/")[:3])] += 1
            body = record.reader.read(limits.page_bytes + 1)
            check_limit(limits, "page_bytes", len(body), url)
            content: bytes | str = body
            with suppress(LookupError):
                content = (
                    body.decode(record.http_charset, "replace") if record.http_charset else body
                )
            canonical = _CANONICAL.search(",".join(headers.get_multiple("Link")))
            robots = ",".join(headers.get_multiple("X-Robots-Tag"))
            return Page(url, url, content, robots, canonical[1] if canonical else None)
        return None
