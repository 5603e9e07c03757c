"""Lists of nodes: one label a row, a node table, or Common Crawl's numbered hosts."""

import re
from collections.abc import Iterable

import polars as pl

from branchrank.formats.cells import Cells
from branchrank.formats.links import LinkRows
from branchrank.formats.tables import names as usual
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.names import words
from branchrank.formats.tables.table import Table

IDS = words("address direccion adresse indirizzo id node nodeid nodes url vertex page name label")
STATUS = words(
    "statuscode httpstatuscode codigoderespuesta codigodeestado codehttp codedestatut "
    "codicedistato status"
)
_TOP_LEVEL = re.compile(r"[a-z]{2}|com|org|net|edu|gov|info|biz|xn--.*")


def node_heading(table: Table) -> tuple[Heading, int]:
    """The list's heading, and the column that links refer to."""
    rows = [row for row in table.head if row.cells]
    if table.names is not None:
        return Heading(table, table.names, 0, rows), usual.find(table.names, IDS) or 0
    for index, row in enumerate(rows[:3]):
        is_title = all(len(above.cells) < len(row.cells) for above in rows[:index])
        if is_title and (column := usual.find(row.cells, IDS)) is not None:
            return Heading(table, row.cells, row.line, rows[index + 1 :]), column
    numbered = [usual.is_number(row.cells[0]) for row in rows]
    if len(rows) > 1 and not numbered[0] and all(numbered[1:]):
        return Heading(table, rows[0].cells, rows[0].line, rows[1:]), 0
    return Heading(table, None, None, rows), 0


def read_nodes(links: LinkRows, shards: Iterable[Table]) -> None:
    """The first shard tells for all whether hosts are spelled backwards, and for those without a
    header what their columns are."""
    reading, first_width, first_columns = links.reading, 0, {}
    for table in shards:
        heading, column = node_heading(table)
        columns = _columns(heading, column)
        if not first_width:
            first_width, first_columns = heading.width, columns
            if "name" in columns and _are_reversed_hosts(heading.values(1)):
                reading.facts["format"] = reading.options.format or "common-crawl"
        elif heading.names is None and heading.width == first_width:
            columns = first_columns
        _read_shard(links, heading, columns)


def _columns(heading: Heading, column: int) -> dict[str, int]:
    columns: dict[str, int | None] = {"id": column}
    if heading.names is not None:
        columns["label"] = usual.find(
            heading.names,
            [name for name in ("label", "name") if name != usual.plain(heading.title(column))],
        )
        columns["status_code"] = usual.find(heading.names, STATUS)
    elif heading.width > 1 and heading.is_numeric(0) and not heading.is_numeric(1):
        columns["name"] = 1
    return {role: at for role, at in columns.items() if at is not None}


def _read_shard(links: LinkRows, heading: Heading, found: dict[str, int]) -> None:
    reading = links.reading
    for batch in heading.table.batches(heading.select(found)):
        facts = {role: batch[role].rows().cast(pl.String) for role in found if role != "id"}
        if "status_code" in facts:
            facts["status_code"] = status_codes(batch["status_code"])
        if "name" in facts and reading.facts.get("format") == "common-crawl":
            facts["name"] = facts["name"].str.split(".").list.reverse().list.join(".")
        links.add_nodes(batch.places, batch["id"], **facts)
        reading.skip("node", batch.places)


def status_codes(cells: Cells) -> pl.Series:
    """Null where a cell holds none."""
    numbers = cells.values.cast(pl.Float64, strict=False).cast(pl.Int16, strict=False)
    return Cells(numbers, cells.picks).rows()


def _are_reversed_hosts(names: list[str]) -> bool:
    """Whether they read `com.example.www`: the first part is the one that repeats."""
    hosts = [name.split(".") for name in names]
    if not all(re.fullmatch(r"[\w-]+(\.[\w-]+)+", name) for name in names):
        return False
    firsts, lasts = ([host[end] for host in hosts] for end in (0, -1))
    known_first, known_last = (
        sum(map(bool, map(_TOP_LEVEL.fullmatch, p))) for p in (firsts, lasts)
    )
    if max(known_first, known_last) > len(names) / 2 and known_first != known_last:
        return known_first > known_last
    return names == sorted(names) and len(set(firsts)) < len(set(lasts))
