from typing import Literal

ImportFromFolderFormatType0 = Literal[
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

IMPORT_FROM_FOLDER_FORMAT_TYPE_0_VALUES: set[ImportFromFolderFormatType0] = {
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


def check_import_from_folder_format_type_0(value: str) -> ImportFromFolderFormatType0:
    if value in IMPORT_FROM_FOLDER_FORMAT_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_FORMAT_TYPE_0_VALUES!r}"
    )
