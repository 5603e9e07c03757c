from typing import Literal

ImportGraphNofollow = Literal["follow", "ignore", "lose"]

IMPORT_GRAPH_NOFOLLOW_VALUES: set[ImportGraphNofollow] = {
    "follow",
    "ignore",
    "lose",
}


def check_import_graph_nofollow(value: str) -> ImportGraphNofollow:
    if value in IMPORT_GRAPH_NOFOLLOW_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_NOFOLLOW_VALUES!r}")
