"""What a crawl says, in one form for every tool."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from branchrank.arrays import Flags, Floats, Ints, Nodes
from branchrank.formats.cells import Cells
from branchrank.formats.links import checked_labels
from branchrank.formats.reading import Reading, check_limit
from branchrank.graph import Labels, encode_labels
from branchrank.graph.labels import LabelColumns

NO_STATUS = -1
UNCOUNTED = -1
"""The place of a fact that comes from a row which is accounted for already."""


class Kind(IntEnum):
    LINK = 0
    REDIRECT = 1
    CANONICAL = 2
    EMBED = 3
    """The target is an image, a script or the like."""
    PAGE = 4
    """The target was crawled."""
    OTHER = 5


class Crawl(NamedTuple):
    urls: Labels
    sources: Nodes
    targets: Nodes
    places: Ints
    kinds: NDArray[np.int8]
    followed: Flags
    weights: Floats
    statuses: NDArray[np.int16]
    """Of each row's target."""


class CrawlRows:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._urls = LabelColumns(2)
        self._columns: list[list[ArrayLike]] = [[] for _ in range(5)]
        none = Cells(pl.Series(dtype=pl.String))
        self.add(np.empty(0, np.int64), none, none, Kind.LINK)

    def add(
        self,
        places: Ints,
        sources: Cells,
        targets: Cells,
        kinds: ArrayLike,
        followed: ArrayLike = True,
        weights: ArrayLike = 1.0,
        statuses: ArrayLike = NO_STATUS,
        *,
        counted: bool = True,
    ) -> None:
        self.reading.hold(len(places), "The crawl")
        for column, (role, cells) in enumerate((("source", sources), ("target", targets))):
            urls = checked_labels(self.reading, cells, places, role)
            self._urls.append(column, urls.values.cast(pl.String), urls.picks)
        facts = (places if counted else UNCOUNTED, kinds, followed, weights, statuses)
        dtypes = (np.int64, np.int8, np.bool_, np.float64, np.int16)
        for pieces, values, dtype in zip(self._columns, facts, dtypes, strict=True):
            pieces.append(np.broadcast_to(np.asarray(values, dtype), len(places)))

    def crawl(self) -> Crawl:
        written, (sources, targets) = self._urls.encode()
        check_limit(self.reading.limits, "nodes", len(written), "The crawl")
        urls, (same,) = encode_labels(_normal(written.text(), self.reading.options.keep_fragments))
        places, kinds, followed, weights, statuses = map(np.concatenate, self._columns)
        self._columns.clear()
        return Crawl(urls, same[sources], same[targets], places, kinds, followed, weights, statuses)


def _normal(urls: pl.Series, keep_fragments: bool) -> pl.Series:
    """One spelling for what is one URL by definition. `/p` and `/p/` are two."""
    url = pl.first() if keep_fragments else pl.first().str.replace(r"(?s)(.)#.*", "$1")
    parts = url.str.extract_groups(r"(?is)^(https?://[^/?#]+)/?(.*)")
    origin = (
        parts.struct[0].str.to_lowercase().str.replace(r"^(http:.*):80$|^(https:.*):443$", "$1$2")
    )
    return urls.to_frame().select(pl.coalesce(origin + "/" + parts.struct[1], url)).to_series()
