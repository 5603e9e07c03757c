"""GraphML and GEXF, read by their elements' local names, whatever the namespace or version."""

import re
from typing import Any, NoReturn
from xml.parsers import expat

from branchrank.errors import InvalidInput
from branchrank.formats.graphs.declared import Declared
from branchrank.formats.links import LinkRows
from branchrank.formats.text import Text

_MOST_NESTING = 200


def read(links: LinkRows, text: Text) -> None:
    _Reader(links, text).read()


class _Reader:
    def __init__(self, links: LinkRows, text: Text) -> None:
        self._text, self._reading = text, links.reading
        self._graph = Declared(links, text.name)
        self._format = ""
        self._mutual = False
        self._graphs = 0
        self._open: list[tuple[str, int, dict[str, str], dict[str, str]]] = []
        """For each element that is open: its tag, place, XML attributes and data."""
        self._characters: list[str] = []
        self._titles: dict[tuple[str, str], str] = {}
        """Attribute names, by what they are for (node or edge) and their key."""
        self._edge_defaults: dict[str, str] = {}
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters.append
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity

    def read(self) -> None:
        document = self._text.whole()
        markup = document.lstrip()
        self._base = self._text.base + document.count(b"\n", 0, len(document) - len(markup))
        try:
            self._parser.Parse(markup, True)
        except expat.ExpatError as error:
            self._fail(f"is not well-formed XML: {expat.ErrorString(error.code)}.", error.lineno)
        self._graph.finish()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if not self._format:
            if tag not in ("graphml", "gexf"):
                detail = (
                    f"{self._text.name} is <{tag[:40]}>, not GraphML or GEXF. Send one of those."
                )
                raise InvalidInput("unknown_format", detail, file=self._text.name)
            self._format = self._reading.facts["format"] = tag
        elif tag == "hyperedge":
            self._fail("has a hyperedge. Write it as edges between two nodes.")
        elif tag == "graph" and len(self._open) == 1:
            self._graphs += 1
            if self._graphs > 1:
                self._fail("starts a second graph. Send one graph in a file.")
            fallback = "undirected" if self._format == "gexf" else "directed"
            default = attributes.get("edgedefault", attributes.get("defaultedgetype", fallback))
            self._mutual = default.lower() != "directed"
        if len(self._open) == _MOST_NESTING:
            self._fail("is nested too deeply.")
        self._open.append((tag, self._base + self._parser.CurrentLineNumber, attributes, {}))
        self._characters.clear()

    def _end(self, _: str) -> None:
        tag, place, attributes, data = self._open.pop()
        if tag == "node":
            self._graph.node(place, attributes.get("id"), self._node_name(attributes, data))
        elif tag == "edge":
            self._add_edge(place, attributes, data)
        elif tag in ("key", "attribute"):
            self._declare(attributes, data)
        elif tag == "default" and self._open:
            self._open[-1][3]["default"] = "".join(self._characters).strip()
        elif tag in ("data", "attvalue", "NodeLabel"):
            self._add_value(tag, attributes)

    def _declare(self, attributes: dict[str, str], data: dict[str, str]) -> None:
        key = attributes.get("id", "")
        title = attributes.get("attr.name", attributes.get("title", key))
        owner = attributes.get("for") or self._open[-1][2].get("class", "all")
        for kind in ("node", "edge") if owner == "all" else (owner,):
            self._titles[kind, key] = title
        if data.get("default") and owner in ("edge", "all"):
            self._edge_defaults[title] = data["default"]

    def _add_value(self, tag: str, attributes: dict[str, str]) -> None:
        owners = (element for element in reversed(self._open) if element[0] in ("node", "edge"))
        if owner := next(owners, None):
            key = attributes.get("key") or attributes.get("for") or attributes.get("id", "")
            title = "label" if tag == "NodeLabel" else self._titles.get((owner[0], key), key)
            if value := attributes.get("value", "".join(self._characters)).strip():
                owner[3].setdefault(title, value)

    def _node_name(self, attributes: dict[str, str], data: dict[str, str]) -> str | None:
        if self._format == "gexf":
            return attributes.get("label")
        # GraphML's ids are the names, unless a tool has only counted the nodes off.
        is_counted = re.fullmatch(r"n?\d+(::n\d+)*", attributes.get("id", ""))
        return data.get("name", data.get("label")) if is_counted else None

    def _add_edge(self, place: int, attributes: dict[str, str], data: dict[str, str]) -> None:
        direction = attributes.get("directed", attributes.get("type", "")).lower()
        mutual = direction not in ("true", "1", "directed") if direction else self._mutual
        values = self._edge_defaults | data
        if "weight" in attributes:
            values["weight"] = attributes["weight"]
        self._graph.edge(place, attributes.get("source"), attributes.get("target"), values, mutual)

    def _refuse_entity(self, *_: Any) -> NoReturn:
        self._fail("uses an XML entity, and those are never expanded. Write its text out.")

    def _fail(self, problem: str, line: int | None = None) -> NoReturn:
        place = self._base + (line or self._parser.CurrentLineNumber)
        raise self._reading.fault(place, "malformed_file", problem) from None
