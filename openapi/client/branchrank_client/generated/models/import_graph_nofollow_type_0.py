from typing import Literal

ImportGraphNofollowType0 = Literal["follow", "ignore", "lose"]

IMPORT_GRAPH_NOFOLLOW_TYPE_0_VALUES: set[ImportGraphNofollowType0] = {
    "follow",
    "ignore",
    "lose",
}


def check_import_graph_nofollow_type_0(value: str) -> ImportGraphNofollowType0:
    if value in IMPORT_GRAPH_NOFOLLOW_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_NOFOLLOW_TYPE_0_VALUES!r}"
    )
