from typing import Literal

ImportGraphFormatType0 = Literal[
    "advertools",
    "ahrefs",
    "backlinks",
    "bvgraph",
    "common-crawl",
    "crawl",
    "edges",
    "gdf",
    "gexf",
    "gml",
    "graphml",
    "html",
    "konect",
    "ldbc",
    "matrix",
    "matrix-market",
    "node-link",
    "npz",
    "pajek",
    "screaming-frog",
    "sitemap",
    "snap",
    "warc",
]

IMPORT_GRAPH_FORMAT_TYPE_0_VALUES: set[ImportGraphFormatType0] = {
    "advertools",
    "ahrefs",
    "backlinks",
    "bvgraph",
    "common-crawl",
    "crawl",
    "edges",
    "gdf",
    "gexf",
    "gml",
    "graphml",
    "html",
    "konect",
    "ldbc",
    "matrix",
    "matrix-market",
    "node-link",
    "npz",
    "pajek",
    "screaming-frog",
    "sitemap",
    "snap",
    "warc",
}


def check_import_graph_format_type_0(value: str) -> ImportGraphFormatType0:
    if value in IMPORT_GRAPH_FORMAT_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_FORMAT_TYPE_0_VALUES!r}"
    )
