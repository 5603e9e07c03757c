"""Rewrites fields.json, the request models as the command line needs them: `make spec`.

The models bring in NumPy and Numba, which `--help` cannot wait for.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from branchrank.analysis.groups import Grouping
from branchrank.analysis.listing import Selection
from branchrank.analysis.what_if import Edits
from branchrank.cli.fields import FIELDS_FILE, Field, Shape
from branchrank.engine.model import requests
from branchrank.engine.query import QueryRequest
from branchrank.formats import ImportOptions, Limits


class _Reading(ImportOptions):
    nodes: list[Path] | None = None
    """A file that lists the nodes, or a crawl's pages. Repeat it for shards."""
    limits: Limits | None = None
    """Other limits on the input's size."""


class _Job(requests.Model):
    vector: str | None = None
    """Which vector to show, of a job that has several."""
    allow_unconverged: bool = False
    """Accept a result that missed its tolerance."""


class _PageRank(_Job, requests.PageRankRequest):
    warm_start: Path | None = None
    """Start from scores that -o saved, matched by label."""


class _Forest(_Job, requests.ForestRequest):
    mutation: Path | None = None
    """A graph with the same nodes, along which offspring move."""


MODELS: dict[str, type[BaseModel]] = {
    "Reading": _Reading,
    "PageRank": _PageRank,
    "Diffusion": create_model("_Diffusion", __base__=(_Job, requests.DiffusionRequest)),
    "Stationary": create_model("_Stationary", __base__=(_Job, requests.StationaryRequest)),
    "Forest": _Forest,
    "Simulation": create_model("_Simulation", __base__=(_Job, requests.SimulationRequest)),
    "Query": QueryRequest,
    "Rows": Selection,
    "Groups": Grouping,
    "Edits": Edits,
}
_Schema = dict[str, Any]


def describe() -> str:
    return json.dumps({name: _fields(model) for name, model in MODELS.items()}, indent=2) + "\n"


def _fields(model: type[BaseModel]) -> list[Field]:
    schema = model.model_json_schema()
    fields = []
    for name, field in schema["properties"].items():
        if "const" in field:
            continue
        if "$ref" in field:
            field = schema["$defs"][field["$ref"].rpartition("/")[2]] | field
        # A schedule is named by its type.
        named = field.get("properties", {}).get("type", field)
        default = named.get("default")
        fields.append(
            Field(
                name=name,
                shape=_shape(field),
                words=[word for member in _members(named) for word in member.get("enum", ())],
                default=None if default in (None, "", []) else str(default).lower(),
                help=field.get("description", ""),
            )
        )
    return fields


def _members(schema: _Schema) -> list[_Schema]:
    members = schema.get("anyOf", [schema])
    return [member for member in members if member.get("type") != "null"]


def _shape(field: _Schema) -> Shape:
    members = {member.get("type"): member for member in _members(field)}
    if members.get("string", {}).get("format") == "path":
        return "file"
    if "array" in members:
        items = {item.get("type") for item in _members(members["array"]["items"])}
        if items <= {"string", "integer"}:
            return "distribution" if "object" in members else "list"
    scalars: tuple[Shape, ...] = ("boolean", "integer", "number", "string")
    return next((shape for shape in scalars if members.keys() == {shape}), "json")


if __name__ == "__main__":
    FIELDS_FILE.write_text(describe())
