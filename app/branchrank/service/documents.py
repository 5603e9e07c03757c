"""The JSON bodies that make graphs."""

from typing import Annotated

from pydantic import AfterValidator, Field

from branchrank.analysis.what_if import Edits
from branchrank.formats import GraphDocument
from branchrank.service.ids import is_id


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
