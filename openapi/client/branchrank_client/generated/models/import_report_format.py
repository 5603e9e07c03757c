from typing import Literal

ImportReportFormat = Literal[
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

IMPORT_REPORT_FORMAT_VALUES: set[ImportReportFormat] = {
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


def check_import_report_format(value: str) -> ImportReportFormat:
    if value in IMPORT_REPORT_FORMAT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {IMPORT_REPORT_FORMAT_VALUES!r}")
