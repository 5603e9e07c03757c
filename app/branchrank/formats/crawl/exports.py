"""The columns and words of each crawler's export."""

from contextlib import suppress
from functools import lru_cache
from urllib.parse import urljoin

import numpy as np
import polars as pl
from numpy.typing import NDArray

from branchrank.arrays import Flags, Floats
from branchrank.errors import InvalidInput, name_some
from branchrank.formats.cells import Cells
from branchrank.formats.crawl.rows import NO_STATUS, CrawlRows, Kind
from branchrank.formats.options import CRAWL_OPTIONS
from branchrank.formats.reading import Reading
from branchrank.formats.tables import names as usual
from branchrank.formats.tables.columns import choose_columns, given_columns, selected_rows
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.names import plain, words
from branchrank.formats.tables.nodes import STATUS, node_heading, status_codes
from branchrank.formats.tables.table import Batch, Table
from branchrank.formats.weights import Weights

_ANCHORS = "anchor anchortext ancla textodeanclaje anker ankertext ancre ancrage ancora"
_LINK_FACTS = {
    "follow": "follow seguir folgen suivre segui",
    "nofollow": "isnofollow nofollow",
    "rel": "rel",
    "status": " ".join(["targethttpstatuscode", *STATUS]),
    "position": "linkposition posiciondelenlace positiondulien posizionedellink position",
}
# For each tool, the names of each role's column. Earlier names win.
_COLUMNS = {
    "screaming-frog": {
        "source": "source from fuente origen desde quelle von de origine sorgente",
        "target": "destination to destino hasta ziel nach vers destinazione",
        "type": "type tipo typ",
        "anchor": _ANCHORS,
        **_LINK_FACTS,
    },
    "ahrefs": {
        "source": "sourceurl referringpageurl",
        "target": "targeturl linkurl",
        "type": "linktype",
        **_LINK_FACTS,
    },
    "advertools": {
        "source": "url",
        "target": "linksurl",
        "nofollow": "linksnofollow",
        "redirects": "redirecturls",
        "canonical": "canonical",
        "status": "status",
    },
}
_PAGE_COLUMNS = {
    "status": " ".join(STATUS),
    "redirect": "redirecturl redirecturi urlderedireccion weiterleitungsurl urlderedirection",
    "canonical": "canonicallinkelement1 canonical canonicalurl elementodeenlacecanonico1",
    "content": "contenttype content tipodecontenido inhaltstyp typedecontenu",
}
_HYPERLINKS = "hyperlink href ahref hreflink hipervinculo hiperenlace hyperlien lienhypertexte"
_KIND_WORDS = {
    Kind.REDIRECT: "redirec refresh weiterleitung umleitung reindirizz",
    Kind.CANONICAL: "canoni kanoni",
    Kind.EMBED: "image img bild immagine css javascript js swf flash font",
}
# A spreadsheet saves these in its own language.
_TRUE = words("true 1 yes verdadero verdadeiro wahr vrai vero waar sant sand prawda истина")
_FALSE = words("false 0 no falso falsch faux onwaar falskt usann falsk fałsz ложь")
# For each role, the words for a link that is followed, and for one that is not.
_FOLLOW_WORDS = {
    "follow": ([*_TRUE, "follow", "dofollow"], [*_FALSE, "nofollow"]),
    "nofollow": ([*_FALSE], [*_TRUE, "nofollow"]),
}


def find_tool(heading: Heading) -> str | None:
    """The crawler that wrote this table, or "crawl" for other links under the crawl rules."""
    options = heading.table.reading.options
    if options.format is not None:
        return options.format if options.format in (*_COLUMNS, "crawl") else None
    for tool, roles in _COLUMNS.items():
        found = _find(heading, roles)
        if "source" in found and "target" in found:
            kinds = set(map(_kind, heading.values(found["type"]))) if "type" in found else set()
            marks = found.keys() & {"follow", "nofollow", "anchor", "position"}
            if tool == "advertools" or Kind.LINK in kinds or marks & {"follow", "nofollow"}:
                return tool
            if tool == "screaming-frog" and marks and "status" in found:
                return tool
    return "crawl" if options.given(*CRAWL_OPTIONS) else None


def lists_backlinks(heading: Heading) -> bool:
    return usual.find(heading.names or [], ["referringpageurl"]) is not None


def read_export(rows: CrawlRows, heading: Heading, tool: str) -> None:
    reading = rows.reading
    if tool == "crawl":
        columns = _find(heading, _LINK_FACTS) | choose_columns(heading)
        columns.pop("type", None)
    else:
        columns = _find(heading, _COLUMNS[tool]) | given_columns(heading)
    if not {"source", "target"} <= columns.keys():
        problem = f"lacks the columns of {tool}'s links. Send them as source and target."
        raise heading.refusal("columns_needed", problem)
    positions = _Positions(heading, columns)
    # In older Screaming Frog exports, a row that is no link is one field short.
    is_old = "type" in columns and "position" not in columns and tool == "screaming-frog"
    if not is_old:
        columns.pop("anchor", None)
    if columns.keys() & {"follow", "nofollow"}:
        columns.pop("rel", None)
    weights = Weights(reading)
    for batch in selected_rows(heading, columns, heading.width - is_old):
        if tool == "advertools":
            _add_advertools(rows, batch)
            continue
        batch, kinds = _typed(reading, batch)
        weight = positions.weights(batch)
        if "weight" in batch:
            weight = weight * weights.read(batch["weight"], batch.places)
        followed = _followed(reading, batch, kinds == Kind.LINK)
        statuses = np.where(kinds == Kind.EMBED, NO_STATUS, _statuses(batch))
        rows.add(batch.places, batch["source"], batch["target"], kinds, followed, weight, statuses)
    positions.check_all_met()


def read_pages(rows: CrawlRows, table: Table) -> None:
    """A list of crawled URLs, such as Screaming Frog's Internal:All."""
    heading, address = node_heading(table)
    columns = {"source": address} | _find(heading, _PAGE_COLUMNS)
    for batch in table.batches(heading.select(columns)):
        rows.reading.skip("node", batch.places)
        urls, statuses = batch["source"], _statuses(batch)
        kinds = np.full(len(batch.places), Kind.PAGE)
        if "content" in batch:
            is_page = batch["content"].each(lambda text: text.str.contains("(?i)html|^[^/]*$"))
            kinds[~is_page & (statuses < 300)] = Kind.EMBED  # an error's type says nothing
        rows.add(batch.places, urls, urls, kinds, statuses=statuses, counted=False)
        _add_pointers(rows, batch, "redirect", Kind.REDIRECT)
        _add_pointers(rows, batch, "canonical", Kind.CANONICAL)


def _find(heading: Heading, roles: dict[str, str]) -> dict[str, int]:
    found = {role: usual.find(heading.names or [], names.split()) for role, names in roles.items()}
    return {role: column for role, column in found.items() if column is not None}


@lru_cache(1024)
def _kind(word: str) -> Kind:
    word = plain(word)
    if word in _HYPERLINKS.split() or word == "collegamentoipertestuale":
        return Kind.LINK
    matches = (kind for kind, parts in _KIND_WORDS.items() if any(p in word for p in parts.split()))
    return next(matches, Kind.OTHER)


def _typed(reading: Reading, batch: Batch) -> tuple[Batch, NDArray[np.int8]]:
    """The rows that bear on the graph, and the kind of each."""
    if "type" not in batch:
        return batch, np.full(len(batch.places), Kind.LINK, dtype=np.int8)
    for row in np.flatnonzero(batch["type"].among([""]))[:1]:
        raise reading.fault(batch.places[row], "malformed_row", "has no type, such as Hyperlink.")
    kinds = batch["type"].each(_kinds).copy()
    if "anchor" in batch:  # older exports have no type for a redirect
        is_named = batch["anchor"].each(lambda text: text == "Redirect")
        kinds[is_named & batch["type"].among(["href", "ahref"])] = Kind.REDIRECT
    kept = kinds != Kind.OTHER
    if not kept.all():
        reading.skip("not_a_hyperlink", batch.places[~kept])
        return batch.keep(kept), kinds[kept]
    return batch, kinds


def _kinds(types: pl.Series) -> pl.Series:
    distinct = types.unique()
    kinds = [int(_kind(word)) for word in distinct]
    return types.replace_strict(distinct, kinds, return_dtype=pl.Int8)


def _followed(reading: Reading, batch: Batch, is_link: Flags | bool = True) -> Flags | bool:
    if "rel" in batch:
        return ~batch["rel"].each(
            lambda text: text.str.contains(r"(?i)\b(nofollow|ugc|sponsored)\b")
        )
    for role, (yes, no) in _FOLLOW_WORDS.items():
        if role in batch:
            followed = batch[role].among([*yes, ""])
            for row in np.flatnonzero(~(followed | batch[role].among(no)) & is_link)[:1]:
                problem = f"has neither true nor false for {role}."
                raise reading.fault(batch.places[row], "malformed_row", problem)
            return followed
    reading.note("No column says which links are nofollow, so all were followed.")
    return True


def _statuses(batch: Batch) -> NDArray[np.int16]:
    if "status" not in batch:
        return np.full(len(batch.places), NO_STATUS, dtype=np.int16)
    return status_codes(batch["status"]).fill_null(NO_STATUS).to_numpy()


def _add_pointers(rows: CrawlRows, batch: Batch, role: str, kind: Kind) -> None:
    """Each page's redirect or canonical, where it has one."""
    if role in batch:
        some = batch.keep(~batch[role].among([""]))
        targets = some[role].rows().cast(pl.String).str.replace(r"(?s)@@.*", "")
        pages = some["source"].rows().cast(pl.String)
        for row in targets.str.contains("://").not_().arg_true():  # as the page wrote it
            with suppress(ValueError):
                targets[row] = urljoin(pages[row], targets[row])
        rows.add(some.places, some["source"], Cells(targets), kind, counted=False)


def _add_advertools(rows: CrawlRows, batch: Batch) -> None:
    """A row is a page, with lists joined by @@. Each link counts as a row of the report."""
    reading, urls = rows.reading, batch["source"]
    rows.add(batch.places, urls, urls, Kind.PAGE, statuses=_statuses(batch), counted=False)
    _add_pointers(rows, batch, "canonical", Kind.CANONICAL)
    if "redirects" in batch:  # the URLs that led to this page
        owners, steps = _items(batch["redirects"])
        ends = Cells(urls.rows().gather(owners))
        rows.add(batch.places[owners], steps, ends, Kind.REDIRECT, counted=False)
    owners, targets = _items(batch["target"])
    counts = np.bincount(owners, minlength=len(batch.places))
    reading.skip("no_links", batch.places[counts == 0])
    links = Batch(
        batch.places[owners], {"source": Cells(urls.rows().gather(owners)), "target": targets}
    )
    if "nofollow" in batch:
        flagged, flags = _items(batch["nofollow"])
        flag_counts = np.bincount(flagged, minlength=len(counts))
        for row in np.flatnonzero((flag_counts != counts) & (flag_counts > 0))[:1]:
            problem = f"has {counts[row]} links_url but {flag_counts[row]} links_nofollow."
            raise reading.fault(batch.places[row], "malformed_row", problem)
        padded = pl.repeat("", len(owners), eager=True)
        links.columns["nofollow"] = Cells(
            padded.scatter(np.flatnonzero(flag_counts[owners]), flags.values)
        )
    rows.add(links.places, links["source"], targets, Kind.LINK, _followed(reading, links))


def _items(cells: Cells) -> tuple[NDArray[np.int64], Cells]:
    """The items of each row's list, and the row of each."""
    text = cells.rows().cast(pl.String)
    filled = np.flatnonzero((text != "").to_numpy())
    lists = text.gather(filled).str.split("@@")
    return filled.repeat(lists.list.len().to_numpy()), Cells(lists.explode())


class _Positions:
    """Weights by where on its page a link stands."""

    def __init__(self, heading: Heading, columns: dict[str, int]) -> None:
        rules = (rule.rpartition(":") for rule in heading.table.reading.options.position_weights)
        self._weights = {name.strip().lower(): float(weight) for name, _, weight in rules}
        self._met: set[str] = set()
        self._heading = heading
        if self._weights and "position" not in columns:
            raise heading.refusal("unknown_column", "has no Link Position for position_weights.")

    def weights(self, batch: Batch) -> Floats | float:
        if not self._weights:
            return 1.0
        names = batch["position"].values.cast(pl.String).str.to_lowercase()
        self._met.update(names.unique())
        weights = names.replace_strict(self._weights, default=1.0, return_dtype=pl.Float64)
        return batch["position"].spread(weights)

    def check_all_met(self) -> None:
        unmet = sorted(self._weights.keys() - self._met)
        detail = (
            f"No link has the position {name_some(unmet)}. Found: {name_some(sorted(self._met))}."
        )
        if unmet and len(unmet) == len(self._weights):
            raise InvalidInput("unknown_position", detail, file=self._heading.table.name)
        if unmet:
            self._heading.table.reading.note(detail)
