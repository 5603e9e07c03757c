"""Which columns of a table are the source, the target and the weight; and reading them."""

from collections.abc import Iterator

import numpy as np

from branchrank.formats.tables import names as usual
from branchrank.formats.tables.heading import Heading
from branchrank.formats.tables.names import is_number, plain
from branchrank.formats.tables.table import Batch

_ARROWS = {"->", "-->", "=>", "→"}
_PAGE_FACTS = {"statuscode", "contenttype"}
_DIRECTIONS = {"directed", "undirected", "mutual"}
# Unix times from 1990 to 2040, in seconds or milliseconds.
_TIMES = (range(63 * 10**7, 221 * 10**7), range(63 * 10**10, 221 * 10**10))


def given_columns(heading: Heading) -> dict[str, int]:
    """The columns that the options name. Those of the row filter are `where COLUMN`."""
    options = heading.table.reading.options
    named = {"source": options.source, "target": options.target, "weight": options.weight}
    if options.weight == "none":
        del named["weight"]
    columns = {role: heading.column(role, name) for role, name in named.items() if name is not None}
    for name, _, _ in (rule.partition(":") for rule in options.where):
        columns[f"where {name}"] = heading.column("where", name)
    return columns


def choose_columns(heading: Heading) -> dict[str, int]:
    """The column of each role. Where a guess could be wrong, the user is asked."""
    options, names = heading.table.reading.options, heading.names or []
    columns = given_columns(heading)
    if (pair := usual.link_columns(names)) is not None:
        free = [column for column in pair if column not in columns.values()]
        for role, column in zip(("source", "target"), pair, strict=True):
            if role not in columns and free:
                columns[role] = column if column in free else free[0]
    if options.weight is None and (weight := _named_weight(heading, columns)) is not None:
        columns["weight"] = weight
    kind = usual.find(names, ["type"])
    if kind is not None and {value.lower() for value in heading.values(kind)} & _DIRECTIONS:
        columns["type"] = kind

    others = _unclaimed(heading, columns)
    by_position = [role for role in ("source", "target") if role not in columns]
    if len(others) < len(by_position):
        raise heading.refusal(
            "columns_needed",
            "has no two columns for source and target. Send a row for each link, or name the "
            "separator or the columns.",
        )
    columns |= dict(zip(by_position, _in_link_order(heading, others, by_position), strict=False))
    if "target" in by_position and plain(heading.title(columns["target"])) in _PAGE_FACTS:
        raise heading.refusal(
            "columns_needed",
            "lists pages, not links. Send an export of links, such as All Inlinks, and this file "
            "beside it as `nodes`.",
        )
    if columns["source"] == columns["target"]:
        raise heading.refusal("columns_needed", "needs different columns for source and target.")
    others = [column for column in others if column not in columns.values()]
    if options.weight is None and others:
        _settle_others(heading, columns, others, is_guess=bool(by_position))
    return columns


def selected_rows(heading: Heading, columns: dict[str, int], fewest: int | None) -> Iterator[Batch]:
    """The data rows that pass the row filter, without totals and repeats of the header."""
    reading = heading.table.reading
    reading.facts.setdefault("columns", {role: heading.title(at) for role, at in columns.items()})
    filters: dict[str, list[str]] = {}
    for name, _, value in (rule.partition(":") for rule in reading.options.where):
        filters.setdefault(f"where {name}", []).append(value.strip().lower())
    numbered = all(map(is_number, heading.values(columns["source"])[:-1] or ["x"]))
    for batch in heading.table.batches(heading.select(columns, fewest)):
        batch = _without_frame(heading, batch, columns, numbered)
        if filters:
            kept = np.logical_and.reduce([batch[role].among(filters[role]) for role in filters])
            reading.skip("filtered", batch.places[~kept])
            batch = batch.keep(kept)
        if len(batch.places):
            yield batch


def _without_frame(
    heading: Heading, batch: Batch, columns: dict[str, int], numbered: bool
) -> Batch:
    """Joined files repeat their header, and reports end in a total."""
    reading, sources, targets = heading.table.reading, batch["source"], batch["target"]
    source_name, target_name = (heading.title(columns[role]) for role in ("source", "target"))
    spellings = [form for word in usual.TOTALS for form in (word, word.title(), word.upper())]
    if not sources.has_any([source_name, *spellings]):
        return batch
    total = sources.among(usual.TOTALS) & (numbered | targets.among([""]))
    header = sources.each(lambda text: text == source_name)
    header = header & targets.each(lambda text: text == target_name) & bool(heading.header_line)
    reading.skip("total", batch.places[total])
    reading.skip("header", batch.places[header])
    return batch.keep(~(total | header))


def _named_weight(heading: Heading, columns: dict[str, int]) -> int | None:
    names = ["" if at in columns.values() else name for at, name in enumerate(heading.names or [])]
    column = usual.find(names, usual.WEIGHTS)
    if column is None:
        return None
    # Names such as value and links also stand above text, and Gephi leaves Weight empty.
    values = heading.values(column)
    is_plain = "weight" in plain(names[column]) and (values or not heading.table.is_whole)
    return column if is_plain or any(is_number(value.strip("$€£ ")) for value in values) else None


def _unclaimed(heading: Heading, columns: dict[str, int]) -> list[int]:
    others = [
        column
        for column in range(heading.width)
        if column not in columns.values()
        and (not heading.body or not set(heading.values(column)) <= _ARROWS)
    ]
    missing = 2 - len({"source", "target"} & columns.keys())
    if heading.names and len(others) > missing and plain(heading.names[0]) in usual.ROW_NUMBERS:
        numbers = heading.values(0)
        # Two signs of three will do, since frames that were joined repeat their numbers.
        signs = (len(set(numbers)) == len(numbers), not heading.names[0], not missing)
        if sum(signs) >= 2:
            return [column for column in others if column]
    return others


def _in_link_order(heading: Heading, others: list[int], roles: list[str]) -> list[int]:
    """The first of `others`, turned if one's name says so, as in `page,source`."""
    first, second, *_ = [*(usual.stem(heading.title(column)) for column in others), "", ""]
    is_turned = len(roles) == 2 and (first in usual.TARGETS or second in usual.SOURCES)
    return others[1::-1] if is_turned else others


def _settle_others(
    heading: Heading, columns: dict[str, int], others: list[int], is_guess: bool
) -> None:
    """Take a lone column of numbers as the weight, leave the others out, or ask."""
    numeric = [column for column in others if heading.is_numeric(column)]
    is_lone = len(others) == 1 and "weight" not in columns
    if heading.names is None or usual.are_counted([name for name in heading.names if name]):
        if is_lone and all(value.startswith("{") for value in heading.values(others[0])):
            columns["attributes"] = others[0]
            return
        if is_lone and numeric and _may_be_weight(heading, columns, others[0]):
            columns["weight"] = others[0]
            return
    else:
        others = [column for column in others if not usual.is_no_weight(heading.title(column))]
        numeric = [column for column in numeric if column in others]
    weight = None if "weight" in columns else next(iter(numeric), None)
    if (is_guess and others) or (weight is not None and len(numeric) == len(others) == 1):
        raise _ask(heading, columns, others, columns.get("weight", weight))
    if weight is not None:
        heading.table.reading.note(
            f"Links are not weighted. To weigh them, send weight={heading.title(weight)}."
        )


def _may_be_weight(heading: Heading, columns: dict[str, int], column: int) -> bool:
    """Not if it holds times, nor the targets, as in `1 cites 2` or after a row's number."""
    values = heading.values(column)
    whole = [
        int(value)
        for value in values
        if value.isascii() and value[:20].isdigit() and len(value) < 20
    ]
    if len(whole) == len(values) and any(all(n in times for n in whole) for times in _TIMES):
        return False
    is_triple = heading.is_numeric(columns["source"]) and not heading.is_numeric(columns["target"])
    sources, targets = (heading.values(columns[role]) for role in ("source", "target"))
    is_counted = len(sources) > 4 and sources == [str(number) for number in range(len(sources))]
    is_indexed = is_counted and len(set(targets)) < len(targets)  # a path or a ring repeats none
    return not ((is_triple or is_indexed) and len(whole) == len(values))


def _ask(
    heading: Heading, columns: dict[str, int], others: list[int], weight: int | None
) -> Exception:
    options = {role: heading.title(columns[role]) for role in ("source", "target")}
    options["weight"] = "none" if weight is None else heading.title(weight)
    query = "&".join(f"{name}={value}" for name, value in options.items())
    advice = f"Send the columns to use, such as {query}"
    advice += "." if weight is None else ", or weight=none for no weights."
    for column in [column for column in others if not heading.is_numeric(column)][:1]:
        values = heading.values(column) or [""]
        usual_value = max(values, key=values.count)[:40]
        advice += f" To keep some rows only, add where={heading.title(column)}:{usual_value}."
    problem = f"has {heading.width} columns, and it is not clear what each one is. {advice}"
    return heading.refusal("columns_needed", problem, **options)
