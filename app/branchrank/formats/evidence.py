"""The one check between a guessed reading and its graph.

Whatever has two columns can be read as links, and an error bound says nothing about that. So each
draft is searched for signs that it is not what it was taken for. A sign becomes a question, which
shows the rows in doubt and the options that settle it. What an option has settled is no guess.
"""

import re
from bisect import bisect_left
from collections.abc import Callable

import numpy as np
import polars as pl

from branchrank.advice import Advice, to
from branchrank.arrays import Flags, Ints
from branchrank.errors import InvalidInput
from branchrank.formats.draft import Draft
from branchrank.formats.links import no_links
from branchrank.formats.notes import note_labels
from branchrank.formats.reading import Reading, in_role, shorten
from branchrank.formats.report import Imported
from branchrank.formats.streams.shards import require_links_at_both_ends
from branchrank.formats.tables import names as usual
from branchrank.formats.tables.columns import named_ends
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.lists import items_of
from branchrank.formats.tables.separator import SEPARATORS
from branchrank.graph import Graph
from branchrank.graph.labels import prefix_run
from branchrank.space import places_of, windows

_AS_LINKS = to("take every row as a link, with its labels as they are", format="edges")
_SAMPLE = 1000
# Tags and brackets that the separator has cut open, objects, and the sections of graph files.
_DEBRIS = (
    r"""^(<(/?\w+|\w+\s+[\w:-]+=[^>]*)$|(Row)?[(\[][^)\]]*$|\{\s*["'].*:"""
    r"|(?i:\*(edges|arcs|vertices)\b|(node|edge)def>))"
)
_TAG = r"^<(/\w+>|\w+\s+[\w:-]+=|[?!]\w|\w+>.*</)"
_LIST = r"""(?s)^[\[{]\s*(["'].*["']|.*,.*)?\s*[\]}]$"""
_HEADER_WORDS = [
    spelling
    for word in (*usual.SOURCES[:3], "node1")
    for spelling in (word, word.title(), word.upper())
]


def accept(reading: Reading, draft: Draft) -> Imported:
    reading.refuse_unheeded_options()
    for sign in _SIGNS:
        if question := sign(reading, draft):
            raise question
    is_whole = reading.options.missing_shards == "refuse" and not reading.options.where
    if reading.facts["format"] == "common-crawl" and is_whole:
        require_links_at_both_ends(draft.graph)
    note_labels(reading, draft)
    return reading.finish(draft.graph)


def _no_link_used(reading: Reading, draft: Draft) -> InvalidInput | None:
    is_table = draft.heading or (draft.node_list and reading.facts["format"] == "edges")
    if is_table and not len(draft.graph.targets):
        return no_links(reading, reading.facts.get("files", ["The table"])[0])
    return None


def _site_folded_away(reading: Reading, draft: Draft) -> InvalidInput | None:
    collapse = draft.collapse
    if (
        not collapse
        or reading.options.fold_canonicals
        or not 1 < collapse.folded > collapse.pages / 2
    ):
        return None
    shown = ", ".join(shorten(f"{page} → {canonical}") for page, canonical in collapse.examples)
    return InvalidInput(
        "site_folded_away",
        f"Canonicals would fold {collapse.folded:,} of the site's {collapse.pages:,} pages into "
        f"one page or off the site, as a faulty template does: {shown}.",
        to("keep those pages apart", fold_canonicals=False),
        to("fold them", fold_canonicals=True),
    )


def _list_shares_no_label(reading: Reading, draft: Draft) -> InvalidInput | None:
    graph, listed, node_list = draft.graph, draft.listed, draft.node_list
    if listed is None or not node_list or node_list.rows < 2 or reading.options.node_column:
        return None
    if np.diff(graph.offsets)[listed].any() or (is_linked := _linked(graph))[listed].any():
        return None
    heading = node_list.heading
    advice = [
        to(
            f"match the links with its column {heading.title(at)!r}",
            node_column=heading.reference(at),
        )
        for at in range(heading.width)
        if is_linked[(found := graph.find(heading.values(at)))[found >= 0]].sum() * 2 > len(found)
    ]
    example = graph.labels.text([is_linked.argmax()])[0]
    return heading.refusal(
        "no_shared_nodes",
        f"shares no label with the links, whose nodes are such as {shorten(example)!r}.",
        *advice[:2],
        in_role(reading, heading.table.name, "ignored"),
        to("add its nodes, without links", node_column=heading.reference(node_list.column)),
    )


def _first_row_is_header(reading: Reading, draft: Draft) -> InvalidInput | None:
    """Or a line of counts."""
    heading, graph, columns = draft.heading, draft.graph, draft.columns
    if not heading or not draft.rows or heading.names or len(heading.body) < 2:
        return None
    first = heading.body[0]
    ends = ["".join(first.cells[columns[role] :][:1]) for role in ("source", "target")]
    is_pandas = first.cells in (["0", "1"], ["0", "1", "2"]) and heading.table.separator != "space"
    if "weight" in columns:
        is_doubtful = is_pandas
    elif ends[1] == str(reading.used - 1) and ends[0].isdigit():
        is_doubtful = reading.used > graph.node_count + 1 and _has_one_link(graph, ends[1])
    else:
        is_wordy = all(re.fullmatch(r"[^\W\d]([^\W\d]|[ ()#'-])+", end) for end in ends)
        if all(len(end) == 1 and end.isalpha() for end in ends):  # such as A,B above names
            is_wordy = all(len(label) > 1 for label in heading.values(columns["source"])[1:])
        is_doubtful = (is_wordy or is_pandas) and all(_has_one_link(graph, end) for end in ends)
    if not is_doubtful or reading.options.header is not None:
        return None
    return reading.fault(
        heading.table.base + first.line,
        "ambiguous_header",
        "may be a header or a link.",
        # Whoever has seen the two names has also settled that they are the ends of links.
        to("skip it", header=True, **(_ends(draft) if _is_two_sided(graph) else {})),
        to("read it as a link", header=False),
    )


def _labels_are_markup(reading: Reading, draft: Draft) -> InvalidInput | None:
    if (labels := _guessed_text(reading, draft)) is None:
        return None
    starts = ("<", "[", "{", "(", "*", "Row(", "edgedef>")
    nodes = np.concatenate([_starting_with(labels, start) for start in starts])
    if not len(nodes):
        return None
    is_list, is_markup, is_tag, is_bracket = (
        labels.gather(nodes).str.contains(pattern).to_numpy()
        for pattern in (_LIST, _DEBRIS, _TAG, r"^(Row)?[(\[]")
    )
    # One title may open a bracket that it never closes. A cut list does so in every row.
    if 5 * np.count_nonzero(is_markup & is_bracket) < min(len(labels), _SAMPLE):
        is_markup &= ~is_bracket
    # A whole tag is a label like any other, where names or nodes on both sides show links.
    if is_tag.any() and _guessed_ends(reading, draft) and _is_two_sided(draft.graph):
        is_markup |= is_tag
    if is_markup.any():
        problem = (
            "has markup or brackets where a label should be, so the file may be no table of links."
        )
        return _about(reading, draft, nodes[is_markup], "not_links", problem, _AS_LINKS)
    if (is_list & _are_targets_only(draft.graph, nodes)).any() and not reading.options.split:
        split = to("make a link to each item", split="comma")
        return _about(
            reading,
            draft,
            nodes[is_list],
            "list_in_cell",
            "has a list where a label should be.",
            split,
            _AS_LINKS,
        )
    return None


def _labels_list_nodes(reading: Reading, draft: Draft) -> InvalidInput | None:
    """As in `a,b|c`, where b and c are nodes themselves."""
    if (labels := _guessed_text(reading, draft)) is None or reading.options.split:
        return None
    nodes = np.arange(0, len(labels), 1 + len(labels) // _SAMPLE)
    nodes = nodes[_are_targets_only(draft.graph, nodes)]
    some = labels.gather(nodes)
    for separator, mark in SEPARATORS.items() if some.str.contains(r"[,;|\s]").any() else ():
        has_mark = some.str.contains(mark, literal=True).to_numpy()
        if not has_mark.any() or 10 * has_mark.sum() < len(nodes):
            continue
        items = items_of(some.filter(has_mark), separator).explode().drop_nulls()
        is_node = items.str.contains("^https?://").to_numpy()
        if separator != "space":  # words are often nodes beside the phrases that they make
            is_node = is_node | (draft.graph.labels.find(items) >= 0)
        if 3 * is_node.sum() >= 2 * len(items) >= 4 * has_mark.sum():
            split = to("make a link to each item", split=separator)
            problem = "seems to list several nodes where a label should be."
            return _about(
                reading, draft, nodes[has_mark], "list_in_cell", problem, split, _AS_LINKS
            )
    return None


def _header_among_rows(reading: Reading, draft: Draft) -> InvalidInput | None:
    if (
        _guessed_text(reading, draft) is None
        or not draft.heading
        or reading.options.given("header")
    ):
        return None
    graph = draft.graph
    nodes = graph.labels.find(_HEADER_WORDS)
    for node in nodes[(nodes >= 0) & (graph.offsets[nodes + 1] - graph.offsets[nodes] == 1)]:
        pair = graph.labels.text([node, graph.targets[graph.offsets[node]]]).to_list()
        is_header = usual.link_columns(pair) and pair[0] not in draft.heading.body[0].cells
        if is_header and all(_has_one_link(graph, end) for end in pair):
            problem = (
                "is another header, so the rows above it may be another table. Send them apart."
            )
            return _about(reading, draft, np.array([node]), "not_links", problem, _AS_LINKS)
    return None


def _rows_change_shape(reading: Reading, draft: Draft) -> InvalidInput | None:
    """Links between numbers, with a block above or below them that says something about each."""
    labels, rows = _guessed_text(reading, draft), draft.rows
    if labels is None or not rows or bisect_left(labels, "0") == bisect_left(labels, ":"):
        return None
    is_number = labels.str.contains(r"^[0-9]+$").to_numpy()
    worded: list[int] = []
    described: set[int] = set()
    for (sources, targets, _), _, start in rows.parts():
        found = np.flatnonzero(~(is_number[sources] & is_number[targets]))
        if len(found) > len(labels) - len(worded):
            return None
        ids = np.where(is_number[sources[found]], sources[found], targets[found])
        worded += (start + found).tolist()
        described.update(ids.tolist())
    if not 1 < len(worded) == len(described) < rows.count - 1:
        return None
    if worded[-1] - worded[0] >= len(worded) or (worded[0] > 1 and worded[-1] < rows.count - 1):
        return None
    change = worded[-1] + 1 if worded[0] <= 1 and worded[-1] < rows.count - 1 else worded[0]
    return reading.fault(
        rows.place_of(change),
        "not_links",
        "starts rows of another shape, so the file may hold a list of nodes as well as links. "
        f"Send those as two files. {reading.quote(rows.place_of(change - 1))}",
        _AS_LINKS,
    )


def _name_points_backwards(reading: Reading, draft: Draft) -> InvalidInput | None:
    if (heading := _guessed_ends(reading, draft)) is None or not draft.graph.directed:
        return None
    source, target = (heading.title(draft.columns[role]) for role in ("source", "target"))
    if not usual.may_be_turned(source, target):
        return None
    ends = _ends(draft)
    return heading.refusal(
        "columns_needed",
        f"has the columns {source!r} and {target!r}, so its links may run backwards.",
        to(
            f"read links from {target!r} to {source!r}",
            source=ends["target"],
            target=ends["source"],
        ),
        to(f"read links from {source!r} to {target!r}", **ends),
    )


def _no_node_on_both_sides(reading: Reading, draft: Draft) -> InvalidInput | None:
    """A log of events or a list of nodes has two columns too."""
    heading, graph = _guessed_ends(reading, draft), draft.graph
    if heading is None or reading.options.format or not graph.directed:
        return None
    ends = [draft.columns[role] for role in ("source", "target")]
    source, target = map(heading.title, ends)
    is_named = heading.names and not usual.are_counted([source, target]) and not source.isdigit()
    are_unlike = heading.is_numeric(ends[0]) != heading.is_numeric(ends[1])
    if (not is_named and not are_unlike) or usual.are_two_kinds(source, target):
        return None
    degrees = np.diff(graph.offsets)
    sources = int(np.count_nonzero(degrees))
    has_a_row_each = sources == reading.used > (1 if is_named else 2)
    is_star = sources == 1 or (sources == graph.node_count - 1 and not (is_named and are_unlike))
    is_fact = has_a_row_each and usual.plain(target) in usual.NODE_FACTS
    if not is_fact and (is_star or not (is_named or has_a_row_each) or not _is_two_sided(graph)):
        return None
    guess = "a list of nodes" if has_a_row_each else "a log of events or another table"
    return heading.refusal(
        "not_links",
        f"may be {guess}, and no table of links: nothing shows that its columns {source!r} and "
        f"{target!r} hold the same kind of node.",
        to(f"read links from {source!r} to {target!r} all the same", **_ends(draft)),
    )


_SIGNS: tuple[Callable[[Reading, Draft], InvalidInput | None], ...] = (
    _site_folded_away,
    _no_link_used,
    _labels_are_markup,
    _labels_list_nodes,
    _rows_change_shape,
    _first_row_is_header,
    _header_among_rows,
    _name_points_backwards,
    _no_node_on_both_sides,
    _list_shares_no_label,
)


def _guessed_text(reading: Reading, draft: Draft) -> pl.Series | None:
    """The labels, if they are text from a table that nobody has called a list of links."""
    labels = draft.graph.labels.values
    is_guess = draft.heading and draft.rows and not reading.options.format
    return (
        labels
        if is_guess and labels.dtype == pl.String and draft.graph.input_order is None
        else None
    )


def _guessed_ends(reading: Reading, draft: Draft) -> Heading | None:
    """The table, if only their places made two columns the source and the target."""
    heading, is_told = draft.heading, reading.options.given("source", "target")
    is_plain = reading.facts["format"] in ("edges", "crawl")
    return heading if heading and is_plain and not is_told and not named_ends(heading) else None


def _ends(draft: Draft) -> dict[str, str]:
    assert draft.heading
    return {role: draft.heading.reference(draft.columns[role]) for role in ("source", "target")}


def _about(
    reading: Reading, draft: Draft, nodes: Ints, code: str, problem: str, *advice: Advice
) -> InvalidInput | None:
    """The question about the first row that has one of `nodes`."""
    assert draft.rows
    is_meant = np.zeros(draft.graph.node_count, dtype=np.bool_)
    is_meant[nodes] = True
    place = draft.rows.first_with(is_meant)
    return None if place is None else reading.fault(place, code, problem, *advice)


def _starting_with(labels: pl.Series, start: str) -> Ints:
    """Some nodes whose labels do, by bisection."""
    run = prefix_run(labels, start)
    return np.arange(run[0], min(run[1], run[0] + _SAMPLE))


def _are_targets_only(graph: Graph, nodes: Ints) -> Flags:
    has_none: Flags = graph.offsets[nodes + 1] == graph.offsets[nodes]
    return has_none | (not graph.directed)


def _is_two_sided(graph: Graph) -> bool:
    """Whether no node is both a source and a target."""
    is_source = graph.offsets[1:] > graph.offsets[:-1]
    parts = (slice(_SAMPLE), *windows(len(graph.targets)))
    return not any(is_source[graph.targets[part]].any() for part in parts)


def _linked(graph: Graph) -> Flags:
    is_linked: Flags = graph.offsets[1:] > graph.offsets[:-1]
    for part in windows(len(graph.targets)):
        is_linked[graph.targets[part]] = True
    return is_linked


def _has_one_link(graph: Graph, label: str) -> bool:
    (node,) = graph.labels.find([label])
    if node < 0:
        return False
    leaving = graph.offsets[node + 1] - graph.offsets[node]
    arriving = len(places_of(node, graph.targets)) if graph.directed and leaving < 2 else 0
    return bool(leaving + arriving == 1)
