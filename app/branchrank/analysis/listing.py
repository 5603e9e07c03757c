"""One vector as a ranking: best first, and equal scores in label order."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict

from branchrank.arrays import Floats, Ints, Nodes
from branchrank.errors import NotFound, name_some
from branchrank.graph.labels import Labels

Order = Literal["desc", "asc"]

# The first pages are served from a partial selection, and only other questions pay for a sort.
_HEAD = 1000
_SAMPLE_STRIDE = 64


class ScoreRow(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    rank: int
    """The place in the whole ranking, from 1."""
    node: str
    score: float
    certain: bool
    """The gaps to both neighbours exceed the error bound, so this place is proven."""


class Page(NamedTuple):
    rows: list[ScoreRow]
    total: int


@dataclass(frozen=True, eq=False)
class Listing:
    labels: Labels
    scores: Floats
    error_bound: float | None

    def top(self, count: int) -> list[ScoreRow]:
        count = min(count, len(self.scores))
        return self._rows(np.arange(count), _best(self.scores, count + 1))

    def page(
        self,
        offset: int = 0,
        limit: int = 100,
        *,
        nodes: Sequence[str] = (),
        prefix: str = "",
        order: Order = "desc",
    ) -> Page:
        """Rows of the given nodes (or all) whose labels start with `prefix`.

        "asc" reads the same ranking from the bottom.
        """
        matches = self._matching_places(nodes, prefix) if nodes or prefix else None
        total = len(self.scores) if matches is None else len(matches)
        start, stop = min(offset, total), min(offset + limit, total)
        if order == "asc":
            start, stop = total - stop, total - start
        places = np.arange(start, stop) if matches is None else _sorted_slice(matches, start, stop)
        ranked = self._head if matches is None and stop <= _HEAD else self._ranked
        return Page(self._rows(places[::-1] if order == "asc" else places, ranked), total)

    def table(self) -> pl.DataFrame:
        """The whole ranking, as columns `node`, `score` and `rank`."""
        return pl.DataFrame(
            {
                "node": self.labels.text(self._ranked),
                "score": self.scores[self._ranked],
                "rank": np.arange(1, len(self.scores) + 1),
            }
        )

    @cached_property
    def _head(self) -> Nodes:
        return _best(self.scores, _HEAD + 1)

    @cached_property
    def _ranked(self) -> Nodes:
        """The node in each place."""
        return _descending(self.scores)

    @cached_property
    def _places(self) -> Nodes:
        """The place of each node, from 0."""
        places = np.empty_like(self._ranked)
        places[self._ranked] = np.arange(len(places), dtype=np.uint32)
        return places

    def _matching_places(self, nodes: Sequence[str], prefix: str) -> Nodes:
        """In no particular order, and in an array of their own."""
        if not nodes:
            runs = [self._places[start:stop] for start, stop in _prefix_runs(self.labels, prefix)]
            return np.concatenate([self._places[:0], *runs])
        found = self.labels.find(nodes)
        if unknown := [node for node, index in zip(nodes, found, strict=True) if index < 0]:
            raise NotFound(
                "node_not_found",
                f"The graph has no node {name_some(unknown)}. Labels must match exactly; "
                "`prefix` searches by their start.",
            )
        return self._places[np.unique(found[[node.startswith(prefix) for node in nodes]])]

    def _rows(self, places: Ints, ranked: Nodes) -> list[ScoreRow]:
        """`ranked` must reach one place beyond the last one asked for, if there is one."""
        nodes, last = ranked[places], len(self.scores) - 1
        scores = self.scores[nodes]
        bound = np.inf if self.error_bound is None else self.error_bound
        above = self.scores[ranked[np.maximum(places - 1, 0)]] - scores
        below = scores - self.scores[ranked[np.minimum(places + 1, last)]]
        certain = ((places == 0) | (above > bound)) & ((places == last) | (below > bound))
        columns = places.tolist(), self.labels.text(nodes), scores.tolist(), certain.tolist()
        return [
            ScoreRow(rank=place + 1, node=node, score=score, certain=is_certain)
            for place, node, score, is_certain in zip(*columns, strict=True)
        ]


def _descending(scores: Floats) -> Nodes:
    """Indices by falling score, and equal scores by index, which is label order."""
    if len(scores) <= 4 * _HEAD:
        return np.argsort(-scores, kind="stable").astype(np.uint32)
    # NumPy's unstable sort is several times as fast, so sort with it twice: by score, and then
    # by the pair (group of equal scores, index).
    order = np.argsort(-scores)
    ordered = scores[order]
    keys = np.zeros(len(scores), dtype=np.uint64)
    np.cumsum(ordered[1:] != ordered[:-1], out=keys[1:])
    keys <<= np.uint64(32)
    keys |= order.view(np.uint64)
    keys.sort()
    return keys.astype(np.uint32)


def _best(scores: Floats, count: int) -> Nodes:
    """The first `count` of `_descending(scores)`, in linear time."""
    sample = scores[::_SAMPLE_STRIDE]
    if len(sample) <= count:
        return _descending(scores)[:count]
    floor = np.sort(sample)[-count]  # at least `count` scores reach it
    above = np.flatnonzero(scores > floor)
    best = above[_descending(scores[above])[:count]]
    if len(best) < count:
        best = np.concatenate([best, np.flatnonzero(scores == floor)[: count - len(best)]])
    return best.astype(np.uint32)


def _sorted_slice(values: Nodes, start: int, stop: int) -> Ints:
    """`sorted(values)[start:stop]` by selection, which reorders `values`."""
    if start < stop:
        values.partition(stop - 1)
        values[:stop].partition(start)
    return np.sort(values[start:stop]).astype(np.int64)


def _prefix_runs(labels: Labels, prefix: str) -> list[tuple[int, int]]:
    """The runs of nodes whose labels start with `prefix`, by bisection."""
    values = labels.values
    if values.dtype == pl.String:

        def start_of(label: str) -> str:
            return label[: len(prefix)]

        return [
            (bisect_left(values, prefix, key=start_of), bisect_right(values, prefix, key=start_of))
        ]
    return [
        (bisect_left(values, low), bisect_right(values, high))
        for low, high in _integer_ranges(prefix, max(abs(values[0]), abs(values[-1])))
    ]


def _integer_ranges(prefix: str, largest: int) -> Iterator[tuple[int, int]]:
    """The integers whose text starts with `prefix`: 12, 120 to 129, 1200 to 1299 and so on."""
    if prefix == "-":
        yield -largest, -1
    elif prefix == "0":
        yield 0, 0
    elif re.fullmatch(r"-?[1-9][0-9]{0,40}", prefix):
        low = high = abs(int(prefix))
        while low <= largest:
            yield (-high, -low) if prefix.startswith("-") else (low, high)
            low, high = 10 * low, 10 * high + 9
