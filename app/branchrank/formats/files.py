"""From files to a graph: unpack them, tell what each holds, and hand it to its reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from itertools import chain, compress, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from branchrank.errors import InvalidInput, name_some
from branchrank.formats.links import LinkRows
from branchrank.formats.options import (
    CRAWL_OPTIONS,
    DEFAULT_LIMITS,
    DEFAULT_OPTIONS,
    ImportOptions,
    InputFile,
    Limits,
)
from branchrank.formats.reading import Reading
from branchrank.formats.report import Imported
from branchrank.formats.shards import require_all_shards
from branchrank.formats.sources import Intake, Source, fraction_read, unpack
from branchrank.formats.tables.delimited import Delimited
from branchrank.formats.tables.frames import Frame
from branchrank.formats.tables.graph import read_tables
from branchrank.formats.tables.nodes import read_nodes
from branchrank.formats.tables.separator import find_separator
from branchrank.formats.tables.table import Table
from branchrank.formats.text import Text
from branchrank.graph import Graph
from branchrank.space import Disk

# JSON behind a comment or a code fence is not valid, and it is no table either.
_JSON = rb"(\s|(//|```).*+)*+(\{\s*[\"}]|\[\s*[\[{\]\"]|\[[\d .-]++,[\d .,-]++\]\s*\n)"
# For each format that is no table: its module in `graphs`, and how its text starts.
_GRAPH_FORMATS = {
    "matrix-market": ("matrix_market", rb"\s*%+MatrixMarket"),
    "graphml": ("markup", rb"\s*<(\?xml|!--|!doctype|graphml|html)"),
    "gexf": ("markup", rb"\s*<gexf"),
    "pajek": ("pajek", rb"(\s|%.*+)*+\*(vertices|network)\b"),
    "gml": ("gml", rb"(\s|#.*+|(creator|version)\s+(\"[^\"]*\"|\S++))*+graph\s*\["),
    "node-link": ("json_graph", _JSON),
}
_NODE_LIST = re.compile(r"(?<![a-z])(vertices|nodes|internal_(all|html))(?![a-z])|\.v(\.\w+)?$")
_LINK_LIST = re.compile(r"edges|links|\.e(\.\w+)?$")
_LDBC_EDGES = re.compile(r"\.e(\.\w+)?$")
_NOT_READ = re.compile(r"(adjlist|\.lgl|\.dot|\.gv)(\.(gz|bz2|zst|xz))?$", re.IGNORECASE)
_KONECT_EDGES = re.compile(r"(^|/)out\.[^/]*$")


def read_files(
    files: Sequence[InputFile],
    options: ImportOptions = DEFAULT_OPTIONS,
    *,
    nodes: Sequence[InputFile] = (),
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
    scratch: Path | None = None,
    disk: Disk | None = None,
) -> Imported:
    """Read one file, or the shards of one table, and any shards of a list of `nodes`.

    `progress` gets a fraction from 0 to 1, and may raise to stop. Temporary files go under
    `scratch`, and are always removed. Links that outgrow the buffer of `disk` are sorted there.
    """
    with ExitStack() as cleanup:
        intake = Intake([*files, *nodes], limits, progress, scratch, cleanup)
        reading = Reading(options, limits, intake.report_progress, disk)
        sources = [source for file in files for source in unpack(intake, file)]
        shards, node_lists = _sort_out(reading, sources)
        node_lists += [source for file in nodes for source in unpack(intake, file)]
        if options.missing_shards == "refuse":
            for table in (shards, node_lists):
                require_all_shards(source.name for source in table)
        reading.fraction_of_links = partial(fraction_read, shards)
        reading.facts["files"] = [source.name for source in shards + node_lists]
        if options.format:
            reading.facts["format"] = options.format
        graph = _read(reading, shards, node_lists, _is_undirected_ldbc(reading, sources))
    if progress:
        progress(1.0)
    return reading.finish(graph)


def warm_up() -> None:
    """Compile or load the kernels that read text, so that the first import does not wait."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "links"
        path.write_text("a,1,0.5\na,1,0.5\n")
        read_files([InputFile(path, path.name)])


def _sort_out(reading: Reading, sources: list[Source]) -> tuple[list[Source], list[Source]]:
    """The files of links and the files of nodes, by their names, where several came together."""
    names = [source.name.lower() for source in sources]
    paths = [name.split("/") for name in names]
    shared = [*takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))]
    is_nodes = [_lists_nodes(path[len(shared) :]) for path in paths]  # by what tells them apart
    if all(is_nodes):
        return sources, []
    is_links = [not flag for flag in is_nodes]
    # KONECT and LDBC pack descriptions and results beside the links.
    beside = any(re.search(r"(^|/)meta\.|\.properties$", name) for name in names)
    main = [bool(_LDBC_EDGES.search(name) or _KONECT_EDGES.search(name)) for name in names]
    if beside and any(main):
        left = [s.name for s, *used in zip(sources, main, is_nodes, strict=True) if not any(used)]
        reading.note(f"These files were not read as links: {name_some(left)}.")
        is_links = main
    return list(compress(sources, is_links)), list(compress(sources, is_nodes))


def _lists_nodes(path: list[str]) -> bool:
    """The file's own name decides, or else the nearest folder whose name tells."""
    for part in reversed(path):
        if _LINK_LIST.search(part):
            return False
        if _NODE_LIST.search(part):
            return True
    return False


def _is_undirected_ldbc(reading: Reading, sources: list[Source]) -> bool:
    """LDBC's edge files do not say. Its properties file does, and so may the name."""
    names = [source.name for source in sources if _LDBC_EDGES.search(source.name)]
    if not names:
        return False
    reading.facts.setdefault("format", "ldbc")
    properties = (Text(s, reading).head for s in sources if s.name.endswith(".properties"))
    stated = re.search(rb"\.directed\s*=\s*(\w+)", b"".join(properties))
    return stated[1] == b"false" if stated else "undirected" in names[0].lower()


def _read(reading: Reading, shards: list[Source], node_lists: list[Source], mutual: bool) -> Graph:
    if not shards:
        raise InvalidInput("empty_graph", "There is no file of links. Send one.")
    reading.facts["compression"] = ", ".join(shards[0].packing) or None
    lists = _tables(reading, node_lists, lists_nodes=True)
    links = LinkRows(reading)
    first = _open(links, shards[0])
    if first is not None:
        tables = chain([first], _tables(reading, shards[1:]))
        return read_tables(reading, tables, lists, is_sharded=len(shards) > 1, mutual=mutual)
    if len(shards) > 1:
        raise _not_a_table(shards[0])
    kind = f"the format {reading.facts['format']}"
    reading.refuse_options("where", "sheet", *CRAWL_OPTIONS, kind=kind)
    if reading.facts["format"] != "node-link":
        reading.refuse_options("source", "target", kind=kind)
    read_nodes(links, lists)
    return links.graph()


def _tables(reading: Reading, sources: list[Source], lists_nodes: bool = False) -> Iterator[Table]:
    for source in sources:
        facts = dict(reading.facts)  # the report describes the first file
        table = _open(LinkRows(reading), source, lists_nodes)
        if table is None:
            raise _not_a_table(source)
        reading.facts = facts
        yield table


def _open(links: LinkRows, source: Source, lists_nodes: bool = False) -> Table | None:
    """The table in `source`; or None, once the graph in it has been read into `links`."""
    reading = links.reading
    options = DEFAULT_OPTIONS if lists_nodes else reading.options
    if source.document == "xlsx":
        from branchrank.formats.tables.workbook import read_workbook

        reading.facts["container"] = "xlsx"
        return read_workbook(reading, source, options.sheet)
    if source.start.startswith(b"PAR1"):
        reading.facts["container"] = "parquet"
        return Frame.of_parquet(reading, source)
    if source.document == "npz":
        reading.facts |= {"format": "npz", "container": "npz"}
        import_module("branchrank.formats.graphs.npz").read(links, source)
        return None
    if options.format == "npz":
        raise InvalidInput("unknown_format", f"{source.name} is no npz archive.", file=source.name)
    if options.format is None and _NOT_READ.search(source.name):  # some would pass for tables
        detail = (
            f"By its name, {source.name} is an adjacency list, LGL or DOT, which are not read. "
            "Save it as an edge list or GraphML, or send format=edges if each row is one link."
        )
        raise InvalidInput("unknown_format", detail, file=source.name)
    text = Text(source, reading)
    opening = text.opening()
    reading.facts.setdefault("encoding", "utf-8")
    found = (name for name, (_, mark) in _GRAPH_FORMATS.items() if re.match(mark, opening, re.I))
    name = options.format if options.format in _GRAPH_FORMATS else next(found, None)
    if name is None or (options.format not in (None, name) and name != "node-link"):
        return Delimited.of_text(text, options.separator or find_separator(text, lists_nodes))
    if name != "node-link":
        reading.facts["format"] = name
    module = import_module(f"branchrank.formats.graphs.{_GRAPH_FORMATS[name][0]}")
    table: Table | None = module.read(links, text)
    return table


def _not_a_table(source: Source) -> InvalidInput:
    return InvalidInput(
        "mixed_files",
        f"{source.name} is a whole graph, and only tables can be shards or lists of nodes. "
        "Send it alone.",
        file=source.name,
    )
