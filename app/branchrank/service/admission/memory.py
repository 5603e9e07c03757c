"""How much memory work will need, at its peak and in bytes.

The figures are measured peaks, rounded up. They decide what runs side by side and what is refused
at once. The pool watches what is really used, so an estimate that is too low harms nothing.
"""

from collections.abc import Sequence

from branchrank.analysis.what_if import MAX_MENU_LINKS, Edits, Menu
from branchrank.engine.model.requests import (
    MAX_VECTORS,
    DiffusionRequest,
    ForestRequest,
    PageRankRequest,
    Request,
    SimulationRequest,
    StationaryRequest,
)
from branchrank.errors import TooLarge
from branchrank.formats import InputFile
from branchrank.service.storage.records import GraphFacts, Record

PROCESS = 200 << 20
"""Python, the libraries and the kernels."""
_PER_LINK, _PER_WEIGHTED_LINK, _PER_NODE, _PER_VALUE = 16, 24, 64, 100
_CHAIN_PER_LINK, _CHAIN_PER_NODE, _MOST_FACTORS = 56, 200, 1_600_000_000
_STORED_LINK, _STORED_WEIGHTED_LINK = 4, 12
_PER_PARTICLE, _PER_SAMPLED_WEIGHT = 10, 16
_PER_TEXT_BYTE, _PER_PACKED_BYTE = 6, 30
_PER_JSON_BYTE, _PER_JSON_ITEM = 4, 80
_PER_EDITED_LINK = 80


class MemoryEstimates(Record):
    """The most bytes that a job of each kind should need, with one vector or row."""

    pagerank: int
    diffusion: int
    stationary: int
    forest: int
    simulation: int


_PLAIN_REQUESTS: list[Request] = [
    PageRankRequest(),
    DiffusionRequest(),
    StationaryRequest(),
    ForestRequest(start=[["any"]]),
    SimulationRequest(),
]


def by_kind(graph: GraphFacts) -> MemoryEstimates:
    return MemoryEstimates(**{one.kind: at_most(graph, one) for one in _PLAIN_REQUESTS})


def for_vectors(graph: GraphFacts, vectors: int = 1, on_disk: bool = False) -> int:
    """The graph, its matrix, and so many vectors being iterated. `on_disk`, links take nothing."""
    total = PROCESS + graph.stored_bytes + graph.nodes * (_PER_NODE + vectors * _PER_VALUE)
    if on_disk:
        return total - stored_links(graph)
    return total + _links(graph) * (_PER_WEIGHTED_LINK if graph.weighted else _PER_LINK)


def for_job(graph: GraphFacts, request: Request, on_disk: bool = False) -> int:
    """A chain's links and a simulation's weights are in memory even `on_disk`."""
    vectors, more = 1, 0
    if isinstance(request, PageRankRequest) and request.batch:
        vectors = len(request.batch)
    elif isinstance(request, ForestRequest):
        vectors = len(request.start) if request.start else min(graph.nodes, MAX_VECTORS)
    elif isinstance(request, SimulationRequest):
        more = request.particles * _PER_PARTICLE
        more += _links(graph) * _PER_SAMPLED_WEIGHT * (on_disk and graph.weighted)
    if _solves_a_chain(request):
        more = _links(graph) * _CHAIN_PER_LINK + graph.nodes * _CHAIN_PER_NODE
    return for_vectors(graph, vectors, on_disk) + more


def at_most(graph: GraphFacts, request: Request, on_disk: bool = False) -> int:
    """`for_job`, and the factors that a hard chain may need: no more than a dense matrix."""
    factors = min(8 * graph.nodes**2, _MOST_FACTORS) if _solves_a_chain(request) else 0
    return for_job(graph, request, on_disk) + factors


def for_import(files: Sequence[InputFile]) -> int:
    """Far too much for a file with many columns that are not read, so it refuses nothing."""
    total = PROCESS
    for file in files:
        with file.path.open("rb") as opened:
            is_packed = b"\0" in opened.read(4096)
        total += file.path.stat().st_size * (_PER_PACKED_BYTE if is_packed else _PER_TEXT_BYTE)
    return total


def stored_links(graph: GraphFacts) -> int:
    """The bytes of the links alone, in the graph, and at least as many again in its matrix."""
    return _links(graph) * (_STORED_WEIGHTED_LINK if graph.weighted else _STORED_LINK)


def for_json(body: bytes) -> int:
    items = sum(map(body.count, b",[{"))
    return PROCESS + len(body) * _PER_JSON_BYTE + items * _PER_JSON_ITEM


def for_edits(graph: GraphFacts, edits: Edits) -> int:
    menus = sum(list(map(type, links)).count(Menu) for links in (edits.add, edits.remove))
    menu_links = min(menus * graph.nodes, MAX_MENU_LINKS)
    return for_vectors(graph, 0) + 2 * graph.stored_bytes + menu_links * _PER_EDITED_LINK


def require(needed: int, allowed: int, work: str) -> None:
    if needed > allowed:
        raise TooLarge(
            "out_of_memory",
            f"{work} needs about {needed >> 20:,} MiB of memory, and the server may use "
            f"{allowed >> 20:,} MiB. Ask for less, or raise BRANCHRANK_MEMORY_BYTES.",
            needed_bytes=needed,
            limit=allowed,
        )


def _links(graph: GraphFacts) -> int:
    return graph.edges if graph.directed else 2 * graph.edges


def _solves_a_chain(request: Request) -> bool:
    if isinstance(request, DiffusionRequest):
        return request.steps is None and request.time is None
    if isinstance(request, ForestRequest):
        return request.steps is None and request.alpha == 1
    return isinstance(request, StationaryRequest)
