"""Graphs sent as JSON. They are read before they are accepted, so a fault stores nothing.

Parsing holds the GIL, so a large document is read by this module, run as a process of its own.
"""

import asyncio
import sys
from asyncio.subprocess import PIPE
from typing import Annotated

from pydantic import AfterValidator, Field, TypeAdapter

from branchrank.analysis.what_if import Edits
from branchrank.errors import TooLarge
from branchrank.formats import GraphDocument, Limits, read_document
from branchrank.service.blobs import Blobs
from branchrank.service.ids import is_id, new_id
from branchrank.service.logs import configure_logging
from branchrank.service.records import GraphSubmission, Problem, now
from branchrank.service.settings import Settings
from branchrank.service.shelf import Shelf
from branchrank.service.store import Store
from branchrank.validation import parse_json, validated

LARGEST_READ_IN_PROCESS = 4 << 20
_ANSWER: TypeAdapter[str | Problem] = TypeAdapter(str | Problem)


def _fits_in_a_path(name: str) -> str:
    if "/" in name or name in (".", "..") or not name.isprintable():
        raise ValueError("a name stands in URLs, so it cannot hold / or control characters")
    if is_id(name, "g"):
        raise ValueError("a name cannot look like a graph's id")
    return name


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_fits_in_a_path)]


class NewGraph(GraphDocument):
    """A graph as `edges` or as a `matrix`."""

    name: Name | None = None
    """Can stand for the id, where it means the newest ready graph of that name."""


class NewEdits(Edits):
    """Changes that make a new graph. Removals come first."""

    name: Name | None = None
    """The new graph's name. It does not take its parent's."""


def store_document(body: bytes, shelf: Shelf, limits: Limits) -> str:
    """Returns the new graph's id."""
    document = validated(NewGraph, parse_json(body))
    imported = read_document(document, limits)
    graph = GraphSubmission(id=new_id("g"), created_at=now(), name=document.name, upload=None)
    shelf.accept(graph, imported.graph, imported.report)
    return graph.id


async def store_document_apart(body: bytes, settings: Settings) -> str:
    """`store_document` in another process."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE
    )
    printed, _ = await process.communicate(settings.model_dump_json().encode() + b"\n" + body)
    if process.returncode:
        raise TooLarge(
            "reader_died",
            "The process that read this graph died, most likely for lack of memory. Send the "
            "graph as a file to POST /v1/graphs/import, which needs far less.",
        )
    answer = _ANSWER.validate_json(printed)
    if isinstance(answer, Problem):
        raise answer.as_error()
    return answer


def _main() -> None:
    configure_logging()
    settings = Settings.model_validate_json(sys.stdin.buffer.readline())
    answer: str | Problem
    try:
        shelf = Shelf(Store(Blobs(settings.data_dir)), settings)
        answer = store_document(sys.stdin.buffer.read(), shelf, settings.limits)
    except Exception as error:
        answer = Problem.of(error)
    sys.stdout.buffer.write(_ANSWER.dump_json(answer))


if __name__ == "__main__":
    _main()
