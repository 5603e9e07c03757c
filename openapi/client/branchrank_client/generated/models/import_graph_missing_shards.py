from typing import Literal

ImportGraphMissingShards = Literal["ignore", "refuse"]

IMPORT_GRAPH_MISSING_SHARDS_VALUES: set[ImportGraphMissingShards] = {
    "ignore",
    "refuse",
}


def check_import_graph_missing_shards(value: str) -> ImportGraphMissingShards:
    if value in IMPORT_GRAPH_MISSING_SHARDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_MISSING_SHARDS_VALUES!r}"
    )
