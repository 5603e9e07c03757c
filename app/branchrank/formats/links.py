"""Where every reader's rows of links end up, to be checked, accounted for and made a Graph."""

from dataclasses import replace

import numpy as np
import polars as pl

from branchrank.arrays import Flags, Floats, Ints, Nodes
from branchrank.errors import InvalidInput, name_some
from branchrank.formats.cells import Cells
from branchrank.formats.reading import EXAMPLES, Reading, check_limit, shorten
from branchrank.graph import Graph, Labels, build_graph, encode_labels
from branchrank.graph.build import with_reverses
from branchrank.graph.labels import LabelColumns

_SOURCE, _TARGET, _NODE = range(3)
_TYPED_NODES = 10_000


class LinkRows:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._labels = LabelColumns(3)
        self._places: list[Ints | range] = []
        self._weights: list[Floats | None] = []
        self._mutual: list[Flags | bool] = []
        self._node_facts: list[pl.DataFrame] = []

    def add(
        self,
        places: Ints,
        sources: Cells,
        targets: Cells,
        weights: Floats | None = None,
        mutual: Flags | bool = False,
    ) -> None:
        """Take a link for each of `places`. A `mutual` one goes both ways."""
        if not len(places):
            return
        for column, role, cells in ((_SOURCE, "source", sources), (_TARGET, "target", targets)):
            labels = checked_labels(self.reading, cells, places, role)
            self._labels.append(column, labels.values, labels.picks)
        is_run = places[-1] - places[0] == len(places) - 1 and (places[1:] > places[:-1]).all()
        self._places.append(range(places[0], places[-1] + 1) if is_run else places)
        self._weights.append(weights)
        self._mutual.append(mutual)

    def add_nodes(self, places: Ints, ids: Cells, **facts: pl.Series) -> None:
        """Take nodes that may have no links, with facts such as `status_code`.

        The fact `name` replaces the ids, if each node has a name of its own.
        """
        values = checked_labels(self.reading, ids, places, "node").rows()
        self._labels.append(_NODE, values)
        if "name" in facts:
            _check_length(self.reading, Cells(facts["name"].fill_null("")), places)
        if len(values):
            self._node_facts.append(
                pl.DataFrame({"node": np.zeros(len(values), np.uint32), **facts})
            )

    def graph(self) -> Graph:
        reading = self.reading
        labels, (sources, targets, listed) = self._labels.encode()
        check_limit(reading.limits, "nodes", len(labels), "The graph")
        reading.step()
        if not len(labels) and (files := reading.facts.get("files")):
            detail = f"{files[0]} gave no nodes. Send at least one link, and check any row filter."
            raise InvalidInput("empty_graph", detail, file=files[0])
        attributes = self._attributes(len(labels), listed)
        if attributes is not None and "name" in attributes:
            self._check_listed(labels, listed, sources, targets)
            labels, attributes, numbers = self._apply_names(labels, attributes)
            sources, targets = numbers[sources], numbers[targets]
        _note_look_alikes(reading, labels.values)
        graph = self._build(labels, sources, targets)
        return replace(graph, attributes=attributes)

    def _build(self, labels: Labels, sources: Nodes, targets: Nodes) -> Graph:
        reading, options = self.reading, self.reading.options
        weights = self._all_weights()
        mutual = self._all_mutual() if options.directed is None else not options.directed
        both = sources, targets, weights
        if not isinstance(mutual, bool):
            both = with_reverses(*both, mutual)
            reading.note(
                "Some links are undirected. Each of those became a link in each direction."
            )
        duplicates = options.duplicates or "sum"
        graph = build_graph(labels, *both, directed=mutual is not True, duplicates=duplicates)

        zero = np.flatnonzero(weights == 0) if weights is not None else np.empty(0, np.int64)
        reading.skip("zero_weight", self._places_of(zero[:EXAMPLES]), len(zero))
        links = len(sources) - len(zero)
        repeats = links - graph.edge_count
        if not isinstance(mutual, bool):
            repeats = len(repeated_rows(sources, targets, weights, mutual))
        reading.facts["repeats"] = repeats
        reading.used += links
        if repeats and duplicates == "once":
            examples = first_repeats(sources, targets, weights, mutual)
            reading.skip("repeat", self._places_of(examples), repeats)
            reading.used -= repeats
        return graph

    def _all_weights(self) -> Floats | None:
        if all(weights is None for weights in self._weights):
            return None
        pieces = zip(self._places, self._weights, strict=True)
        return np.concatenate([np.ones(len(rows)) if w is None else w for rows, w in pieces])

    def _all_mutual(self) -> Flags | bool:
        if not any(np.any(flags) for flags in self._mutual):
            return False
        if all(np.all(flags) for flags in self._mutual):
            return True
        pieces = zip(self._places, self._mutual, strict=True)
        return np.concatenate([np.broadcast_to(flags, len(rows)) for rows, flags in pieces])

    def _places_of(self, rows: Ints) -> list[int]:
        starts = np.cumsum([0, *map(len, self._places)])
        pieces = np.searchsorted(starts, rows, side="right") - 1
        return [self._places[i][row - starts[i]] for i, row in zip(pieces, rows, strict=True)]

    def _attributes(self, node_count: int, listed: Nodes) -> pl.DataFrame | None:
        if all(facts.width == 1 for facts in self._node_facts):
            return None
        facts = pl.concat(self._node_facts, how="diagonal").with_columns(node=listed)
        nodes = pl.DataFrame({"node": np.arange(node_count, dtype=np.uint32)})
        first = facts.unique("node", keep="first")
        return nodes.join(first, on="node", how="left", maintain_order="left").drop("node")

    def _check_listed(self, labels: Labels, listed: Nodes, sources: Nodes, targets: Nodes) -> None:
        is_listed = np.zeros(len(labels), dtype=np.bool_)
        is_listed[listed] = True
        if not is_listed.all():
            rows = np.flatnonzero(~(is_listed[sources] & is_listed[targets]))[:1]
            node = targets[rows] if is_listed[sources[rows]].all() else sources[rows]
            raise self.reading.fault(
                self._places_of(rows)[0],
                "unknown_node",
                f"links the node {shorten(labels.text(node)[0])!r}, which is not in the list of "
                "nodes. Send the whole list that belongs to these links.",
            )

    def _apply_names(
        self, ids: Labels, attributes: pl.DataFrame
    ) -> tuple[Labels, pl.DataFrame | None, Nodes]:
        names = attributes["name"].fill_null("")
        labels, (numbers,) = encode_labels(names)
        if len(labels) < len(ids) or (names == "").any():
            self.reading.note("Nodes keep their ids, since some share a name or have none.")
            return ids, attributes.rename({"name": "label"}), np.arange(len(ids), dtype=np.uint32)
        others = attributes.drop("name")
        return labels, others[np.argsort(numbers)] if others.width else None, numbers


def _note_look_alikes(reading: Reading, labels: pl.Series) -> None:
    """Labels are kept exactly, but in a graph small enough to be typed, twins may be slips."""
    if labels.dtype != pl.String or len(labels) > _TYPED_NODES:
        return
    look = (
        labels.str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"[\s\p{Cc}\p{Cf},]|\.$", "")
    )
    number = look.cast(pl.Float64, strict=False)
    look = look.zip_with((number.abs() < 1e15).fill_null(False).not_(), number.cast(pl.String))
    if (twins := look.is_duplicated()).any():
        first = [shorten(label) for label in labels.filter(look == look.filter(twins)[0])]
        reading.note(f"Some labels look alike but are different nodes, such as {name_some(first)}.")


def checked_labels(reading: Reading, cells: Cells, places: Ints, role: str) -> Cells:
    labels = cells.as_labels()
    if labels.is_text and _check_length(reading, labels, places) == 0:
        row = labels.spread(labels.values == "").argmax()
        raise reading.fault(
            places[row], "malformed_row", f"has no {role}. Fill it in or remove it."
        )
    return labels


def _check_length(reading: Reading, labels: Cells, places: Ints) -> int:
    """The length of the shortest label, unless the longest is past the limit."""
    sizes = labels.lengths
    if (longest := int(sizes.max(initial=0))) > reading.limits.label_bytes:
        where = reading.where(places[labels.spread(pl.Series(sizes)).argmax()])
        check_limit(reading.limits, "label_bytes", longest, f"A label in {where}")
    return int(sizes.min(initial=1))


def repeated_rows(
    sources: Nodes, targets: Nodes, weights: Floats | None = None, mutual: Flags | bool = False
) -> Ints:
    """The rows whose link an earlier row has too. A row of weight 0 has no link."""
    turned = mutual & (sources > targets)
    first, second = np.where(turned, targets, sources), np.where(turned, sources, targets)
    keys = pl.Series(first.astype(np.int64) << 32 | second)
    rows = np.arange(len(keys)) if weights is None else np.flatnonzero(weights)
    repeated: Ints = rows[~keys.gather(rows).is_first_distinct().to_numpy()]
    return repeated


def first_repeats(
    sources: Nodes, targets: Nodes, weights: Floats | None = None, mutual: Flags | bool = False
) -> Ints:
    """Some of the first `repeated_rows`, found without a look at all rows where they come early."""
    flags = np.broadcast_to(mutual, len(sources))
    for count in (100_000, len(sources)):
        some = None if weights is None else weights[:count]
        if len(rows := repeated_rows(sources[:count], targets[:count], some, flags[:count])):
            break
    return rows[:EXAMPLES]
