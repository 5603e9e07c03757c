from typing import Literal

ImportGraphDuplicatesType0 = Literal["once", "sum"]

IMPORT_GRAPH_DUPLICATES_TYPE_0_VALUES: set[ImportGraphDuplicatesType0] = {
    "once",
    "sum",
}


def check_import_graph_duplicates_type_0(value: str) -> ImportGraphDuplicatesType0:
    if value in IMPORT_GRAPH_DUPLICATES_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_DUPLICATES_TYPE_0_VALUES!r}"
    )
