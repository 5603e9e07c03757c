"""Score rows: a node's place and score, with what the graph knows about it."""

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from branchrank.analysis.nodes import in_degrees, page_facts
from branchrank.arrays import Flags, Floats, Ints, Nodes
from branchrank.graph import Graph
from branchrank.graph.graph import METRIC


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class ScoreRow(Answer):
    rank: int
    """The place in the whole ranking, from 1."""
    node: str
    score: float | None
    """Null only for the `steps` of a walk that may never end. Those rank first."""
    certain: bool
    """The gaps to both neighbours exceed the error bound, so this place is proven."""
    log_score: float
    """From 0 to 100 for the best node: 100 · ln(1 + n·score) / ln(1 + n·best), with n nodes."""
    in_links: int
    out_links: int
    status_code: int | None = Field(None, exclude_if=lambda code: code is None)
    """Only for a crawled page."""
    blocked: bool | None = Field(None, exclude_if=lambda blocked: not blocked)
    """Only for a page that robots.txt kept the crawler from."""
    label: str | None = Field(None, exclude_if=lambda label: label is None)
    """Only if a table of nodes gave one."""
    depth: int | None = None
    """Crawls: clicks from the home page, by followed links. Null if none leads here."""
    indexable: bool | None = None
    crawled: bool | None = None
    """Crawls: whether the page was fetched. Like `indexable`, it is null if that is unknown."""
    metrics: dict[str, float | None] | None = Field(
        None, exclude_if=lambda metrics: metrics is None
    )
    """Only if the graph was imported with some."""


def score_table(
    graph: Graph, nodes: Nodes | Ints, scores: Floats, places: Ints, best: float
) -> pl.DataFrame:
    """The columns of `ScoreRow`, without `certain`."""
    table = pl.DataFrame(
        {
            "node": graph.labels.text(nodes),
            "score": pl.Series(scores).set(pl.Series(scores == np.inf), None),
            "rank": places + 1,
            "log_score": _log_scores(scores, best, graph.node_count),
            "in_links": in_degrees(graph)[nodes].astype(np.int64),
            "out_links": graph.offsets[1:][nodes] - graph.offsets[nodes],
        }
    )
    facts = page_facts(graph)
    return table if facts is None else table.hstack(facts[nodes])


def score_rows(table: pl.DataFrame, certain: Flags) -> list[ScoreRow]:
    if metrics := [
        one.alias(one.name.removeprefix(METRIC)) for one in table if one.name.startswith(METRIC)
    ]:
        table = table.with_columns(metrics=pl.DataFrame(metrics).to_struct())
    rows = zip(table.iter_rows(named=True), certain.tolist(), strict=True)
    return [ScoreRow(**row, certain=is_certain) for row, is_certain in rows]


def are_certain(above: Floats, scores: Floats, below: Floats, gap: float | None) -> Flags:
    """`above` and `below` are the neighbours' scores, infinite where there is none."""
    with np.errstate(invalid="ignore"):  # two infinite scores tie
        nearest = np.minimum(above - scores, scores - below)
    return np.isinf(nearest) if gap is None else nearest > gap


def _log_scores(scores: Floats, best: float, count: int) -> Floats:
    """Unlike a scale from the lowest score, this one does not rest on digits below the bound."""
    logs: Floats = np.log(np.append(scores, [best, 0]).clip(0, 1e300) + 1 / count)
    logs -= logs[-1]
    return np.round(100 * logs[:-2] / (float(logs[-2]) or 1), 2)
